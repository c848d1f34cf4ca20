// How a dying ragdoll's muscles give out. Each joint's motor holds the pose that it died in, drifts from that, and
// weakens at its own pace. All of it is torque between neighbours, so nothing is pushed from outside.
#import common/random
#import common/ragdoll
#import common/vector
#import sim/job

// What one kind of segment does. Speeds are in rad/s at their fastest.
struct Muscle {
    // Its stiffness, in loads for each radian.
    stiffness: f32,
    // The least and the most time that its tone would last, in dying times.
    lasts: vec2f,
    // Toward the middle of its range, toward the fall, about the vertical, and a random way.
    curl: f32,
    lean: f32,
    twist: f32,
    wander: f32,
}

const TRUNK_LASTS = vec2f(0.8, 1.3);
// As fractions of a height: legs that are short, and legs that are not.
const LEG_SHARES = vec2f(0.22, 0.42);
const STOCKY_LEAN = 1.6;
// A muscle has all its tone for this share of the time that it lasts.
const FULL_TONE = 0.2;
// Whatever is left fades out in this last share of the dying time.
const LAST_FADE = 0.1;
// Multiply how long muscles last: in a limb that was hit, in the leg that gives first, and after a blow to the head.
// The other leg is spared some of that, so that the body does not fold straight down.
const STRUCK_LIMB = 0.05;
const WEAKER_LEG = vec2f(0.2, 0.8);
const HEAD_BLOW = 0.15;
const HEAD_BLOW_ON_STRONGER_LEG = 0.35;
// In rad/s, the way of a blow to the head and of one to the trunk: how the head and the trunk recoil.
const HEAD_RECOILS = vec2f(9.0, 2.0);
const TRUNK_RECOILS = vec2f(-4.0, 2.5);
// Four legs or more would stand on for long with little tone.
const MANY_LEGS = 0.35;
// The seconds in which a joint's motion at death gives way to its drift.
const DRIFT_LAG = 0.08;
// A muscle that is pulled further than this from its target, in radians, yields.
const YIELD_ANGLE = 0.35;

fn usual_muscle(kind: u32) -> Muscle {
    // A shoulder.
    if templates[kind].segment == LIMB && templates[kind].limb == templates[kind].index {
        return Muscle(3.0, vec2f(0.3, 0.9), 0.0, 0.0, 0.0, 1.5);
    }
    switch templates[kind].segment {
        case TRUNK: { return Muscle(6.0, TRUNK_LASTS, 1.2, 0.0, 1.0, 0.9); }
        case HEAD: { return Muscle(5.0, vec2f(0.4, 1.0), 0.0, 0.3, 1.0, 1.5); }
        case THIGH: { return Muscle(2.0, vec2f(0.9, 1.4), 1.7, -0.3, -1.5, 0.4); }
        case SHIN: { return Muscle(2.0, vec2f(0.9, 1.4), 1.2, 0.0, 0.0, 0.0); }
        // Feet push the ground away, so their turn is against the fall.
        case FOOT: { return Muscle(1.5, vec2f(0.6, 1.0), 0.0, -1.5, -1.0, 0.0); }
        default: { return Muscle(5.0, vec2f(0.5, 1.0), 2.0, 0.0, 0.0, 2.0); }
    }
}

// Bending long legs sits the body down. On short ones it only bows, so there the trunk leans into the fall instead.
fn muscle_of(kind: u32) -> Muscle {
    let segment = templates[kind].segment;
    let shortness = 1.0 - smoothstep(LEG_SHARES.x, LEG_SHARES.y, templates[kind].leg_share);
    var muscle = usual_muscle(kind);
    if segment != LIMB {
        muscle.curl *= 1.0 - shortness;
        muscle.lean += shortness * select(select(0.0, -STOCKY_LEAN, segment == THIGH), STOCKY_LEAN, segment <= HEAD);
        muscle.lasts = mix(muscle.lasts, max(muscle.lasts, TRUNK_LASTS), shortness);
    }
    return muscle;
}

// The draws are a ragdoll's own, and for each number of a lane or a limb.
fn draw(ragdoll: Ragdoll, lane: u32, which: u32) -> f32 {
    return random_unit(ragdoll.seed * 0x2545f491u + which, lane + 1u);
}

// In seconds. `kind` is the template of the joint's child.
fn tone_time(ragdoll: Ragdoll, kind: u32) -> f32 {
    let own = templates[kind].index;
    let limb = templates[kind].limb;
    let segment = templates[kind].segment;
    let lasts = muscle_of(kind).lasts;
    var share = mix(lasts.x, lasts.y, draw(ragdoll, limb, 0u));

    let has_wound = ragdoll.blow_body != NONE;
    let wound = kind - own + select(0u, ragdoll.blow_body, has_wound);
    let is_leg = segment >= THIGH;
    let is_leg_wound = has_wound && templates[wound].segment >= THIGH;
    let weaker_side = select(LEFT_THIGH, RIGHT_THIGH, draw(ragdoll, 0u, 1u) < 0.5);
    let sides = templates[kind - own + limb].flags & (LEFT_THIGH | RIGHT_THIGH);
    let is_weaker = select(sides == weaker_side, draw(ragdoll, limb, 1u) < 0.5, sides == 0u);
    if has_wound && segment > HEAD && templates[wound].limb == limb {
        share *= STRUCK_LIMB;
    } else if has_wound && templates[wound].segment == HEAD {
        share *= select(HEAD_BLOW, HEAD_BLOW_ON_STRONGER_LEG, is_leg && !is_weaker);
    } else if is_leg && is_weaker && !is_leg_wound {
        share *= mix(WEAKER_LEG.x, WEAKER_LEG.y, draw(ragdoll, 0u, 2u));
    }
    return share * select(1.0, MANY_LEGS, is_leg && sides == 0u) * ragdoll.dying_time;
}

fn recoil_of(ragdoll: Ragdoll, kind: u32) -> f32 {
    if ragdoll.blow_body == NONE || templates[kind].segment > HEAD {
        return 0.0;
    }
    let wounded = templates[kind - templates[kind].index + ragdoll.blow_body].segment;
    let recoils = select(select(vec2f(0.0), TRUNK_RECOILS, wounded == TRUNK), HEAD_RECOILS, wounded == HEAD);
    return select(recoils.y, recoils.x, templates[kind].segment == HEAD);
}

struct Tone {
    // The child frame's rotation in the parent frame, and its spin there.
    goal: vec4f,
    spin: vec3f,
    strength: f32,
}

// `last` is where the last step left the motor, and `now` where the joint is.
fn fading_tone(ragdoll: Ragdoll, kind: u32, parent_frame: vec4f, last: Tone, now: Tone, scale: f32) -> Tone {
    let own = templates[kind].index;
    let muscle = muscle_of(kind);
    let seconds = f32(job.step - ragdoll.died_in) * job.dt;
    let progress = seconds / max(tone_time(ragdoll, kind), 1e-3);
    let time_left = saturate(1.0 - seconds / ragdoll.dying_time);
    let left = min(1.0 - smoothstep(FULL_TONE, 1.0, progress), time_left / LAST_FADE);

    let wander = 2.0 * vec3f(draw(ragdoll, own, 3u), draw(ragdoll, own, 4u), draw(ragdoll, own, 5u)) - 1.0;
    let lean = rotate(conjugate(parent_frame), cross(vec3f(0.0, 1.0, 0.0), ragdoll.blow));
    let curl = -clamp_length(rotation_vector(last.goal), 1.0) * (0.4 + 1.2 * draw(ragdoll, templates[kind].limb, 6u));
    let twist = rotate(conjugate(parent_frame), vec3f(0.0, 2.0 * draw(ragdoll, 0u, 7u) - 1.0, 0.0));
    let drift = muscle.curl * curl + muscle.lean * lean + muscle.twist * twist + muscle.wander * wander;
    // A slow death drifts no further than a quick one.
    let pace = time_left / max(ragdoll.dying_time, 1.0);

    let is_first = job.step == ragdoll.died_in;
    let lag = select(rotation_vector(compose(last.goal, conjugate(now.goal))), vec3f(0.0), is_first);
    let spin = select(last.spin, now.spin + lean * recoil_of(ragdoll, kind), is_first);
    return Tone(
        turn(now.goal, clamp_length(lag, YIELD_ANGLE)),
        mix(spin, drift * pace, min(job.dt / DRIFT_LAG, 1.0)),
        // A motor's stiffness grows as the fifth power of size, and its load as the fourth.
        left * left * muscle.stiffness * templates[kind].tone / scale,
    );
}
