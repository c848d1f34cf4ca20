// The state of a body that others read, and the template that it is an instance of.
// A ragdoll takes consecutive lanes of one workgroup; a lane holds one body and one joint, or either.
#import common/quaternion

struct Body {
    // The centre of mass, in POSITION_UNITs from the world's origin.
    position: vec3i,
    // The template's index, the split and the flags.
    info: u32,
    // Of the principal axes; the capsule lies along X.
    rotation: vec4f,
    // As predicted for the end of the next substep, which is what contacts work from.
    velocity: vec3f,
    inverse_mass: f32,
    spin: vec3f,
    scale: f32,
}

struct Shape {
    half_length: f32,
    radius: f32,
    // Inverse inertias of one kilogram: across the axis, and what is added to that along it.
    inverse_across: f32,
    inverse_extra: f32,
}

// Anchors are from each body's centre, and frames from its principal axes.
struct JointTemplate {
    parent_anchor: vec3f,
    parent: u32,
    child_anchor: vec3f,
    child: u32,
    parent_frame: vec4f,
    // Turned so that the twist range is centred on zero.
    child_frame: vec4f,
    // Half the range of the twist and of the swing about Y and Z: 0 if locked, UNLIMITED if free.
    angular_range: vec3f,
    // Joints of one colour share no body. NONE where the lane has no joint.
    colour: u32,
    // The next ends in the lists of the parent and of the child: see `Template.first_end`.
    next_end: vec2u,
    friction: f32,
    flags: u32,
}

struct Template {
    shape: Shape,
    linear_damping: f32,
    angular_damping: f32,
    // The lane's place in its ragdoll.
    index: u32,
    // Heads the list of joint ends that other lanes hold on this body: twice the lane, plus 1 at a child.
    first_end: u32,
    body_count: u32,
    // The share of the ragdoll's mass.
    mass_share: f32,
    // The longest extent of the rig at rest.
    rig_size: f32,
    lane_count: u32,
    // A bit for each body of the rig that this one never touches.
    excluded: array<u32, 8>,
    joint: JointTemplate,
}

fn template_of(info: u32) -> u32 {
    return info & TEMPLATE_MASK;
}

// The number of contacts that share the body's mass.
fn split_of(info: u32) -> f32 {
    return f32((info >> SPLIT_SHIFT) & MAX_SPLIT);
}

fn with_split(info: u32, split: u32) -> u32 {
    return (info & ~(MAX_SPLIT << SPLIT_SHIFT)) | (min(split, MAX_SPLIT) << SPLIT_SHIFT);
}

fn has(bits: u32, any_of: u32) -> bool {
    return (bits & any_of) != 0u;
}

// Metres between two fixed-point positions: as exact far from the origin as near it.
fn offset(start: vec3i, end: vec3i) -> vec3f {
    return vec3f(end - start) * POSITION_UNIT;
}

fn height_of(body: Body) -> f32 {
    return f32(body.position.y) * POSITION_UNIT;
}
