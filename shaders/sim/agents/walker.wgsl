// What is known beforehand of how a rig stands and how its clips move it. All of it is rows of `clips`, in model
// space at scale 1.
#import common/ragdoll
#import sim/animate/clip

// A walk keeps this weight over standing, so that its feet are seen to lift. From the second it has all of it.
const WALK_WEIGHTS = vec2f(0.45, 0.85);

struct Walker {
    // The point on the ground that it stands over.
    base: vec3f,
    radius: f32,
    forward: vec2f,
    height: f32,
    step_height: f32,
    // Rows: of its limbs, legs first; of its clips; and of the world's routes.
    first_limb: u32,
    limb_count: u32,
    first_motion: u32,
    routes: u32,
    // The numbers of the clips that get it up from its front and its back, or NONE.
    get_up: vec2u,
    // In m/s.
    walking_speed: f32,
    running_speed: f32,
    // How far ahead its hindmost and its foremost foot stand, if it has more than two; or else zero.
    wheelbase: vec2f,
    // Of a humanoid: its left and right arms among its limbs, or NONE; the body that they hang from; and the number of
    // the first clip that it is lent for reacting, which is NONE for any other creature.
    arms: vec2u,
    chest: u32,
    first_pose: u32,
}

struct ClipMotion {
    // These two and `duration` are as in `Playback`.
    drift: vec3f,
    clip: u32,
    // The velocity at which its planted feet stay put, or zero if it is no gait.
    stride: vec2f,
    duration: f32,
    // The phase at which its first leg lands.
    landing: f32,
    // The clips that take its place at rest, at a walk and at a run. The second is NONE if it is not to be replaced.
    gaits: vec3u,
    // For each leg: its `stance_of`, and then for each sample the seconds until the foot is next planted.
    plants: u32,
    // The way that it would face if it got up from how the clip starts.
    start_way: vec2f,
    samples: u32,
    // See `entry_of`.
    entries: u32,
}

// Two bodies that bend at a knee or an elbow, and all that they carry. Places are in their bodies' frames.
struct Limb {
    hip: vec3f,
    upper: u32,
    knee: vec3f,
    lower: u32,
    // In the upper body. The limb straightens by turning the lower one about it.
    hinge: vec3f,
    // The body that is placed: a foot or a hand, or else the lower one.
    end: u32,
    ankle: vec3f,
    is_leg: u32,
    // On the sole of `end`.
    heel: vec3f,
    // Rows of a lane and its part: 0 with the upper body, 1 with the lower and 2 with the foot.
    first_member: u32,
    ball: vec3f,
    member_count: u32,
    // At rest: the middle of the sole, and from the heel to the ball.
    home: vec2f,
    sole: vec2f,
}

fn walker_at(row: u32) -> Walker {
    let body = value_at(row);
    let sizes = value_at(row + 1u);
    let rows = clips[row + 2u];
    return Walker(
        body.xyz, body.w, sizes.xy, sizes.z, sizes.w,
        rows.x, rows.y, rows.z, rows.w,
        clips[row + 3u].xy, value_at(row + 3u).z, value_at(row + 3u).w, value_at(row + 4u).xy,
        clips[row + 4u].zw, clips[row + 5u].x, clips[row + 5u].y,
    );
}

fn motion_of(walker: Walker, number: u32) -> ClipMotion {
    let row = walker.first_motion + number * CLIP_MOTION_ROWS;
    let gait = value_at(row + 1u);
    return ClipMotion(
        value_at(row).xyz, clips[row].w, gait.xy, gait.z, gait.w,
        clips[row + 2u].xyz, clips[row + 2u].w, value_at(row + 3u).xy, clips[row + 3u].z, clips[row + 3u].w,
    );
}

fn limb_of(walker: Walker, index: u32) -> Limb {
    let row = walker.first_limb + index * LIMB_ROWS;
    return Limb(
        value_at(row).xyz, clips[row].w, value_at(row + 1u).xyz, clips[row + 1u].w,
        value_at(row + 2u).xyz, clips[row + 2u].w, value_at(row + 3u).xyz, clips[row + 3u].w,
        value_at(row + 4u).xyz, clips[row + 4u].w, value_at(row + 5u).xyz, clips[row + 5u].w,
        value_at(row + 6u).xy, value_at(row + 6u).zw,
    );
}

// In seconds of the clip; 0 while the foot is planted.
fn time_to_plant(motion: ClipMotion, leg: u32, time: f32) -> f32 {
    let sample = min(u32(time / max(motion.duration, 1e-6) * f32(motion.samples)), motion.samples - 1u);
    return key_time(motion.plants, leg * (motion.samples + 2u) + 2u + sample);
}

// Where the clip starts a foot, from its place at rest.
fn stance_of(motion: ClipMotion, leg: u32) -> vec2f {
    let first = leg * (motion.samples + 2u);
    return vec2f(key_time(motion.plants, first), key_time(motion.plants, first + 1u));
}

// Where the root body is, and the cosine of its tilt, after so many times ENTRY_SPACING of the clip.
fn entry_of(motion: ClipMotion, index: u32) -> vec4f {
    return value_at(motion.entries + index);
}

// A clip at its start, for a ragdoll that keeps its `travel`.
fn playback_of(walker: Walker, number: u32, loops: bool, travel: vec3f) -> Playback {
    let motion = motion_of(walker, number);
    return Playback(motion.drift, motion.clip, travel, 0.0, 1.0, motion.duration, u32(loops), number);
}

// A route's row has that of its first point, and their number.
fn route_length(walker: Walker, route: u32) -> u32 {
    return clips[walker.routes + route].y;
}

fn route_point(walker: Walker, route: u32, index: u32) -> vec3i {
    return vec3i(clips[clips[walker.routes + route].x + index].xyz);
}

// The bit in `Footwork::planted` of the biped's leg that starts with this body.
fn leg_bit(walker: Walker, upper: u32) -> u32 {
    return 1u << u32(limb_of(walker, 1u).upper == upper);
}
