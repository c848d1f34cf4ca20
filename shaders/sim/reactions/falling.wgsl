// What a humanoid does from when it is knocked down until it lies still. Its root is free, and motors pull the rest
// toward one of the clips that it is lent. That is all torque between neighbours, so nothing helps it from outside.
#import common/random
#import sim/agents/caster
#import sim/reactions/reacting

// In heights: how far down it looks.
const SIGHT = 4.0;
// From lying to standing: the heights of its chest at which its limbs land, and at which it is down.
const CHEST_HEIGHTS = vec2f(0.65, 0.35);
// It reaches for where its chest is going in this range of seconds.
const REACHING_TIMES = vec2f(0.25, 0.5);
// In seconds: it flails until it is this near to landing, and braces for so long after.
const BRACING_TIMES = vec2f(0.42, 0.3);
// It is tumbling if this long after landing it still has so many m/s or rad/s, and stays curled up for so long.
const TUMBLING_TIME = 0.45;
const TUMBLING_SPEEDS = vec2f(1.3, 5.0);
const CURL_TIME = 0.8;
// What touches it, in its own weights: under the first it is in the air, or the second once it flails, and over the third
// it has struck something.
const SUPPORTS = vec3f(0.3, 3.0, 4.0);
// In m/s: its chest is dropping above the first. It has stopped under the second, after so many seconds.
const DROPPING_SPEED = 1.5;
const STOPPING_SPEED = 0.4;
const STOPPING_TIME = 0.6;
// Seconds in which its tone comes and goes, and in which the bones that have no body change clips.
const TONE_TIMES = vec2f(0.05, 0.5);
const POSE_FADE = 0.2;

// Strengths go by a limb's inertia. These keep a heavy head or arm quick, and a small hand from being rigid.
const LEAST_STRENGTHS = vec4f(0.06, 0.4, 0.3, 0.3);
const MOST_STRENGTH = 3.0;
const STANDARD_GRAVITY = 9.81;

// The most torque, in its weight times its height: in the back, the neck, a shoulder and the rest of an arm; and in a
// hip, a knee and an ankle. By its limbs' inertia instead, a stout character would throw itself about.
struct Effort {
    upper: vec4f,
    leg: vec3f,
}

const BRACING = Effort(vec4f(0.14, 0.025, 0.09, 0.05), vec3f(0.05, 0.01, 0.002));

fn effort_in(pose: u32) -> Effort {
    switch pose {
        case POSE_FLAIL: { return Effort(vec4f(0.08, 0.012, 0.04, 0.008), vec3f(0.1, 0.025, 0.002)); }
        case POSE_CURL: { return Effort(vec4f(0.08, 0.012, 0.035, 0.012), vec3f(0.09, 0.035, 0.002)); }
        case POSE_WRITHE: { return Effort(vec4f(0.06, 0.008, 0.015, 0.006), vec3f(0.07, 0.025, 0.002)); }
        default: { return BRACING; }
    }
}

fn strength_for(lane: u32, effort: Effort) -> f32 {
    let kind = template_at(lane);
    let segment = templates[kind].segment;
    let part = min(segment, LIMB) + u32(segment == LIMB && templates[kind].limb != lane);
    let torque = select(effort.upper[part], effort.leg[clamp(segment, THIGH, FOOT) - THIGH], segment >= THIGH);
    let inertia = templates[kind].joint.limb_inertia * me.mass_factor * agent.scale * agent.scale;
    let usual = MOTOR_ACCELERATION * max(inertia.x, max(inertia.y, inertia.z));
    let least = select(LEAST_STRENGTHS[part] * torque / BRACING.upper[part], 0.0, segment >= THIGH);
    let strength = torque * agent.mass * STANDARD_GRAVITY * agent.height / max(usual, 1e-20);
    return min(max(strength, least / length_factor(agent)), MOST_STRENGTH);
}

// Over the ground or the level.
fn clearance_of(position: vec3i) -> f32 {
    var clearance = SIGHT * agent.height;
    if LEVEL {
        clearance *= min(cast_at_level(position, vec3f(0.0, -clearance, 0.0), as_caster(agent)).share, 1.0);
    }
    return select(clearance, min(clearance, f32(position.y) * POSITION_UNIT), job.has_ground != 0u);
}

fn time_to_drop(height: f32, rising: f32) -> f32 {
    let gravity = max(-agent.gravity, 1e-3);
    return (rising + sqrt(rising * rising + 2.0 * gravity * max(height, 0.0))) / gravity;
}

// Keeps track of the fall, and returns whether it has far to go through the air.
fn follow_fall(walker: Walker, was_flailing: bool) -> bool {
    let pace = pace_factor(agent);
    let velocity = velocity_of(walker.chest) - agent.floor_velocity;
    let clearance = clearance_of(bodies[me.first_lane + walker.chest].position);
    let kind = template_at(walker.chest);
    let usual = templates[kind].rest_position.y - walker.base.y;
    let lowest = min(templates[kind].shape.radius, 0.5 * usual);
    let heights = clearance - mix(vec2f(lowest), vec2f(usual), CHEST_HEIGHTS) * agent.scale;
    let time = clamp(time_to_drop(heights.y, velocity.y), REACHING_TIMES.x * pace, REACHING_TIMES.y * pace);
    let ahead = shortened(velocity.xz * time, agent.height);
    agent.fall.landing = lifted(ahead, -clamp(clearance, 0.1 * agent.height, agent.height));

    // Its own limbs touch each other, and it may be lying on what the level does not have.
    let support = me.hit / max(-agent.gravity * agent.mass * job.dt, 1e-9);
    let is_aloft = support < select(SUPPORTS.x, SUPPORTS.y, was_flailing && length(velocity) > 0.5 * pace)
        && heights.x > 0.0 && time_to_drop(heights.x, velocity_of(0u).y) > BRACING_TIMES.x * pace;
    let is_dropping =
        is_aloft || (clearance > usual * agent.scale && velocity.y < -DROPPING_SPEED * pace && support < 1.0);
    let has_struck = heights.x < 0.0 && support > SUPPORTS.z;
    let has_stopped = length(velocity) < STOPPING_SPEED * pace && agent.fall.elapsed > STOPPING_TIME * pace;
    let has_landed = heights.y < 0.0 || has_struck || has_stopped;
    let has_begun = has_landed || agent.fall.landed_for > 0.0;
    agent.fall.landed_for = select(agent.fall.landed_for + job.dt, 0.0, is_dropping || !has_begun);
    agent.fall.elapsed += job.dt;

    let speeds = vec2f(length(velocity_of(0u) - agent.floor_velocity) / pace, length(spin_of(0u)) * pace);
    // A ball rolls on, so it soon takes more to keep it curled up.
    let least = TUMBLING_SPEEDS * max(agent.fall.landed_for / (3.0 * TUMBLING_TIME), 1.0);
    let tumbles = agent.fall.landed_for > TUMBLING_TIME * pace && speeds.x > 0.5 * least.x && any(speeds > least);
    let curls = is_enabled(REACTS_CURL) && (tumbles || has(agent.flags, TRAMPLED));
    agent.fall.curl_left = select(counted_down(agent.fall.curl_left), CURL_TIME, curls);
    return is_aloft;
}

// Returns NONE if it is to relax.
fn choose_pose(walker: Walker, is_aloft: bool) -> u32 {
    if agent.fall.elapsed < reaction_time() {
        return NONE;
    }
    if is_aloft && is_enabled(REACTS_FLAIL) {
        return POSE_FLAIL;
    }
    if agent.fall.curl_left > 0.0 {
        return POSE_CURL;
    }
    if agent.fall.landed_for < BRACING_TIMES.y * pace_factor(agent) && is_enabled(REACTS_BRACE) {
        let turn = turn_since_rest(walker.chest);
        let facing = dot(rotate(turn, lifted(walker.forward, 0.0)), normalize(agent.fall.landing));
        let was_backward = me.playing.number == walker.first_pose + POSE_BRACE_BACK;
        return select(POSE_BRACE_FRONT, POSE_BRACE_BACK, facing < select(-0.2, 0.1, was_backward));
    }
    return select(NONE, POSE_WRITHE, is_badly_hurt(me) && agent.fall.landed_for > 0.0);
}

fn play_pose(walker: Walker, pose: u32) {
    if me.blend >= 0.5 {
        me.fading = me.playing;
    }
    me.playing = playback_of(walker, walker.first_pose + pose, true, me.playing.travel);
    me.playing.time = random_unit(me.seed, 17u) * me.playing.duration;
    me.playing.speed = mix(0.85, 1.15, random_unit(me.seed, 19u)) / pace_factor(agent);
    me.time_before = me.playing.time;
    me.blend = 0.0;
    me.blend_rate = 1.0 / POSE_FADE;
}

fn power_bodies(effort: Effort) {
    let tone = agent.fall.tone * agent.fall.tone * me.reactions.strength;
    for (var lane = 1u; lane < my_bodies; lane++) {
        let kind = template_at(lane);
        if is_compliant(lane) {
            set_motor_strength(lane, tone * strength_for(lane, effort));
        } else if templates[kind].segment != ACCESSORY && templates[kind].joint.colour != NONE {
            start_motor(lane, tone * strength_for(lane, effort), false);
        }
    }
}

fn relax_bodies() {
    for (var lane = 1u; lane < my_bodies; lane++) {
        if is_compliant(lane) {
            set_body_mode(lane, 0u, 1.0, 0u);
        }
    }
}

fn react_to_fall(walker: Walker) {
    let before = me.playing.number - walker.first_pose;
    let pose = choose_pose(walker, follow_fall(walker, before == POSE_FLAIL && agent.fall.tone > 0.0));
    if pose != NONE && pose != before {
        play_pose(walker, pose);
    }
    let life = select(1.0, me.health / (BADLY_HURT * me.reactions.full_health), is_badly_hurt(me));
    let goal = select(1.0, sqrt(sqrt(saturate(life))), pose == POSE_WRITHE);
    let had_tone = agent.fall.tone > 0.0;
    agent.fall.tone = eased(agent.fall.tone, select(goal, 0.0, pose == NONE), TONE_TIMES);
    if agent.fall.tone > 0.0 {
        power_bodies(effort_in(me.playing.number - walker.first_pose));
    } else if had_tone {
        relax_bodies();
    }
}

// For one whom an event has taken over, or who is not going to get up.
fn end_fall(walker: Walker) {
    if agent.fall.elapsed == 0.0 {
        return;
    }
    agent.fall = Fall();
    if !has(agent.flags, AGENT_ACTIVE) {
        relax_bodies();
    }
    if me.playing.number - walker.first_pose < POSES {
        me.playing = playback_of(walker, agent.clip, has(agent.flags, CLIP_LOOPS), me.playing.travel);
        me.playing.speed = agent.clip_speed;
        me.fading = me.playing;
    }
}
