//! Turns joints and control joints into their templates.

use bytemuck::Zeroable;
use glam::{Mat3, Quat, Vec3};

use crate::geometry::Pose;
use crate::rig::{
    AngularDrive, ControlTarget, Drive, Joint, JointSettings, LimitResponse, Motion, OnActivation, Rig,
    SpringKind,
};
use crate::sim::layout::{
    self, DriveTemplate, JointTemplate, NONE, Response, UNBOUNDED_FORCE, UNLIMITED, bits,
};

/// What a lane has in place of a joint.
pub(crate) fn no_joint() -> JointTemplate {
    JointTemplate {
        parent_frame: Quat::IDENTITY,
        child_frame: Quat::IDENTITY,
        target_rotation: Quat::IDENTITY,
        colour: NONE,
        next_end: [NONE; 2],
        tendon_lane: NONE,
        twin_lane: NONE,
        mass_scales: [1.0; 4],
        ..JointTemplate::zeroed()
    }
}

/// All but its colour, its place in the lists of ends and its tendon's lanes.
pub(crate) fn joint_template(rig: &Rig, joint: &Joint) -> JointTemplate {
    let [parent, child] = [joint.parent, joint.child].map(|body| &rig.bodies[body]);
    let frames = [
        parent.mass_frame().inverse() * joint.parent_frame,
        child.mass_frame().inverse() * joint.child_frame,
    ];
    let common = common_template(
        &joint.settings,
        frames,
        limb_about(rig, &rig.chain(joint.child), child.rest * joint.child_frame),
    );
    // A body that is not simulated is carried by its parent and carries its children.
    let dominates = joint.parent_dominates || !parent.simulate || !child.simulate;
    let parents_share = if dominates { 0.0 } else { 1.0 };
    let is_pair =
        |[a, b]: [usize; 2]| [a, b] == [joint.parent, joint.child] || [b, a] == [joint.parent, joint.child];
    let flags = [
        (layout::MOTOR_ACCELERATES, joint.motor_springs == SpringKind::Acceleration),
        (layout::RELEASES, !rig.exclusions.iter().copied().any(is_pair)),
        (layout::SETS_STIFF, joint.on_activation == OnActivation::Stiff),
        (layout::BREAKS_OFF, joint.on_activation == OnActivation::Broken),
        (layout::FOLLOWS, !child.simulate),
        (layout::BREAKS_AT_DEATH, joint.breaks_at_death),
    ];
    let rest = joint.angles(parent.rest, child.rest);
    let tendon = joint.tendon;
    JointTemplate {
        parent: joint.parent as u32,
        child: joint.child as u32,
        flags: common.flags | bits(flags),
        mass_scales: [
            parents_share * joint.mass_scale[0],
            parents_share * joint.inertia_scale[0],
            joint.mass_scale[1],
            joint.inertia_scale[1],
        ],
        rest_angles: Vec3::new(rest.twist - joint.settings.twist_centre, rest.swing.x, rest.swing.y),
        tendon_reach: tendon.reach,
        stride: tendon.stride,
        stride_stiffness: tendon.stride_stiffness,
        tendon_ratio: tendon.ratio,
        tendon_stiffness: tendon.stiffness,
        motor_stiffness: joint.motor.spring.stiffness,
        motor_damping: joint.motor.spring.damping,
        motor_max_torque: joint.motor.max_force.unwrap_or(-1.0),
        ..common
    }
}

pub(crate) fn control_template(rig: &Rig, index: usize) -> JointTemplate {
    let body = &rig.bodies[index];
    let Some(control) = &body.control else {
        return no_joint();
    };
    // It carries its body, and all beyond that no other control joint does.
    let mut carried = rig.chain(index);
    for other in
        rig.chain(index).into_iter().filter(|&other| other != index && rig.bodies[other].control.is_some())
    {
        let theirs = rig.chain(other);
        carried.retain(|body| *body == index || !theirs.contains(body));
    }
    let frame = body.mass_frame().inverse() * control.frame;
    let common =
        common_template(&control.settings, [frame; 2], limb_about(rig, &carried, body.rest * control.frame));
    JointTemplate {
        colour: 0,
        flags: common.flags | bits([(layout::TO_BONE, control.target == ControlTarget::Bone)]),
        ..common
    }
}

/// The mass of some bodies at rest, and their inertia about the axes of a frame in model space.
fn limb_about(rig: &Rig, bodies: &[usize], frame: Pose) -> (f32, Vec3) {
    bodies.iter().map(|&body| &rig.bodies[body]).fold((0.0, Vec3::ZERO), |(mass, inertia), body| {
        let placed = frame.inverse() * body.rest * body.mass_frame();
        let axes = Mat3::from_quat(placed.rotation);
        let own =
            Mat3::from_cols(axes.x_axis * axes.x_axis, axes.y_axis * axes.y_axis, axes.z_axis * axes.z_axis)
                * body.inertia();
        let orbit = (placed.position.length_squared() - placed.position * placed.position) * body.mass;
        (mass + body.mass, inertia + own + orbit)
    })
}

fn common_template(
    settings: &JointSettings,
    [on_parent, on_child]: [Pose; 2],
    (limb_mass, limb_inertia): (f32, Vec3),
) -> JointTemplate {
    let centring = Quat::from_rotation_x(-settings.twist_centre);
    let tolerance =
        settings.projection.map_or([UNLIMITED; 2], |tolerance| [tolerance.linear, tolerance.angular]);
    let [linear_response, swing_response, twist_response] = settings.responses().map(response);
    JointTemplate {
        parent_anchor: on_parent.position,
        child_anchor: on_child.position,
        parent_frame: on_parent.rotation,
        child_frame: on_child.rotation * centring,
        angular_range: Vec3::from([settings.twist, settings.swing[0], settings.swing[1]].map(half_range)),
        linear_range: Vec3::from(settings.linear.map(half_range)),
        friction: settings.friction,
        damping: settings.damping,
        resistance: settings.resistance,
        rest_angles: Vec3::X * -settings.twist_centre,
        flags: bits([
            (layout::CONE, settings.has_cone()),
            (layout::ACCELERATION, settings.springs == SpringKind::Acceleration),
            (layout::SLERP, matches!(settings.angular_drive, AngularDrive::Slerp(_))),
            (layout::UNPROJECTED, settings.projection.is_none()),
        ]),
        limb_mass,
        limb_inertia,
        tolerance: tolerance.map(|error| error.min(UNLIMITED)),
        inverse_break_loads: [settings.break_force, settings.break_torque]
            .map(|load| load.map_or(0.0, f32::recip)),
        target_position: settings.target.position,
        target_rotation: settings.target.rotation * centring,
        target_velocity: settings.target_velocity,
        target_spin: settings.target_spin,
        linear_drive: drive_template(settings.linear_drives),
        angular_drive: drive_template(settings.angular_drive.per_axis()),
        linear_response,
        swing_response,
        twist_response,
        ..no_joint()
    }
}

fn half_range(motion: Motion) -> f32 {
    match motion {
        Motion::Locked => 0.0,
        Motion::Limited(half) => half,
        Motion::Free => UNLIMITED,
    }
}

fn response(limit: LimitResponse) -> Response {
    let spring = limit.soft.unwrap_or_default();
    Response {
        stiffness: spring.stiffness,
        damping: spring.damping,
        restitution: limit.restitution,
        bounce_threshold: limit.bounce_threshold,
        active_ratio: limit.active_ratio,
        is_soft: limit.soft.is_some().into(),
    }
}

fn drive_template(drives: [Drive; 3]) -> DriveTemplate {
    DriveTemplate {
        stiffness: drives.map(|drive| drive.spring.stiffness).into(),
        damping: drives.map(|drive| drive.spring.damping).into(),
        max_force: drives.map(|drive| drive.max_force.unwrap_or(UNBOUNDED_FORCE)).into(),
        ..DriveTemplate::zeroed()
    }
}
