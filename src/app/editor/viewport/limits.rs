//! A joint's cone and twist range, as shapes in model space.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::silhouette::arc;
use crate::app::editor::Editor;
use crate::geometry::Pose;
use crate::rig::edit::Part;
use crate::rig::{JointAngles, JointSettings, Motion};

const CONE_SIDES: u32 = 40;
/// The radius of the twist's arc over the length of the cone.
pub(super) const TWIST_SHARE: f32 = 0.75;

/// A joint or a control joint, as it is posed.
pub(super) struct PosedJoint<'a> {
    pub(super) settings: &'a JointSettings,
    pub(super) parent: Pose,
    pub(super) child: Pose,
    /// The direction in the child frame that shows the twist: along the limb if it is a hinge, and else Y.
    needle: Vec3,
}

impl Editor {
    pub(super) fn posed_joint(&self, part: Part) -> Option<PosedJoint<'_>> {
        let (rig, poses, body) = (&self.shown, &self.preview.bodies, part.body(&self.shown)?);
        let (settings, parent, frame) = match part {
            Part::Joint(joint) => {
                let joint = &rig.joints[joint];
                (&joint.settings, poses[joint.parent] * joint.parent_frame, joint.child_frame)
            }
            Part::Control(_) => rig.bodies[body]
                .control
                .as_ref()
                .map(|it| (&it.settings, poses[body] * it.frame, it.frame))?,
            _ => return None,
        };
        let limb = (frame.inverse() * rig.bodies[body].mass_frame()).position.normalize_or_zero().with_x(0.0);
        let needle = if limb.length() > 0.7 { limb.normalize() } else { Vec3::Y };
        Some(PosedJoint { settings, parent, child: poses[body] * frame, needle })
    }
}

impl PosedJoint<'_> {
    fn angles(&self) -> JointAngles {
        JointAngles::of(self.parent.rotation.conjugate() * self.child.rotation, self.settings.twist_centre)
    }

    /// Where the end of X is after a swing about Y and Z.
    pub(super) fn swung(&self, swing: Vec2, length: f32) -> Vec3 {
        self.parent
            .transform_point(Quat::from_scaled_axis(Vec3::new(0.0, swing.x, swing.y)) * Vec3::X * length)
    }

    /// The axis of the twist, and the needle's direction with no twist.
    pub(super) fn twist_axes(&self) -> (Vec3, Vec3) {
        let untwisted = self.child.rotation * Quat::from_rotation_x(-self.angles().twist);
        (untwisted * Vec3::X, untwisted * self.needle)
    }

    /// The rims of the fans that show the swing's limits: one cone, or an arc for each limited axis.
    pub(super) fn swing_rims(&self, length: f32) -> Vec<Vec<Vec3>> {
        if let [Motion::Limited(y), Motion::Limited(z)] = self.settings.swing {
            let swing = |side: u32| {
                let way = Vec2::from_angle(TAU * side as f32 / CONE_SIDES as f32);
                Vec2::new(y, z) * if self.settings.has_cone() { way } else { way / way.abs().max_element() }
            };
            return vec![(0..=CONE_SIDES).map(|side| self.swung(swing(side), length)).collect()];
        }
        let rim = |(motion, axis): (Motion, Vec3)| {
            let (Motion::Limited(half), turn) = (motion, self.parent.rotation) else { return None };
            Some(arc(self.parent.position, turn * axis, turn * Vec3::X * length, [-half, half]))
        };
        self.settings.swing.into_iter().zip([Vec3::Y, Vec3::Z]).filter_map(rim).collect()
    }

    pub(super) fn twist_rim(&self, length: f32) -> Option<Vec<Vec3>> {
        let ((axis, needle), centre) = (self.twist_axes(), self.settings.twist_centre);
        let Motion::Limited(half) = self.settings.twist else { return None };
        Some(arc(
            self.parent.position,
            axis,
            needle * TWIST_SHARE * length,
            [centre - half.min(PI), centre + half.min(PI)],
        ))
    }

    /// The ends of the lines that show where the swing and the twist are now.
    pub(super) fn pointers(&self, length: f32) -> [Option<Vec3>; 2] {
        let swings = self.settings.swing != [Motion::Locked; 2];
        [
            swings.then(|| self.child.transform_point(Vec3::X * 1.1 * length)),
            Some(self.child.transform_point(self.needle * 1.1 * TWIST_SHARE * length)),
        ]
    }
}
