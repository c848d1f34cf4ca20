//! The six degrees of freedom of a joint: what each allows, and what drives it.

use glam::Vec3;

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

impl Motion {
    /// A range as a motion either way, and the centre that it is measured from.
    pub(crate) fn between(min: f32, max: f32) -> (Self, f32) {
        (Self::Limited(0.5 * (max - min)), 0.5 * (min + max))
    }

    /// The distance or angle that it allows either way.
    pub(crate) fn half_range(self) -> f32 {
        match self {
            Self::Locked => 0.0,
            Self::Limited(half) => half,
            Self::Free => f32::INFINITY,
        }
    }
}

/// What two limits on a swing allow together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SwingShape {
    /// An elliptical cone, as a shoulder has.
    #[default]
    Cone,
    /// Each its whole range, whatever the other is, as two hinges have.
    Pyramid,
}

/// What the numbers of a joint's springs mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpringKind {
    /// Stiffness is in N m/rad or N/m, and damping in N m s/rad or N s/m.
    #[default]
    Force,
    /// Stiffness is in 1/s², for the whole limb beyond the joint, and damping 1 is critical.
    /// With no stiffness, damping is a rate in 1/s.
    Acceleration,
}

/// A spring and a damper, in the units of a [`SpringKind`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// The pull for each radian or metre.
    pub stiffness: f32,
    /// The resistance to speed.
    pub damping: f32,
}

impl Spring {
    /// A spring from its parts.
    pub const fn new(stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping }
    }
}

/// A spring that pulls a joint toward a target. By default it does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// Pulls toward the target pose, and damps toward the target velocity.
    pub spring: Spring,
    /// In N or N m, whatever the kind of spring.
    pub max_force: Option<f32>,
}

impl Drive {
    /// A drive with no maximum force.
    pub const fn new(stiffness: f32, damping: f32) -> Self {
        Self { spring: Spring::new(stiffness, damping), max_force: None }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.spring != Spring::default()
    }
}

/// How a joint is turned toward its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AngularDrive {
    /// Along the shortest arc.
    Slerp(Drive),
    /// The direction of X and the twist about it, each on its own.
    SwingTwist {
        /// Points X where the target's points.
        swing: Drive,
        /// Turns about X.
        twist: Drive,
    },
}

impl AngularDrive {
    /// The drives about X, Y and Z.
    pub(crate) fn per_axis(self) -> [Drive; 3] {
        match self {
            Self::Slerp(drive) => [drive; 3],
            Self::SwingTwist { swing, twist } => [twist, swing, swing],
        }
    }
}

/// What happens at a [`Motion::Limited`] axis's limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LimitResponse {
    /// Makes the limit a spring that can be pressed past.
    pub soft: Option<Spring>,
    /// The fraction of its speed that the joint rebounds with from a hard limit, from 0 to 1.
    pub restitution: f32,
    /// The least speed that rebounds, in rad/s or m/s.
    pub bounce_threshold: f32,
    /// The fraction of the range at which the limit engages. A soft limit's spring starts there, and a hard
    /// limit starts to slow the joint so that it eases in.
    pub active_ratio: f32,
}

impl Default for LimitResponse {
    fn default() -> Self {
        Self { soft: None, restitution: 0.0, bounce_threshold: 0.5, active_ratio: 1.0 }
    }
}

/// The errors that projection leaves alone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// Metres.
    pub linear: f32,
    /// Radians.
    pub angular: f32,
}

/// The limits and drives of a joint or a control joint. By default, a ball joint with no limits.
///
/// The child frame's rotation in the parent frame is split into a twist about X, and a swing that
/// turns X away about Y and Z. A hinge is a joint whose swing is locked, so it turns about X.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointSettings {
    /// Sliding along the parent frame's X, Y and Z.
    pub linear: [Motion; 3],
    /// Swing about Y and about Z.
    pub swing: [Motion; 2],
    /// What two limits on that make.
    pub swing_shape: SwingShape,
    /// Twist about X, either way from `twist_centre`.
    pub twist: Motion,
    /// The middle of the twist range, in radians.
    pub twist_centre: f32,
    /// At the linear limits.
    pub linear_limit: LimitResponse,
    /// At the swing limits.
    pub swing_limit: LimitResponse,
    /// At the twist limits.
    pub twist_limit: LimitResponse,
    /// The torque that resists any turning, in N m at the rig's own size and weight.
    pub friction: f32,
    /// The same for each rad/s of turning, in N m s/rad.
    pub damping: f32,
    /// The torque with which tissue pushes it back from an angular limit, likewise. It starts half way there from the
    /// rest pose, and rises as a square.
    pub resistance: f32,
    /// The force that breaks the joint, in N, averaged over about a sixtieth of a second.
    pub break_force: Option<f32>,
    /// The torque that breaks it, in N m.
    pub break_torque: Option<f32>,
    /// With projection, errors beyond the tolerance are moved out and add no velocity.
    /// Without, they are fed to velocity, which is springier.
    pub projection: Option<Tolerance>,
    /// What the numbers of the drives and soft limits mean.
    pub springs: SpringKind,
    /// Along the parent frame's X, Y and Z.
    pub linear_drives: [Drive; 3],
    /// Gives way to the joint's motor while its child is powered.
    pub angular_drive: AngularDrive,
    /// Where the drives pull the child frame, in the parent frame.
    pub target: Pose,
    /// The velocity that they damp toward, in the parent frame.
    pub target_velocity: Vec3,
    /// The spin that they damp toward, in the parent frame.
    pub target_spin: Vec3,
}

impl Default for JointSettings {
    fn default() -> Self {
        Self {
            linear: [Motion::Locked; 3],
            swing: [Motion::Free; 2],
            swing_shape: SwingShape::Cone,
            twist: Motion::Free,
            twist_centre: 0.0,
            linear_limit: LimitResponse::default(),
            swing_limit: LimitResponse::default(),
            twist_limit: LimitResponse::default(),
            friction: 0.0,
            damping: 0.0,
            resistance: 0.0,
            break_force: None,
            break_torque: None,
            projection: Some(Tolerance::default()),
            springs: SpringKind::Force,
            linear_drives: [Drive::default(); 3],
            angular_drive: AngularDrive::Slerp(Drive::default()),
            target: Pose::IDENTITY,
            target_velocity: Vec3::ZERO,
            target_spin: Vec3::ZERO,
        }
    }
}

impl JointSettings {
    /// Whether it allows no motion at all.
    pub(crate) fn is_weld(&self) -> bool {
        self.linear.into_iter().chain(self.swing).chain([self.twist]).all(|motion| motion.half_range() == 0.0)
    }

    /// Limits the twist, which is a hinge's angle, to a range in radians.
    pub fn set_twist(&mut self, min: f32, max: f32) {
        (self.twist, self.twist_centre) = Motion::between(min, max);
    }

    /// Whether its swing is limited by an ellipse, and not about each axis on its own.
    pub(crate) fn has_cone(&self) -> bool {
        let is_limited = |&motion: &Motion| matches!(motion, Motion::Limited(half) if half > 0.0);
        self.swing_shape == SwingShape::Cone && self.swing.iter().all(is_limited)
    }

    pub(crate) fn responses(&self) -> [LimitResponse; 3] {
        [self.linear_limit, self.swing_limit, self.twist_limit]
    }
}
