// The actions that change velocities. None moves a body of infinite mass.
#import common/vector
#import sim/direct/modes

// A blast that would add less to its root, in m/s, leaves a controlled character on its feet.
const KNOCK_DOWN_SPEED = 0.5;
// An impulse at a point is shared among the bodies within about this much of the rig's size.
const IMPULSE_SPREAD = 0.2;

fn is_free(lane: u32) -> bool {
    return bodies[me.first_lane + lane].inverse_mass > 0.0;
}

fn blast_velocity(action: Action, lane: u32) -> vec3f {
    let away = far_offset(action.position, bodies[me.first_lane + lane].position);
    let distance = length(away);
    let direction = select(vec3f(0.0, 1.0, 0.0), away / max(distance, 1e-6), distance > 1e-6);
    return direction * action.numbers.y * max(1.0 - distance / action.numbers.x, 0.0);
}

fn blast(action: Action) {
    if has(bodies[me.first_lane].info, CONTROLLED) && length(blast_velocity(action, 0u)) >= KNOCK_DOWN_SPEED {
        wake();
        go_limp();
    }
    for (var lane = 0u; lane < my_bodies; lane++) {
        let velocity = blast_velocity(action, lane);
        if any(velocity != vec3f(0.0)) {
            wake();
            add_motion(lane, select(vec3f(0.0), velocity, is_free(lane)), vec3f(0.0));
        }
    }
}

// Adds `vector` and takes away `numbers.x` of the velocity: a push, a velocity that is set, or a step of wind.
fn push(action: Action) {
    for (var lane = 0u; lane < my_bodies; lane++) {
        if applies_to(action, lane) && is_free(lane) {
            add_motion(lane, action.vector - action.numbers.x * velocity_of(lane), -action.numbers.y * spin_of(lane));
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
fn strike(point: vec3i, impulse: vec3f) {
    var mass = 0.0;
    for (var lane = 0u; lane < my_bodies; lane++) {
        mass += nearness(lane, point) * reciprocal_or_zero(bodies[me.first_lane + lane].inverse_mass);
    }
    for (var lane = 0u; lane < my_bodies; lane++) {
        add_motion(lane, impulse * (nearness(lane, point) * reciprocal_or_zero(mass)), vec3f(0.0));
    }
}
