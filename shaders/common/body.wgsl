// The state of a body that others read, and the template that it is an instance of.
// A ragdoll takes consecutive lanes of one workgroup; a lane holds one body and one joint, or either.
#import common/joint_template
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

// What every substep needs of a body's colliders. Unless it is ONE_CAPSULE, the capsule only holds them.
struct Shape {
    half_length: f32,
    radius: f32,
    // Inverse inertias of one kilogram: about Z, and what is added to that about X.
    inverse_across: f32,
    inverse_extra: f32,
    // Of the first collider: see `Surface`.
    material: vec2f,
    // What is added about Y.
    inverse_second: f32,
    flags: u32,
}

// What is needed once a step. Places are in the body's frame.
struct Volume {
    // The largest ball inside any of its colliders.
    core: vec3f,
    core_radius: f32,
    // The box round them all.
    middle: vec3f,
    half_extents: vec3f,
    // Their first row in `geometry`, and the row after their last.
    colliders: vec2u,
    // All their layers, and all their masks.
    layers: vec2u,
}

// The rig that a ragdoll swaps to when it dies.
struct DeadRig {
    // 0 if there is none.
    first_template: u32,
    rig: u32,
    rest_clip: u32,
    // The living body on the bone of the dead rig's body in this lane.
    source: u32,
}

struct Template {
    shape: Shape,
    volume: Volume,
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
    // 0 if pinned.
    inverse_mass: f32,
    sleep_threshold: f32,
    // The rig's fewest sweeps for velocities and for positions.
    sweeps: vec2u,
    // The body's pose in its bone's frame.
    frame_position: vec3f,
    flags: u32,
    frame_rotation: vec4f,
    // The body's pose in model space at rest.
    rest_position: vec3f,
    // The lane of the nearest body above this one in the skeleton, or NONE.
    bone_parent: u32,
    rest_rotation: vec4f,
    // Where each clip lists the bones from below that body's down to this one's, and how many they are.
    bones: vec2u,
    // Divides its inverse mass, and its gravity, while a control joint holds it fast.
    hold_mass_scale: f32,
    damage_multiplier: f32,
    dead: DeadRig,
    // What the dead rig's masses are multiplied by to weigh the same.
    dead_weight: f32,
    // TRUNK, HEAD or the like, and the first lane of its limb.
    segment: u32,
    limb: u32,
    // The strength at which its joint's motor bears its load with a turn of one radian.
    tone: f32,
    // The height of its rig's hips, over that of the rig.
    leg_share: f32,
    rolling_damping: f32,
    // Its rig's row in `clips`, if that can be an agent: see `sim/agents/walker`.
    walker: u32,
    // A bit for each body of the rig that this one never touches.
    @align(16) excluded: array<u32, 8>,
    joint: JointTemplate,
    control: JointTemplate,
}

fn template_of(info: u32) -> u32 {
    return info & TEMPLATE_MASK;
}

// The number of contacts that share the body's mass.
fn split_of(info: u32) -> f32 {
    let code = (info >> SPLIT_SHIFT) & SPLIT_MASK;
    return f32(code + (max(code, EXACT_SPLIT) - EXACT_SPLIT) * (SPLIT_STRIDE - 1u));
}

fn with_split(info: u32, split: u32) -> u32 {
    let code = min(split, EXACT_SPLIT) + (max(split, EXACT_SPLIT) - EXACT_SPLIT + SPLIT_STRIDE - 1u) / SPLIT_STRIDE;
    return (info & ~(SPLIT_MASK << SPLIT_SHIFT)) | (min(code, SPLIT_MASK) << SPLIT_SHIFT);
}

fn with_bits(bits: u32, which: u32, on: bool) -> u32 {
    return select(bits & ~which, bits | which, on);
}

// NOT_FINITE, LEFT_WORLD or 0.
fn fault_of(info: u32) -> u32 {
    return select(0u, info & NOT_FINITE, has(info, FAULTS));
}

fn with_fault(info: u32, fault: u32) -> u32 {
    return (info & ~NOT_FINITE) | fault;
}

fn to_fixed(metres: vec3f) -> vec3i {
    return vec3i(round(metres / POSITION_UNIT));
}

fn select_body(no: Body, yes: Body, condition: bool) -> Body {
    return Body(
        select(no.position, yes.position, condition),
        select(no.info, yes.info, condition),
        select(no.rotation, yes.rotation, condition),
        select(no.velocity, yes.velocity, condition),
        select(no.inverse_mass, yes.inverse_mass, condition),
        select(no.spin, yes.spin, condition),
        select(no.scale, yes.scale, condition),
    );
}

fn select_shape(no: Shape, yes: Shape, condition: bool) -> Shape {
    return Shape(
        select(no.half_length, yes.half_length, condition),
        select(no.radius, yes.radius, condition),
        select(no.inverse_across, yes.inverse_across, condition),
        select(no.inverse_extra, yes.inverse_extra, condition),
        select(no.material, yes.material, condition),
        select(no.inverse_second, yes.inverse_second, condition),
        select(no.flags, yes.flags, condition),
    );
}

fn has(bits: u32, any_of: u32) -> bool {
    return (bits & any_of) != 0u;
}

// Whether a body is controlled, and moves with an agent.
fn is_agent(info: u32) -> bool {
    return (info & (CONTROLLED | OF_AGENT)) == (CONTROLLED | OF_AGENT);
}

// Metres between two fixed-point positions: as exact far from the origin as near it.
fn offset(start: vec3i, end: vec3i) -> vec3f {
    return vec3f(end - start) * POSITION_UNIT;
}

fn height_of(body: Body) -> f32 {
    return f32(body.position.y) * POSITION_UNIT;
}
