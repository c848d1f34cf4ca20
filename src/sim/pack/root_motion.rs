//! A clip's root motion as a steady arc, as `shaders/sim/animate/root_motion.wgsl` has it.
//!
//! That much is handed to the ragdoll's owner, so that a loop goes on from where it got to, the way that it then faced.

use glam::{Quat, Vec3};

use crate::geometry::Pose;

/// A root that ends within this many radians of the heading that it began with has not turned.
const LEAST_TURN: f32 = 0.005;
/// One that ends tilted by more has fallen or got up, and its heading means nothing.
const MOST_TILT: f32 = 0.5;

/// The velocity in X and Z, and the rate of turn in Y, that take a root from one pose to the other.
pub(super) fn drift_between(start: Pose, end: Pose, seconds: f32) -> Vec3 {
    let turn = end.rotation * start.rotation.inverse();
    let heading = 2.0 * (turn.y * turn.w.signum()).atan2(turn.w.abs());
    let has_turned = heading.abs() > LEAST_TURN && (turn * Vec3::Y).y > MOST_TILT.cos();
    let heading = if has_turned { heading } else { 0.0 };
    let chord = (end.position - Quat::from_rotation_y(heading) * start.position).with_y(0.0);
    (Quat::from_rotation_y(-0.5 * heading) * chord / chord_share(heading)).with_y(heading) / seconds
}

pub(super) fn root_motion(drift: Vec3, seconds: f32) -> Pose {
    let heading = drift.y * seconds;
    let chord = Quat::from_rotation_y(0.5 * heading) * drift.with_y(0.0) * seconds * chord_share(heading);
    Pose::new(chord, Quat::from_rotation_y(heading))
}

/// An arc's chord over its length.
fn chord_share(angle: f32) -> f32 {
    if angle == 0.0 { 1.0 } else { (0.5 * angle).sin() / (0.5 * angle) }
}
