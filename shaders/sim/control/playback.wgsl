// The clocks of a ragdoll's animation: its clips, their cross-fade, its owner's travel and its motors' strength.
#import sim/animate/root_motion
#import sim/control/action
#import sim/control/ragdoll_lanes

fn play(action: Action) {
    // Of two clips that are still fading, the heavier one is faded from.
    if me.blend >= 0.5 {
        me.fading = me.playing;
    }
    me.flags |= select(0u, CLIP_CHANGED, has(me.flags, CAN_WALK));
    let phase = me.playing.time / max(me.playing.duration, 1e-6);
    me.playing.clip = action.word;
    me.playing.drift = action.vector;
    me.playing.speed = action.numbers.y;
    me.playing.duration = action.numbers.z;
    me.playing.loops = u32(action.position.x);
    me.playing.number = u32(action.position.z);
    me.playing.time = select(action.numbers.x, phase * me.playing.duration, action.position.y != 0);
    me.time_before = me.playing.time - 1e-4 * sign(me.playing.speed);
    me.blend = select(1.0, 0.0, action.numbers.w > 0.0);
    me.blend_rate = 1.0 / max(action.numbers.w, 1e-6);
}

fn rate_to(goal: f32, start: f32, seconds: f32) -> f32 {
    return abs(goal - start) / max(seconds, 1e-6);
}

// `numbers` are the goal, the seconds to it, and the seconds back, if that is not negative.
fn fade_strength(numbers: vec3f) {
    // A dip that starts during another returns to where that one was going.
    let resting = select(me.strength_goal, me.next_goal, me.next_goal >= 0.0);
    me.next_goal = select(-1.0, resting, numbers.z >= 0.0);
    me.next_rate = rate_to(resting, numbers.x, numbers.z);
    me.strength_goal = numbers.x;
    me.strength_rate = rate_to(numbers.x, me.strength, numbers.y);
    me.strength = select(me.strength, numbers.x, numbers.y == 0.0);
}

fn advanced(playback: Playback) -> Playback {
    var result = playback;
    let time = playback.time + playback.speed * job.dt;
    let duration = max(playback.duration, 1e-6);
    result.time =
        select(clamp(time, 0.0, playback.duration), time - duration * floor(time / duration), playback.loops != 0u);
    return result;
}

// What the owner moves by as a clip goes from `before` to `after`.
fn travelled(before: Playback, after: Playback, scale: f32) -> RootMotion {
    let played = select(after.time - before.time, before.speed * job.dt, before.loops != 0u);
    let own = root_motion(before.drift, played);
    return RootMotion(before.travel * job.dt + rotate(me.rotation, own.position) * scale, own.heading);
}

// Whether the last advance took the playing clip past a time.
fn passed(time: f32) -> bool {
    let way = select(1.0, -1.0, me.playing.speed < 0.0);
    let is_after_start = way * time > way * me.time_before;
    let is_before_end = way * time <= way * me.playing.time;
    let has_wrapped = way * me.playing.time < way * me.time_before;
    return select(is_after_start && is_before_end, is_after_start || is_before_end, has_wrapped);
}

fn advance_strength() {
    if me.strength == me.strength_goal && me.next_goal >= 0.0 {
        me.strength_goal = me.next_goal;
        me.strength_rate = me.next_rate;
        me.next_goal = -1.0;
    }
    let most = me.strength_rate * job.dt;
    let left = me.strength_goal - me.strength;
    me.strength = select(me.strength + sign(left) * most, me.strength_goal, abs(left) <= most);
}

// Moves everything on to the end of this step. A character that is blocked waits, and an agent moves itself.
fn advance_playback() {
    advance_strength();
    me.time_before = me.playing.time;
    let is_steered = AGENTS && is_agent(bodies[me.first_lane].info);
    if has(me.flags, BLOCKED) && !is_steered {
        return;
    }
    let playing = advanced(me.playing);
    let fading = advanced(me.fading);
    me.blend = min(me.blend + me.blend_rate * job.dt, 1.0);
    if has(me.flags, FOLLOWS_OWNER) && !is_steered {
        let scale = bodies[me.first_lane].scale;
        let travel = blend_root_motions(
            travelled(me.fading, fading, scale),
            travelled(me.playing, playing, scale),
            smoothstep(0.0, 1.0, me.blend),
        );
        me.position += to_fixed(travel.position);
        if travel.heading != 0.0 {
            me.rotation = normalize(compose(me.rotation, turn_about_y(travel.heading)));
        }
    }
    me.playing = playing;
    me.fading = fading;
}

// Notes the pose that bones with no body are to keep once the ragdoll is dying, or all limp.
fn hold_clip() {
    var is_animated = false;
    for (var lane = 0u; lane < my_bodies && !is_animated; lane++) {
        is_animated = has(bodies[me.first_lane + lane].info, POWERED | CONTROLLED);
    }
    if is_animated && !has(me.flags, DYING) {
        me.held_clip = me.playing.number;
        me.held_time = me.playing.time;
        me.held_fading_clip = me.fading.number;
        me.held_fading_time = me.fading.time;
        me.held_blend = me.blend;
    }
}
