//! Limits and springs about a bone's X, Y and Z, as a joint's twist and swing.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use super::Authored;
use super::extras::PerAxis;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::rig::{AngularDrive, Body, Drive, Joint, Motion, SpringKind};

impl Authored<'_> {
    /// `bone` is the child's transform in model space, and `span` its direction there.
    pub(in crate::rig::fit) fn shape_joint(
        &self,
        joint: &mut Joint,
        bodies: &[Body],
        bone: Affine3A,
        span: Vec3,
    ) -> Result<()> {
        let (parent, child) = (bodies[joint.parent].rest, bodies[joint.child].rest);
        if let Some(ranges) = self.extras.ranges() {
            if let Some(axis) = ranges.iter().position(|range| range.is_some_and(|[min, max]| min > max)) {
                let cause = format!("its minimum about {} is above its maximum", ["X", "Y", "Z"][axis]);
                return Err(Error::input(cause).at(format!("limits of `{}`", bodies[joint.child].bone)));
            }
            let zero = self.parent_frame.map_or(child, |frame| Pose::from_affine(bone * frame));
            let zero = parent.inverse() * Pose::new(child.position, zero.rotation);
            set_limits(joint, ranges, zero, child.rotation.conjugate() * span);
        }
        if [self.extras.tension, self.extras.damping] != [[None; 3]; 2] {
            self.set_spring(joint);
            joint.settings.target = joint.relative(parent, child);
        }
        Ok(())
    }

    fn set_spring(&self, joint: &mut Joint) {
        let twist_axis = (joint.child_frame.rotation * Vec3::X).abs().max_position();
        let drive = |axes: &[usize]| {
            let strongest =
                |values: PerAxis| axes.iter().filter_map(|&axis| values[axis]).fold(0.0, f32::max);
            Drive::new(strongest(self.extras.tension), strongest(self.extras.damping))
        };
        let (twist, swing) = (drive(&[twist_axis]), drive(&[(twist_axis + 1) % 3, (twist_axis + 2) % 3]));
        joint.settings.angular_drive = if twist == swing {
            AngularDrive::Slerp(twist)
        } else {
            AngularDrive::SwingTwist { swing, twist }
        };
        joint.settings.springs =
            if self.extras.physical { SpringKind::Force } else { SpringKind::Acceleration };
    }
}

/// `zero` is the child bone's pose in the parent's when all angles are 0, and `along` its direction in its own frame.
fn set_limits(joint: &mut Joint, ranges: [Option<[f32; 2]>; 3], zero: Pose, along: Vec3) {
    let motions: [Motion; 3] = ranges.map(|range| match range {
        Some([min, max]) if min == max => Motion::Locked,
        Some([min, max]) if max - min < 360.0 => Motion::Limited((0.5 * (max - min)).to_radians().min(PI)),
        _ => Motion::Free,
    });
    let mut middles =
        Vec3::from(ranges.map(|range| range.map_or(0.0, |[min, max]| min.midpoint(max).to_radians())));
    let moving: Vec<usize> = (0..3).filter(|&axis| motions[axis] != Motion::Locked).collect();
    // A hinge turns about its twist axis, and any other joint twists about the bone's length.
    let twist = if let [only] = moving[..] { only } else { along.abs().max_position() };
    let [y, z] = [(twist + 1) % 3, (twist + 2) % 3];
    joint.settings.twist_centre = std::mem::take(&mut middles[twist]);
    (joint.settings.twist, joint.settings.swing) = (motions[twist], [motions[y], motions[z]]);
    joint.child_frame = Pose::from_axes(Vec3::ZERO, Vec3::AXES[twist], Vec3::AXES[y]);
    joint.parent_frame = zero * Pose::new(Vec3::ZERO, Quat::from_scaled_axis(middles)) * joint.child_frame;
}
