use glam::Vec3;

use super::joint_settings::{Drive, JointSettings, Motion, SpringKind};
use crate::geometry::Pose;

/// What becomes of a joint when its child starts to be simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OnActivation {
    /// Nothing changes.
    #[default]
    Keep,
    /// It locks in its current pose.
    Stiff,
    /// It breaks off.
    Broken,
}

/// A tendon that spans a joint and the next one along its limb, as the hamstrings span the hip and the knee. It turns
/// only the first, which has more range the more the next is bent. The next is the first joint whose parent is this child.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tendon {
    /// The twist and the two swings, in radians from the rest pose, at which it is taut while the next joint is at rest.
    pub reach: Vec3,
    /// The reach that it gains for each radian that the next joint turns from rest.
    pub ratio: f32,
    /// In N m for each radian beyond its reach, at the rig's own size and weight.
    pub stiffness: f32,
    /// How far the joint and its twin can turn apart, the way of their reaches, before they resist that, in radians. Its
    /// twin is the first other joint with the same parent and a tendon.
    pub stride: f32,
    /// In N m for the square of the radians beyond that.
    pub stride_stiffness: f32,
}

impl Tendon {
    /// A tendon that has no stride.
    pub const fn new(reach: Vec3, ratio: f32, stiffness: f32) -> Self {
        Self { reach, ratio, stiffness, stride: 0.0, stride_stiffness: 0.0 }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.stiffness + self.stride_stiffness > 0.0 && self.reach != Vec3::ZERO
    }
}

/// Holds a frame on the child body to a frame on the parent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What the editor and messages call it. It may be empty.
    pub name: String,
    /// The index of the parent body.
    pub parent: usize,
    /// The index of the child body.
    pub child: usize,
    /// The anchor and the middle of the swing, in the parent bone's frame.
    pub parent_frame: Pose,
    /// The anchor and axes in the child bone's frame.
    pub child_frame: Pose,
    /// Its limits and drives.
    pub settings: JointSettings,
    /// Makes its range depend on the next joint. By default it has no stiffness.
    pub tendon: Tendon,
    /// It breaks when its ragdoll dies, as a grip does.
    pub breaks_at_death: bool,
    /// Whether the two bodies collide. They always do once the joint has broken, unless the rig excludes them.
    pub collide: bool,
    /// For this joint alone, multiplies the inverse mass of the parent and of the child: 0 is infinite.
    pub mass_scale: [f32; 2],
    /// The same for their inertias.
    pub inertia_scale: [f32; 2],
    /// The parent moves the child and is never moved by it.
    pub parent_dominates: bool,
    /// What becomes of it when its child starts to be simulated.
    pub on_activation: OnActivation,
    /// Pulls toward the animated pose while the child is powered. With no maximum torque of its own, it
    /// has what accelerates the limb at 400 rad/s².
    pub motor: Drive,
    /// What the motor's numbers mean.
    pub motor_springs: SpringKind,
}

impl Joint {
    /// A ball joint with no limits.
    pub fn ball(parent: usize, child: usize, parent_frame: Pose, child_frame: Pose) -> Self {
        Self {
            name: String::new(),
            parent,
            child,
            parent_frame,
            child_frame,
            settings: JointSettings::default(),
            tendon: Tendon::default(),
            breaks_at_death: false,
            collide: false,
            mass_scale: [1.0; 2],
            inertia_scale: [1.0; 2],
            parent_dominates: false,
            on_activation: OnActivation::Keep,
            motor: Drive::new(1600.0, 1.0),
            motor_springs: SpringKind::Acceleration,
        }
    }

    /// A hinge about X with no limits.
    pub fn hinge(parent: usize, child: usize, parent_frame: Pose, child_frame: Pose) -> Self {
        let mut joint = Self::ball(parent, child, parent_frame, child_frame);
        joint.settings.swing = [Motion::Locked; 2];
        joint
    }

    /// Keeps its passive torques in proportion to a change of mass.
    pub(crate) fn scale_passive_torques(&mut self, by: f32) {
        let JointSettings { friction, damping, resistance, .. } = &mut self.settings;
        let Tendon { stiffness, stride_stiffness, .. } = &mut self.tendon;
        [friction, damping, resistance, stiffness, stride_stiffness]
            .into_iter()
            .for_each(|torque| *torque *= by);
    }

    /// Limits the swing to a cone with these half angles about Y and Z, in radians.
    #[must_use]
    pub fn with_swing(mut self, about_y: f32, about_z: f32) -> Self {
        self.settings.swing = [Motion::Limited(about_y), Motion::Limited(about_z)];
        self
    }

    /// Limits the twist, which is a hinge's angle, to a range in radians.
    #[must_use]
    pub fn with_twist(mut self, min: f32, max: f32) -> Self {
        self.settings.set_twist(min, max);
        self
    }
}

/// What a control joint ties its body to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ControlTarget {
    /// Its animated bone. It acts while the body is powered, and its drives have the ragdoll's strength.
    Bone,
    /// The place in the world where the body was when it spawned, or when a preset gave it the joint.
    World,
}

/// A joint whose child is a body and whose parent is outside the ragdoll.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControlJoint {
    /// Its parent.
    pub target: ControlTarget,
    /// The anchor and axes in the bone's frame, on the body and on the target alike.
    pub frame: Pose,
    /// Its limits and drives.
    pub settings: JointSettings,
}

impl ControlJoint {
    /// A ball joint at the bone's origin.
    pub fn new(target: ControlTarget) -> Self {
        Self { target, frame: Pose::IDENTITY, settings: JointSettings::default() }
    }
}
