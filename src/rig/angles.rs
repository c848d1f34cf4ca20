//! A joint's angles and limit errors, as `shaders/sim/joint_geometry.wgsl` computes them.

use glam::{BVec2, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::{Joint, JointSettings, Motion};
use crate::geometry::Pose;

const FLAT_CONE: f32 = 8.0;
const FLAT_CONE_WIDTH: f32 = 0.1;
const FLAT_CONE_END: f32 = 0.1;

/// A rotation as a twist about X followed by a swing, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointAngles {
    pub(crate) twist: f32,
    /// The Y and Z of the swing's rotation vector.
    pub(crate) swing: Vec2,
}

impl JointAngles {
    /// The twist is within half a turn of `twist_centre`.
    pub(crate) fn of(rotation: Quat, twist_centre: f32) -> Self {
        let centred = rotation * Quat::from_rotation_x(-twist_centre);
        let centred = if centred.w < 0.0 { -centred } else { centred };
        let twist = 2.0 * centred.x.atan2(centred.w);
        let swing = (centred * Quat::from_rotation_x(-twist)).to_scaled_axis().yz();
        Self { twist: twist_centre + twist, swing }
    }
}

impl JointSettings {
    /// By how many radians the twist and the swing are outside their limits.
    pub(crate) fn limit_errors(&self, angles: JointAngles) -> [f32; 2] {
        let twist = ((angles.twist - self.twist_centre).abs() - self.twist.half_range()).max(0.0);
        let reach = Vec2::from(self.swing.map(Motion::half_range));
        let is_narrow = reach
            .cmplt(reach.yx().min((reach.yx() / FLAT_CONE).max(Vec2::splat(FLAT_CONE_WIDTH))))
            & BVec2::splat(self.has_cone());
        if !self.has_cone() || is_narrow.any() {
            let taper = (1.0 - (angles.swing / reach).yx().powf(2.0)).max(Vec2::splat(FLAT_CONE_END.powi(2)));
            let reach = Vec2::select(is_narrow, reach * taper.powf(0.5), reach);
            return [twist, (angles.swing.abs() - reach).max(Vec2::ZERO).length()];
        }
        // The distance along the ellipse's normal, at the point where the swing's direction crosses it.
        let outside = angles.swing * (1.0 - (angles.swing / reach).length().max(1.0).recip());
        [twist, outside.dot((angles.swing / (reach * reach)).normalize_or_zero())]
    }
}

impl Joint {
    /// The child's frame in the parent's, when their bones have these poses.
    pub(crate) fn relative(&self, parent: Pose, child: Pose) -> Pose {
        (parent * self.parent_frame).inverse() * child * self.child_frame
    }

    pub(crate) fn angles(&self, parent: Pose, child: Pose) -> JointAngles {
        JointAngles::of(self.relative(parent, child).rotation, self.settings.twist_centre)
    }

    /// The largest violation of an angular limit, in radians.
    pub(crate) fn angular_error(&self, parent: Pose, child: Pose) -> f32 {
        let [twist, swing] = self.settings.limit_errors(self.angles(parent, child));
        twist.max(swing)
    }

    /// The violation of the linear limits, in metres.
    pub(crate) fn linear_error(&self, parent: Pose, child: Pose) -> f32 {
        let reach = Vec3::from(self.settings.linear.map(Motion::half_range));
        (self.relative(parent, child).position.abs() - reach).max(Vec3::ZERO).length()
    }
}
