// The settings of a joint or a control joint. `rig::JointSettings` explains them.

struct Response {
    stiffness: f32,
    damping: f32,
    restitution: f32,
    bounce_threshold: f32,
    active_ratio: f32,
    is_soft: u32,
}

// For each axis of a frame.
struct DriveTemplate {
    stiffness: vec3f,
    damping: vec3f,
    max_force: vec3f,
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
    // Joints of one colour share no body. NONE where the lane has no such joint.
    colour: u32,
    // The next ends in the lists of the parent and of the child: see `Template.first_end`.
    next_end: vec2u,
    friction: f32,
    flags: u32,
    // The twist and the two swings in the rest pose.
    rest_angles: vec3f,
    damping: f32,
    resistance: f32,
    // That of the other joint that its tendon spans, or NONE.
    tendon_lane: u32,
    tendon_ratio: f32,
    tendon_stiffness: f32,
    tendon_reach: vec3f,
    // That of the joint that its stride is measured against, or NONE.
    twin_lane: u32,
    linear_range: vec3f,
    // Of the whole limb beyond the joint, as is its inertia about the child frame's axes.
    limb_mass: f32,
    limb_inertia: vec3f,
    motor_max_torque: f32,
    // On the inverse mass and inertia of the parent, then of the child.
    mass_scales: vec4f,
    // Linear and angular.
    tolerance: vec2f,
    // The inverses of the force and the torque that break it.
    inverse_break_loads: vec2f,
    target_position: vec3f,
    motor_stiffness: f32,
    target_velocity: vec3f,
    motor_damping: f32,
    target_rotation: vec4f,
    target_spin: vec3f,
    linear_drive: DriveTemplate,
    angular_drive: DriveTemplate,
    linear_response: Response,
    swing_response: Response,
    twist_response: Response,
    stride: f32,
    stride_stiffness: f32,
}
