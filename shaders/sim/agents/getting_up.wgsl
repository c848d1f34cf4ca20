// When and how an agent gets up from where physics has left it.
#import sim/capsule
#import sim/agents/compliance
#import sim/agents/orders

// In m/s: its time on the ground passes while its root is slower than the first, and it gets up under the second.
const LYING_SPEEDS = vec2f(0.9, 0.55);
// Over this range of seconds since it fell, those double, so that one who rolls slowly down a slope stops itself.
const ROLLING_TIMES = vec2f(3.0, 5.0);
// In seconds. It is also slow as it starts to fall, and at the top of a bounce.
const SHORTEST_WAIT = 0.4;
// In seconds. One who is upside down waits to topple, unless it is wedged so.
const LONGEST_HEADSTAND = 4.0;
// Seconds for its bodies to come to a clip: from its feet, from lying to a clip that lies, and to one that stands.
const BLEND_TIMES = vec3f(0.25, 0.6, 1.2);
// It is lying, or a clip starts so, with its root under this share of its height at rest.
const LYING_HEIGHT = 0.6;
// The strength that its limbs start to get up with.
const FIRST_STRENGTH = 0.1;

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

// Over its lowest point. The capsule round a shield reaches far under the ground, so accessories are left out.
fn root_height() -> f32 {
    var height = 0.0;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let body = bodies[me.first_lane + lane];
        let drop = offset(body.position, bodies[me.first_lane].position).y
            + reach_down(capsule_of(body, templates[template_at(lane)].shape));
        height = max(height, select(drop, 0.0, templates[template_at(lane)].segment == ACCESSORY));
    }
    return height;
}

// The point of a get-up clip that is most like how its root is, so that one who kneels or sits does not lie down first.
fn nearest_entry(walker: Walker, height: f32, uprightness: f32) -> u32 {
    let motion = motion_of(walker, me.playing.number);
    var nearest = 0u;
    var least = UNLIMITED;
    for (var index = 0u; index < CLIP_ENTRIES; index++) {
        let entry = entry_of(motion, index);
        let miss = vec2f(4.0 * (entry.y - walker.base.y - height) / walker.height, entry.w - uprightness);
        // An earlier one leaves longer to blend in.
        let cost = length(miss) + 0.05 * f32(index);
        nearest = select(nearest, index, cost < least);
        least = min(least, cost);
    }
    return nearest;
}

// One who is upright is kneeling, and so as good as prone, if its feet are behind it.
fn is_face_down(walker: Walker, front: vec3f, up: vec3f) -> bool {
    if up.y < 0.5 || !has(agent.flags, HUMANOID) {
        return front.y < 0.0;
    }
    var feet = vec3f(0.0);
    for (var leg = 0u; leg < 2u; leg++) {
        feet += offset(bodies[me.first_lane].position, bodies[me.first_lane + limb_of(walker, leg).end].position);
    }
    return dot(feet.xz, front.xz) < 0.0;
}

// Puts the agent under its bodies, wherever physics has left them.
fn start_from_physics(walker: Walker) {
    let root = bodies[me.first_lane];
    let kind = template_of(root.info);
    let turn = turn_since_rest(0u);
    let up = rotate(turn, vec3f(0.0, 1.0, 0.0));
    let front = rotate(turn, lifted(walker.forward, 0.0));
    let low = LYING_HEIGHT * (templates[kind].rest_position.y - walker.base.y);
    let height = root_height() / agent.scale;
    let is_lying = height < low || up.y < 0.5 || has(agent.flags, AGENT_DOWN);
    let is_prone = is_face_down(walker, front, up);
    let get_ups = select(me.reactions.get_up, walker.get_up, me.reactions.get_up == vec2u(0u));
    let get_up = select(get_ups.y, get_ups.x, is_prone);
    let starts_low = entry_of(motion_of(walker, agent.clip), 0u).y - walker.base.y < low;
    let rises = is_lying && !starts_low && get_up != NONE;
    var entry = 0u;
    if rises {
        me.playing = playback_of(walker, get_up, false, me.playing.travel);
        entry = nearest_entry(walker, height, up.y);
        me.playing.time = f32(entry) * ENTRY_SPACING * me.playing.duration;
    } else if me.playing.number != agent.clip {
        me.playing = playback_of(walker, agent.clip, has(agent.flags, CLIP_LOOPS), me.playing.travel);
        me.playing.speed = agent.clip_speed;
    }
    me.fading = me.playing;
    me.blend = 1.0;
    me.time_before = me.playing.time;

    agent.way = unit_or_zero((front * up.y + select(-up, up, is_prone) * (1.0 - abs(up.y))).xz);
    let clip_way = select(walker.forward, motion_of(walker, me.playing.number).start_way, rises || starts_low);
    agent.heading = heading_of(agent.way) - heading_of(clip_way);
    let start = (entry_of(motion_of(walker, me.playing.number), entry).xyz - walker.base) * agent.scale;
    // On a slope its lowest point may be further under the ground here than it looks for that.
    let drop = min(height * agent.scale, start.y + 0.3 * agent.step_height);
    agent.position = root.position - to_fixed(lifted(turned_by(start.xz, agent.heading), drop));
    agent.position.y = max(agent.position.y, me.position.y);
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

fn is_whole() -> bool {
    var infos = 0u;
    for (var lane = 0u; BREAKS && lane < my_lanes; lane++) {
        infos |= bodies[me.first_lane + lane].info;
    }
    return !has(infos, BROKEN);
}

fn get_up_when_ready() {
    let impatience = 1.0 + smoothstep(ROLLING_TIMES.x, ROLLING_TIMES.y, agent.fall.elapsed);
    let speed = length(velocity_of(0u) - agent.floor_velocity) / (pace_factor(agent) * impatience);
    agent.waited = select(0.0, agent.waited + job.dt, speed < LYING_SPEEDS.x);
    let has_waited = agent.waited > max(me.reactions.ground_time, SHORTEST_WAIT * pace_factor(agent));
    let is_upside_down = rotate(turn_since_rest(0u), vec3f(0.0, 1.0, 0.0)).y < -0.5;
    let is_on_head = has(agent.flags, HUMANOID) && is_upside_down && agent.waited < LONGEST_HEADSTAND;
    let is_ready = has_waited && speed < LYING_SPEEDS.y && agent.fall.curl_left == 0.0 && !is_on_head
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
