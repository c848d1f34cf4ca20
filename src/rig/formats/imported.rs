//! Conditions an imported rig, so that it stays still at rest and settles when it falls.

use glam::{Quat, Vec2, Vec3};

use super::warnings::Warnings;
use crate::error::Result;
use crate::geometry::Pose;
use crate::rig::{Body, Joint, Motion, Rig};

/// Kilograms, for a body that states none.
pub(super) const MIN_MASS: f32 = 1e-3;
/// A joint that is within this many radians or metres of its limits is inside them.
const ROUNDING: f32 = 1e-4;
/// A centre of mass that moves by this fraction of its body's size is reported.
const SAME_CENTRE: f32 = 0.05;

/// Moves the rest pose inside the limits, and conditions everything but the masses.
pub(super) fn finish(rig: &mut Rig, warnings: &mut Warnings) -> Result<()> {
    rig.validate()?;
    let tree_joints = rig.tree_joints();
    for (index, joint) in rig.joints.clone().iter().enumerate() {
        let [parent, child] = [joint.parent, joint.child].map(|body| rig.bodies[body].rest);
        let is_outside = joint.angular_error(parent, child).max(joint.linear_error(parent, child)) > ROUNDING;
        if is_outside && tree_joints[joint.child] == Some(index) {
            let inside = parent
                * joint.parent_frame
                * nearest_inside(joint, parent, child)
                * joint.child_frame.inverse();
            for body in 0..rig.bodies.len() {
                let parent_of = |&body: &usize| Some(rig.joints[tree_joints[body]?].parent);
                if std::iter::successors(Some(body), parent_of).any(|above| above == joint.child) {
                    rig.bodies[body].rest = inside * child.inverse() * rig.bodies[body].rest;
                }
            }
            warnings.add(
                "the rest pose is outside these joints' limits, and is moved inside",
                &rig.bodies[joint.child].bone,
            );
        }
    }
    rig.validate()?;
    rig.remove_drag();
    rig.stabilize();
    rig.exclude_overlaps();
    rig.validate()
}

/// The nearest pose inside the limits, as the child's frame in the parent's.
fn nearest_inside(joint: &Joint, parent: Pose, child: Pose) -> Pose {
    let (settings, angles) = (&joint.settings, joint.angles(parent, child));
    let half = settings.twist.half_range();
    let twist = settings.twist_centre + (angles.twist - settings.twist_centre).clamp(-half, half);
    let reach = Vec2::from(settings.swing.map(Motion::half_range));
    let swing = angles.swing.clamp(-reach, reach);
    let swing = if settings.has_cone() { swing / (swing / reach).length().max(1.0) } else { swing };
    let room = Vec3::from(settings.linear.map(Motion::half_range));
    let rotation = Quat::from_scaled_axis(Vec3::new(0.0, swing.x, swing.y)) * Quat::from_rotation_x(twist);
    Pose::new(joint.relative(parent, child).position.clamp(-room, room), rotation)
}

/// The colliders decide the shape of the inertia tensor, so only its magnitude can match the file's. `centre` is the
/// stated centre of mass, in model space.
pub(super) fn match_inertia(
    body: &mut Body,
    centre: Option<Vec3>,
    largest_moment: Option<f32>,
    warnings: &mut Warnings,
) {
    let [low, high] = body.bounds_at(body.rest);
    let own = (body.rest * body.mass_frame()).position;
    if centre.is_some_and(|centre| centre.distance(own) > SAME_CENTRE * low.distance(high) + ROUNDING) {
        warnings.add("the centre of mass is that of the colliders, not the file's", &body.bone);
    }
    if let Some(moment) = largest_moment.filter(|&moment| moment > 0.0) {
        body.inertia_scale = (moment / body.inertia().max_element()).clamp(0.1, 1e3);
    }
}

impl Rig {
    /// For each body, the joint to its parent in a spanning tree. The other joints close loops.
    pub(crate) fn tree_joints(&self) -> Vec<Option<usize>> {
        let mut tree_joints: Vec<Option<usize>> = vec![None; self.bodies.len()];
        for (index, joint) in self.joints.iter().enumerate() {
            let parent_of = |&body: &usize| Some(self.joints[tree_joints[body]?].parent);
            let is_loop =
                std::iter::successors(Some(joint.parent), parent_of).any(|above| above == joint.child);
            if !is_loop {
                tree_joints[joint.child].get_or_insert(index);
            }
        }
        tree_joints
    }
}
