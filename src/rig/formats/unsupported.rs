//! Warns of the settings of a rig that an export format cannot hold.

use crate::character::listed;
use crate::geometry::{CollisionFilter, Pose};
use crate::rig::{Body, Joint, JointSettings, LimitResponse, Rig};

/// The settings that some formats hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feature {
    JointFriction,
    JointDamping,
    Restitution,
    JointedCollision,
    SoftLimits,
    Drives,
}

/// What it is called, which formats hold it, and whether a part has it.
type Setting<'a, T> = (&'static str, Option<Feature>, &'a dyn Fn(&T) -> bool);

pub(super) fn unsupported_settings(rig: &Rig, format: &str, held: &[Feature]) -> Vec<String> {
    let plain = Body::of_colliders("", Pose::IDENTITY, Vec::new());
    let effort =
        |body: &Body| (body.sleep_threshold, body.min_position_iterations, body.min_velocity_iterations);
    let of_bodies: [Setting<Body>; 8] = [
        ("damping", None, &|body| body.linear_damping + body.angular_damping + body.rolling_damping > 0.0),
        ("sleep thresholds and iteration counts", None, &|body| effort(body) != effort(&plain)),
        ("damage multipliers", None, &|body| body.damage_multiplier != 1.0),
        ("hit and cloth colliders", None, &|body| body.hit_colliders.len() + body.cloth_colliders.len() > 0),
        ("control joints", None, &|body| body.control.is_some()),
        ("bodies that are not simulated", None, &|body| !body.simulate),
        ("collision layers", None, &|body| {
            body.colliders.iter().any(|own| own.filter != CollisionFilter::default())
        }),
        ("restitution", Some(Feature::Restitution), &|body| {
            body.colliders.iter().any(|collider| collider.material.restitution > 0.0)
        }),
    ];
    let ball = Joint::ball(0, 0, Pose::IDENTITY, Pose::IDENTITY);
    let is_tuned = |limit: &LimitResponse| LimitResponse { soft: None, ..*limit } != LimitResponse::default();
    let scales = |joint: &Joint| (joint.mass_scale, joint.inertia_scale, joint.parent_dominates);
    let of_joints: [Setting<Joint>; 13] = [
        ("joint friction", Some(Feature::JointFriction), &|joint| joint.settings.friction > 0.0),
        ("joint damping", Some(Feature::JointDamping), &|joint| joint.settings.damping > 0.0),
        ("resistance and tendons", None, &|joint| joint.settings.resistance > 0.0 || joint.tendon.is_on()),
        ("joints that break at death", None, &|joint| joint.breaks_at_death),
        ("jointed bodies that collide", Some(Feature::JointedCollision), &|joint| joint.collide),
        ("soft limits", Some(Feature::SoftLimits), &|joint| {
            joint.settings.responses().iter().any(|l| l.soft.is_some())
        }),
        ("drives", Some(Feature::Drives), &|joint| has_drive(&joint.settings)),
        ("limits that bounce or ease in", None, &|joint| joint.settings.responses().iter().any(is_tuned)),
        ("break forces", None, &|joint| joint.settings.break_force.or(joint.settings.break_torque).is_some()),
        ("projection settings", None, &|joint| joint.settings.projection != ball.settings.projection),
        ("mass and inertia scales of joints", None, &|joint| scales(joint) != scales(&ball)),
        ("what joints do on activation", None, &|joint| joint.on_activation != ball.on_activation),
        ("motors", None, &|joint| (joint.motor, joint.motor_springs) != (ball.motor, ball.motor_springs)),
    ];
    let is_lost = |feature: Option<Feature>| feature.is_none_or(|feature| !held.contains(&feature));
    let mut lost: Vec<(&str, Vec<&String>)> =
        vec![("presets", rig.presets.iter().map(|preset| &preset.name).collect())];
    for (what, _, has) in of_bodies.into_iter().filter(|setting| is_lost(setting.1)) {
        lost.push((what, rig.bodies.iter().filter(|body| has(body)).map(|body| &body.bone).collect()));
    }
    for (what, _, has) in of_joints.into_iter().filter(|setting| is_lost(setting.1)) {
        let joints = rig.joints.iter().filter(|joint| has(joint));
        lost.push((what, joints.map(|joint| &rig.bodies[joint.child].bone).collect()));
    }
    lost.retain(|(_, names)| !names.is_empty());
    lost.into_iter().map(|(what, names)| format!("{format} cannot hold {what}: {}", listed(&names))).collect()
}

fn has_drive(settings: &JointSettings) -> bool {
    settings.linear_drives.iter().chain(&settings.angular_drive.per_axis()).any(|drive| drive.is_on())
}
