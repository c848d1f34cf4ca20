use crate::geometry::Pose;

/// What a joint allows along or about one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Motion {
    /// No movement.
    #[default]
    Locked,
    /// Up to this far either way, in radians or metres.
    Limited(f32),
    /// Any movement.
    Free,
}

/// Holds a frame on the child body to a frame on the parent.
///
/// The child frame's rotation in the parent frame is split into a twist about X, and a swing that
/// turns X away about Y and Z. A hinge is a joint whose swing is locked, so it turns about X.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The index of the parent body.
    pub parent: usize,
    /// The index of the child body.
    pub child: usize,
    /// The anchor and the middle of the swing, in the parent bone's frame.
    pub parent_frame: Pose,
    /// The anchor and axes in the child bone's frame.
    pub child_frame: Pose,
    /// Swing about Y and about Z. Two limits make an elliptical cone.
    pub swing: [Motion; 2],
    /// Twist about X, either way from `twist_centre`.
    pub twist: Motion,
    /// The middle of the twist range, in radians.
    pub twist_centre: f32,
    /// The torque that resists any turning, in N m.
    pub friction: f32,
}

impl Joint {
    /// A ball joint with no limits.
    pub fn ball(parent: usize, child: usize, parent_frame: Pose, child_frame: Pose) -> Self {
        Self {
            parent,
            child,
            parent_frame,
            child_frame,
            swing: [Motion::Free; 2],
            twist: Motion::Free,
            twist_centre: 0.0,
            friction: 0.0,
        }
    }

    /// A hinge about X with no limits.
    pub fn hinge(parent: usize, child: usize, parent_frame: Pose, child_frame: Pose) -> Self {
        Self { swing: [Motion::Locked; 2], ..Self::ball(parent, child, parent_frame, child_frame) }
    }

    /// Limits the swing to a cone with these half angles about Y and Z, in radians.
    #[must_use]
    pub fn with_swing(self, about_y: f32, about_z: f32) -> Self {
        Self { swing: [Motion::Limited(about_y), Motion::Limited(about_z)], ..self }
    }

    /// Limits the twist, which is a hinge's angle, to a range in radians.
    #[must_use]
    pub fn with_twist(self, min: f32, max: f32) -> Self {
        Self { twist: Motion::Limited(0.5 * (max - min)), twist_centre: 0.5 * (min + max), ..self }
    }
}
