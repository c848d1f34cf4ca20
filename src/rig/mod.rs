//! Rigs: the bodies, colliders and joints of a ragdoll, as plain data.
//!
//! A rig is a template; the ragdolls of a world are its instances. Its numbers are in model space, in the rest pose.

mod accessories;
mod angles;
mod body;
mod collider;
mod condition;
#[cfg(feature = "window")]
pub(crate) mod edit;
mod fit;
mod formats;
mod joint;
mod joint_settings;
mod limbs;
mod mass;
mod pairs;
mod preset;
mod problems;
pub(crate) mod properties;
mod reference;
mod sampler;
mod segments;
mod symmetry;
mod validate;

pub use accessories::Accessories;
pub(crate) use angles::JointAngles;
pub use body::Body;
pub use collider::Collider;
pub use fit::{ColliderKind, FitOptions, FitScore};
#[cfg(feature = "cli")]
pub(crate) use formats::CHARACTER_EXTENSIONS;
#[cfg(feature = "cli")]
pub(crate) use formats::is_rig_file;
pub(crate) use formats::{ALREADY_IN_METRES, MANNEQUIN, RiggedCharacter};
pub use formats::{RigFile, RigTexts};
pub use joint::{ControlJoint, ControlTarget, Joint, OnActivation, Tendon};
pub use joint_settings::{
    AngularDrive, Drive, JointSettings, LimitResponse, Motion, Spring, SpringKind, SwingShape, Tolerance,
};
pub(crate) use limbs::Limb;
pub use preset::{DEFAULT_PRESET, Preset};
pub(crate) use problems::length;
pub use problems::{Problem, ProblemKind, Severity};
pub(crate) use sampler::PoseSampler;
pub(crate) use segments::{Segment, Segments};

/// The most bodies in one rig, and the most joints: a ragdoll is solved inside one workgroup.
pub const MAX_PARTS: usize = 256;

/// The physical make-up of a character.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rig {
    /// The first body is the root, whose place is the ragdoll's.
    pub bodies: Vec<Body>,
    /// Joints between any two bodies, so loops are allowed.
    pub joints: Vec<Joint>,
    /// Pairs of bodies that never collide, besides the jointed ones.
    pub exclusions: Vec<[usize; 2]>,
    /// Named sets of overrides.
    pub presets: Vec<Preset>,
    /// Whether a scene gives it [accessories](Self::add_accessories) by default. A fitted rig gets them.
    pub takes_accessories: bool,
}

impl Rig {
    /// A rig with no exclusions.
    pub fn new(bodies: Vec<Body>, joints: Vec<Joint>) -> Self {
        Self { bodies, joints, ..Self::default() }
    }

    /// The index of the body on the bone of this name. The error lists the names that exist.
    pub fn body_index(&self, bone: &str) -> crate::Result<usize> {
        crate::error::find_by_name(
            "bone with a body",
            bone,
            self.bodies.iter().map(|body| body.bone.as_str()),
        )
    }

    /// The body and all beyond it: its joints' children, their children, and so on.
    pub fn chain(&self, body: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = vec![body];
        let mut next: usize = 0;
        while let Some(&parent) = chain.get(next) {
            for joint in self.joints.iter().filter(|joint| joint.parent == parent) {
                if !chain.contains(&joint.child) {
                    chain.push(joint.child);
                }
            }
            next += 1;
        }
        chain
    }

    pub(crate) fn body_on(&self, bone: &str) -> Option<usize> {
        self.bodies.iter().position(|body| body.bone == bone)
    }

    /// The first joint that has this body as its child.
    pub(crate) fn joint_above(&self, body: usize) -> Option<usize> {
        self.joints.iter().position(|joint| joint.child == body)
    }

    /// The index of the joint that comes after one along its limb.
    pub(crate) fn joint_after(&self, joint: &Joint) -> Option<usize> {
        self.joints.iter().position(|next| next.parent == joint.child)
    }

    /// The sum of the bodies' masses, in kilograms.
    pub fn mass(&self) -> f32 {
        self.bodies.iter().map(|body| body.mass).sum()
    }

    /// The pose in model space of each body's bone, at rest.
    pub fn rest_pose(&self) -> Vec<crate::geometry::Pose> {
        self.bodies.iter().map(|body| body.rest).collect()
    }

    /// The lowest and highest corner of the box around the colliders in the rest pose.
    pub fn bounds(&self) -> [glam::Vec3; 2] {
        self.bounds_in(self.bodies.iter().map(|body| body.rest))
    }

    /// The same when the bodies' bones have these poses.
    pub(crate) fn bounds_in(&self, pose: impl IntoIterator<Item = crate::geometry::Pose>) -> [glam::Vec3; 2] {
        let empty = [glam::Vec3::INFINITY, glam::Vec3::NEG_INFINITY];
        self.bodies.iter().zip(pose).fold(empty, |[low, high], (body, bone)| {
            let [least, most] = body.bounds_at(bone);
            [low.min(least), high.max(most)]
        })
    }
}
