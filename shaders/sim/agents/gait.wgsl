// Makes an agent's clip and its rate follow its speed. A slow walk is blended with standing, and what is left of the
// difference is made up by the length of the stride.
#import common/random
#import sim/agents/agent
#import sim/agents/walker

var<private> agent: Agent;
var<private> me: Ragdoll;

// In m/s: it starts to step above the first, and stops below the second.
const STEPPING_SPEEDS = vec2f(0.12, 0.06);
// Seconds of cross-fade.
const GAIT_FADE = 0.25;
// The range of a gait's rate, and the longest that its stride is made.
const GAIT_RATES = vec2f(0.75, 3.0);
const LONGEST_STRIDE = 1.12;
// Multiply the rate of one who limps: while the hurt leg alone bears it, and otherwise.
const LIMPING_RATES = vec2f(1.7, 0.85);
// A walk starts at this phase after a foot has landed, where the other is passing it.
const PASSING_PHASE = 0.28;

// The way in model space that its clip takes it.
fn clip_forward(walker: Walker) -> vec2f {
    let stride = motion_of(walker, agent.clip).stride * sign(agent.clip_speed);
    return select(unit_or_zero(stride), walker.forward, all(stride == vec2f(0.0)));
}

fn fade_to(walker: Walker, number: u32, phase: f32) {
    me.fading = me.playing;
    me.playing = playback_of(walker, number, true, me.playing.travel);
    me.playing.time = fract(phase) * me.playing.duration;
    me.playing.speed = select(1.0, agent.clip_speed, number == agent.clip);
    me.time_before = me.playing.time;
    me.blend = 0.0;
    me.blend_rate = 1.0 / (GAIT_FADE * pace_factor(agent));
}

// Moves the weight of a walk over standing. While `blend_rate` is 0, nothing else does.
fn ease_walk(walker: Walker, idle: u32, weight: f32) {
    if me.blend >= 1.0 {
        let walk = me.playing;
        fade_to(walker, idle, random_unit(me.seed, 13u));
        me.fading = me.playing;
        me.playing = walk;
        me.time_before = walk.time;
        me.blend = 1.0;
    }
    me.blend_rate = 0.0;
    // The inverse of the smoothstep that a blend is weighted by.
    let goal = select(0.5 - sin(asin(1.0 - 2.0 * weight) / 3.0), weight, weight == 0.0 || weight == 1.0);
    let most = job.dt / (GAIT_FADE * pace_factor(agent));
    me.blend = clamp(goal, me.blend - most, me.blend + most);
    if me.blend <= 0.0 {
        let travel = me.playing.travel;
        me.playing = me.fading;
        me.playing.travel = travel;
        me.time_before = me.playing.time;
        me.blend = 1.0;
    }
}

fn choose_gait(walker: Walker, gaits: vec3u, speed: f32, wanted_speed: f32) {
    let playing = me.playing.number;
    let walk = motion_of(walker, gaits.y);
    let run = motion_of(walker, gaits.z);
    let walking_speed = length(walk.stride) * agent.scale;
    let threshold = sqrt(walking_speed * length(run.stride) * agent.scale) * select(1.08, 0.92, playing == gaits.z);
    let is_stepping = playing == gaits.y || playing == gaits.z;
    let least = select(STEPPING_SPEEDS.x, STEPPING_SPEEDS.y, is_stepping) * pace_factor(agent);
    let steps = speed > least || has(agent.flags, MUST_STEP) || gaits.x == NONE;
    let coming_speed = max(speed, 0.5 * (speed + wanted_speed));
    let gait = select(gaits.y, gaits.z, coming_speed > threshold);
    let ratio = coming_speed / walking_speed;
    let share = ratio / clamp(sqrt(ratio), GAIT_RATES.x, GAIT_RATES.y);
    let weight = select(0.0, select(max(share, WALK_WEIGHTS.x), 1.0, share > WALK_WEIGHTS.y), steps);
    let is_easing = me.blend < 1.0 && me.blend_rate == 0.0;
    if is_easing || (me.blend >= 1.0 && playing == gaits.y && weight < 1.0 && gaits.x != NONE) {
        ease_walk(walker, gaits.x, weight);
    } else if me.blend >= 1.0 && is_stepping && playing != gait {
        let phase = me.playing.time / me.playing.duration - motion_of(walker, playing).landing;
        fade_to(walker, gait, phase + motion_of(walker, gait).landing);
    } else if me.blend >= 1.0 && !is_stepping && steps {
        let side = select(0.0, 0.5, random_unit(me.seed, job.step) < 0.5);
        fade_to(walker, gaits.y, walk.landing + PASSING_PHASE + side);
        me.blend_rate = select(me.blend_rate, 0.0, playing == gaits.x);
        me.blend = 0.01;
    }
}

// Returns the stride's change.
fn set_cadence(walker: Walker, speed: f32) -> vec2f {
    let stride = turned_by(motion_of(walker, me.playing.number).stride, agent.heading) * agent.scale;
    if all(stride == vec2f(0.0)) {
        return vec2f(0.0);
    }
    let faded = length(motion_of(walker, me.fading.number).stride) * agent.scale;
    let ratio = speed / length(stride);
    let own = select(1.0, agent.clip_speed, me.playing.number == agent.clip);
    let rate = max(sqrt(own * ratio), ratio / LONGEST_STRIDE);
    me.playing.speed = clamp(rate, GAIT_RATES.x * min(own, 1.0), GAIT_RATES.y);
    if faded > 0.0 {
        me.fading.speed = me.playing.speed * me.fading.duration / me.playing.duration;
    }
    let weight = smoothstep(0.0, 1.0, me.blend);
    let covered = mix(faded * me.fading.speed, length(stride) * me.playing.speed, weight);
    return shortened(agent.velocity.xz / max(covered, 1e-3), 1.1 * LONGEST_STRIDE) - unit_or_zero(stride);
}

fn limping_rate(walker: Walker) -> f32 {
    if agent.wound.limp_left == 0.0 {
        return 1.0;
    }
    let is_loaded = agent.footwork.planted == leg_bit(walker, agent.wound.leg);
    return mix(1.0, select(LIMPING_RATES.y, LIMPING_RATES.x, is_loaded), limp_weight(agent.wound));
}

fn follow_speed(walker: Walker, wanted_speed: f32) {
    let gaits = motion_of(walker, agent.clip).gaits;
    if has(agent.flags, RISING) {
        if me.playing.time < me.playing.duration - GAIT_FADE {
            return;
        }
        agent.flags &= ~RISING;
        let loops = has(agent.flags, CLIP_LOOPS);
        fade_to(walker, select(agent.clip, gaits.x, loops && gaits.x != NONE && !has(agent.flags, ON_THE_SPOT)), 0.0);
        me.playing.loops = u32(loops);
    }
    let follows = gaits.y != NONE && agent.clip_speed > 0.0 && (agent.flags & (CLIP_LOOPS | ON_THE_SPOT)) == CLIP_LOOPS;
    var change = vec2f(0.0);
    if follows {
        // One who staggers takes steps of its own.
        let speed = select(length(agent.velocity.xz), 0.0, has(agent.flags, STAGGERS));
        choose_gait(walker, gaits, speed, wanted_speed);
        change = set_cadence(walker, speed);
        me.playing.speed *= select(1.0, limping_rate(walker), me.playing.number == gaits.y);
    }
    agent.flags = with_bits(agent.flags, FOLLOWS_SPEED, follows);
    let share = select(min(job.dt / (0.4 * GAIT_FADE * pace_factor(agent)), 1.0), 1.0, has(agent.flags, JUST_STOOD));
    agent.stride_change = mix(agent.stride_change, change, share);
}
