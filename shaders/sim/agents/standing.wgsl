// An agent's falling over and getting up.
#import sim/agents/compliance
#import sim/agents/orders

// In m/s: its time on the ground passes while its root is slower than the first, and it gets up under the second.
const LYING_SPEEDS = vec2f(0.9, 0.3);
// In seconds. It is also slow as it starts to fall, and at the top of a bounce.
const SHORTEST_WAIT = 0.4;
// Seconds for its bodies to come to a clip: from its feet, from lying to a clip that lies, and to one that stands.
const BLEND_TIMES = vec3f(0.25, 0.6, 1.2);
// It is lying, or a clip starts so, with its root under this share of its height at rest.
const LYING_HEIGHT = 0.6;
// The strength that its limbs start to get up with.
const FIRST_STRENGTH = 0.1;
// The share of their speed that the feet of one who trips lose.
const TRIP_BRAKING = 0.8;

fn owner_heading() -> f32 {
    let turned = rotate(me.rotation, vec3f(0.0, 0.0, 1.0));
    return heading_of(turned.xz);
}

fn place_under_owner(walker: Walker) {
    agent.heading = owner_heading();
    agent.position = me.position + to_fixed(rotate(me.rotation, walker.base * agent.scale));
    agent.level = foot_height(agent);
    agent.way = turned_by(walker.forward, agent.heading);
}

fn become_active() {
    agent.flags = (agent.flags & (CLIP_LOOPS | ON_THE_SPOT | AGENT_ISOLATED | HUMANOID)) | AGENT_ACTIVE | JUST_STOOD;
    agent.floor_velocity = vec3f(0.0);
    agent.floor_height = -UNLIMITED;
    agent.floor_spin = 0.0;
    agent.slope = 0.0;
    agent.highest_level = UNLIMITED;
    agent.stumble = vec2f(0.0);
    agent.unspent = vec2f(0.0);
    agent.stride_change = vec2f(0.0);
    agent.waited = 0.0;
    agent.posture = Posture();
    agent.obstacles = array<Obstacle, MAX_OBSTACLES>();
    me.flags = (me.flags & ~(GETS_UP | AIRBORNE)) | FOLLOWS_OWNER;
    forget_touches();
}

// For one that has been controlled since it was spawned. One that is sent somewhere in a standing clip starts at rest.
fn start_as_spawned(walker: Walker) {
    become_active();
    if agent.order != NO_ORDER && all(motion_of(walker, agent.clip).stride == vec2f(0.0)) {
        return;
    }
    let own = turned_by(me.playing.drift.xz, agent.heading) * me.playing.speed * agent.scale;
    agent.velocity = lifted(me.playing.travel.xz + select(vec2f(0.0), own, me.playing.loops != 0u), 0.0);
    agent.allowed_speed = length(agent.velocity);
    agent.way = select(agent.way, unit_or_zero(agent.velocity.xz), agent.allowed_speed > NO_SPEED);
}

// Puts the agent under its bodies, wherever physics has left them.
fn start_from_physics(walker: Walker) {
    let root = bodies[me.first_lane];
    let kind = template_of(root.info);
    let turn = compose(root.rotation, conjugate(templates[kind].rest_rotation));
    let up = rotate(turn, vec3f(0.0, 1.0, 0.0));
    let front = rotate(turn, lifted(walker.forward, 0.0));
    let low = LYING_HEIGHT * (templates[kind].rest_position.y - walker.base.y);
    let is_low = offset(me.position, root.position).y < low * agent.scale;
    let is_lying = is_low || up.y < 0.5 || has(agent.flags, AGENT_DOWN);
    let is_prone = front.y < 0.0;
    let get_ups = select(me.reactions.get_up, walker.get_up, me.reactions.get_up == vec2u(0u));
    let get_up = select(get_ups.y, get_ups.x, is_prone);
    let starts_low = motion_of(walker, agent.clip).start.y - walker.base.y < low;
    let rises = is_lying && !starts_low && get_up != NONE;
    if rises {
        me.playing = playback_of(walker, get_up, false, me.playing.travel);
    } else if me.playing.number != agent.clip {
        me.playing = playback_of(walker, agent.clip, has(agent.flags, CLIP_LOOPS), me.playing.travel);
        me.playing.speed = agent.clip_speed;
    }
    me.fading = me.playing;
    me.blend = 1.0;
    me.time_before = me.playing.time;

    agent.way = unit_or_zero((front + select(-up, up, is_prone)).xz);
    let clip_way = select(walker.forward, motion_of(walker, me.playing.number).start_way, rises || starts_low);
    agent.heading = heading_of(agent.way) - heading_of(clip_way);
    let start = (motion_of(walker, me.playing.number).start - walker.base).xz * agent.scale;
    agent.position = root.position - to_fixed(lifted(turned_by(start, agent.heading), 0.0));
    agent.position.y = me.position.y;
    agent.level = foot_height(agent);
    agent.velocity = lifted(velocity_of(0u).xz, 0.0);
    let to_standing = mix(BLEND_TIMES.x, BLEND_TIMES.z, select(2.0 * (1.0 - up.y), 1.0, is_lying));
    agent.blend_time = select(to_standing, BLEND_TIMES.y, rises || starts_low);
    agent.blend_left = agent.blend_time;
    become_active();
    agent.flags |= select(0u, RISING, rises) | select(0u, HAS_LAIN, is_lying && !starts_low);
    // There may be anything round one who is lying, so only its root follows the clip exactly.
    for (var lane = 1u; is_lying && lane < my_bodies; lane++) {
        make_compliant(lane, FIRST_STRENGTH, true);
    }
}

// A blow is taken above the feet, and a trip by the feet alone.
fn fall_over() {
    knock_down();
    me.flags &= ~FOLLOWS_OWNER;
    let root_height = max(offset(agent.position, bodies[me.first_lane].position).y, 0.25 * agent.height);
    let braking = select(vec2f(0.0), TRIP_BRAKING * agent.velocity.xz, has(agent.flags, TRIPPED));
    for (var lane = 0u; lane < my_bodies; lane++) {
        let share = offset(agent.position, bodies[me.first_lane + lane].position).y / root_height;
        if bodies[me.first_lane + lane].inverse_mass > 0.0 {
            add_motion(lane, lifted(agent.unspent * share - braking * max(1.0 - share, 0.0), 0.0), vec3f(0.0));
        }
    }
}

fn leave_to_physics() {
    agent.flags &= ~(AGENT_ACTIVE | RISING | STAGGERS | HAS_LAIN);
    agent.waited = 0.0;
    agent.stumble = vec2f(0.0);
    me.flags &= ~(BLOCKED | ARRIVED);
    me.crush = 0.0;
    // An event may have let go of the root alone.
    for (var lane = 1u; lane < my_bodies; lane++) {
        end_compliance(lane);
    }
    me.blend_rate = max(me.blend_rate, 1.0);
    if agent.order != NO_ORDER {
        me.playing.travel = lifted(agent.way * length(me.playing.travel.xz), 0.0);
    }
}

fn is_whole() -> bool {
    var infos = 0u;
    for (var lane = 0u; BREAKS && lane < my_lanes; lane++) {
        infos |= bodies[me.first_lane + lane].info;
    }
    return !has(infos, BROKEN);
}

fn get_up_when_ready() {
    let speed = length(velocity_of(0u) - agent.floor_velocity) / pace_factor(agent);
    agent.waited = select(0.0, agent.waited + job.dt, speed < LYING_SPEEDS.x);
    let has_waited = agent.waited > max(me.reactions.ground_time, SHORTEST_WAIT * pace_factor(agent));
    let is_ready = has_waited && speed < LYING_SPEEDS.y && agent.fall.curl_left == 0.0
        && !(has(agent.flags, HUMANOID) && is_badly_hurt(me));
    if !is_whole() || (is_ready && !has(me.reactions.enabled, REACTS_GET_UP)) {
        me.flags &= ~GETS_UP;
    } else if is_ready && has(agent.flags, HAS_ROOM) {
        wake();
        var everything = for_every_lane();
        everything.word = CONTROLLED;
        set_mode(everything);
    }
}

fn update_stance(walker: Walker) {
    let is_present = (me.flags & (PRESENT | LEAVING)) == PRESENT;
    if is_present && has(agent.flags, AGENT_ACTIVE) && is_agent(bodies[me.first_lane].info) {
        let shove = me.hit_impulse.xz / agent.mass;
        agent.velocity += lifted(shove, 0.0);
        agent.stumble += shove;
        agent.unspent += shove;
        if has(agent.flags, TRIPPED | OVERCOME) || length(agent.stumble) > TOPPLING_SPEED * pace_factor(agent) {
            fall_over();
        }
    } else if is_present && has(me.flags, GETS_UP) && has(agent.flags, AGENT_DOWN) {
        get_up_when_ready();
    }
    let info = bodies[me.first_lane].info;
    if !is_present || !is_agent(info) {
        let was_up = has(agent.flags, AGENT_ACTIVE) || has(me.flags, NEW_SPAWN);
        if was_up && is_present && has(me.flags, GETS_UP | JUST_FELLED) && me.health > 0.0 {
            me.flags |= JUST_KNOCKED_DOWN;
            agent.falls++;
        }
        if has(agent.flags, AGENT_ACTIVE) {
            leave_to_physics();
        }
    } else if !has(agent.flags, AGENT_ACTIVE) {
        if has(agent.flags, WAS_SIMULATED) || me.first_mode != CONTROLLED {
            start_from_physics(walker);
        } else {
            start_as_spawned(walker);
        }
    }
    if (agent.flags & (HAS_LAIN | RISING)) == HAS_LAIN && agent.blend_left == 0.0 {
        agent.flags &= ~HAS_LAIN;
        me.flags |= JUST_GOT_UP;
        agent.get_ups++;
    }
    agent.flags |= select(0u, WAS_SIMULATED, is_present && !has(info, CONTROLLED));
    agent.flags = with_bits(agent.flags, AGENT_DOWN, is_present && has(me.flags, GETS_UP));
}
