// The actions that change velocities. What they do to an agent's bodies is done to the agent.
#import common/vector
#import sim/control/modes

// A blast that would add less to its root, in m/s, leaves a controlled character on its feet.
const KNOCK_DOWN_SPEED = 0.5;
// An impulse at a point is shared among the bodies within about this much of the rig's size.
const IMPULSE_SPREAD = 0.2;

fn is_free(lane: u32) -> bool {
    return bodies[me.first_lane + lane].inverse_mass > 0.0;
}

fn add_pushed_motion(lane: u32, velocity: vec3f, spin: vec3f) {
    me.flags |= select(0u, PUSHED, any(velocity != vec3f(0.0)));
    add_motion(lane, velocity, spin);
}

// The direction from a point to a body; up, if the body is there.
fn away_from(point: vec3i, lane: u32) -> vec3f {
    let away = far_offset(point, bodies[me.first_lane + lane].position);
    return select(vec3f(0.0, 1.0, 0.0), away / max(length(away), 1e-6), length(away) > 1e-5);
}

// `numbers.y` at the centre, falling to 0 at the radius, `numbers.x`.
fn blast_strength(action: Action, lane: u32) -> f32 {
    let distance = length(far_offset(action.position, bodies[me.first_lane + lane].position));
    return action.numbers.y * max(1.0 - distance / action.numbers.x, 0.0);
}

fn blast_velocity(action: Action, lane: u32) -> vec3f {
    return away_from(action.position, lane) * blast_strength(action, lane);
}

// An agent takes an impulse in its stride, or is knocked down for its bodies to take it.
fn shove_agent(impulse: vec3f) {
    let root = bodies[me.first_lane];
    if !AGENTS || !is_agent(root.info) {
        return;
    }
    let size = templates[template_of(root.info)].rig_size * root.scale;
    if length(impulse) > TOPPLING_SPEED * sqrt(size / HUMAN_SIZE) * whole_mass() {
        knock_down();
    } else {
        me.hit_impulse += impulse;
    }
}

fn blast(action: Action) {
    if has(bodies[me.first_lane].info, CONTROLLED) && length(blast_velocity(action, 0u)) >= KNOCK_DOWN_SPEED {
        wake();
        go_limp();
        // With no health to say otherwise, a blast is the end of it.
        let survives = has(me.flags, CAN_WALK) && me.health < IMMORTAL;
        me.flags |= JUST_FELLED | select(0u, GETS_UP, survives);
    }
    if AGENTS && is_agent(bodies[me.first_lane].info) {
        me.hit_impulse += blast_velocity(action, 0u) * whole_mass();
    }
    if any(blast_velocity(action, 0u) != vec3f(0.0)) {
        note_blow(blast_velocity(action, 0u), NONE);
    }
    for (var lane = 0u; lane < my_bodies; lane++) {
        let velocity = blast_velocity(action, lane);
        if any(velocity != vec3f(0.0)) {
            wake();
            add_pushed_motion(lane, select(vec3f(0.0), velocity, is_free(lane)), vec3f(0.0));
        }
    }
}

// Adds `vector` and takes away `numbers.x` of the velocity: a push, a velocity that is set, or a step of wind.
fn push(action: Action) {
    if AGENTS && is_agent(bodies[me.first_lane].info) {
        var gain = vec3f(0.0);
        for (var lane = 0u; lane < my_bodies; lane++) {
            let is_carried = applies_to(action, lane) && !is_free(lane);
            let share = select(0.0, templates[template_at(lane)].mass_share, is_carried);
            gain += share * (action.vector - action.numbers.x * velocity_of(lane));
        }
        shove_agent(gain * whole_mass());
    }
    for (var lane = 0u; lane < my_bodies; lane++) {
        if applies_to(action, lane) && is_free(lane) {
            add_pushed_motion(
                lane,
                action.vector - action.numbers.x * velocity_of(lane),
                -action.numbers.y * spin_of(lane),
            );
        }
    }
}

fn nearness(lane: u32, point: vec3i) -> f32 {
    let body = bodies[me.first_lane + lane];
    let spread = IMPULSE_SPREAD * templates[template_of(body.info)].rig_size * body.scale;
    let closeness = 1.0 / (1.0 + length_squared(far_offset(point, body.position) / spread));
    return select(0.0, closeness * closeness, is_free(lane));
}

// The ragdoll gains exactly this momentum, most of it near the point.
fn apply_impulse_at(point: vec3i, impulse: vec3f) {
    shove_agent(impulse);
    var mass = 0.0;
    for (var lane = 0u; lane < my_bodies; lane++) {
        mass += nearness(lane, point) * reciprocal_or_zero(bodies[me.first_lane + lane].inverse_mass);
    }
    for (var lane = 0u; lane < my_bodies; lane++) {
        add_pushed_motion(lane, impulse * (nearness(lane, point) * reciprocal_or_zero(mass)), vec3f(0.0));
    }
}

// Lets a breakable's pieces go, each away from `vector` in model space at `numbers.w`, spinning at `numbers.xyz`.
fn shatter(action: Action) {
    go_limp();
    let centre = me.position + to_fixed(rotate(me.rotation, action.vector * bodies[me.first_lane].scale));
    for (var lane = 0u; lane < my_bodies; lane++) {
        if is_free(lane) {
            add_pushed_motion(lane, away_from(centre, lane) * action.numbers.w, action.numbers.xyz);
        }
    }
}

// A blast does its damage, `numbers.y` at the centre, to each body by its share of the mass.
fn blast_damage(action: Action) -> f32 {
    var damage = 0.0;
    for (var lane = 0u; lane < my_bodies; lane++) {
        damage += blast_strength(
            action,
            lane,
        ) * templates[template_at(lane)].mass_share * templates[template_at(lane)].damage_multiplier;
    }
    return damage;
}
