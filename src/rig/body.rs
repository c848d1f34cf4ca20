use glam::{Quat, Vec3};

use super::ControlJoint;
use crate::geometry::{Pose, Shape};

/// A shape fixed to a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The solid.
    pub shape: Shape,
    /// Where the shape lies in its bone's frame.
    pub pose: Pose,
}

impl Collider {
    /// A capsule whose caps are centred on `a` and `b`, in its bone's frame.
    pub fn capsule(a: Vec3, b: Vec3, radius: f32) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::X, (b - a).normalize_or(Vec3::X)).normalize();
        Self {
            shape: Shape::Capsule { half_length: 0.5 * a.distance(b), radius },
            pose: Pose::new(a.midpoint(b), rotation),
        }
    }
}

/// A rigid body that moves one bone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The bone's name, unique in the rig.
    pub bone: String,
    /// The bone's pose in model space at rest, with any scale taken out.
    pub rest: Pose,
    /// The body's shape, which also gives its centre of mass and inertia. The solver takes exactly one.
    pub colliders: Vec<Collider>,
    /// Kilograms.
    pub mass: f32,
    /// Gives the body infinite mass: it keeps the velocity that it has, and nothing can move it.
    pub pinned: bool,
    /// Multiplies the inertia that the shape gives. More steadies a light body under a heavy load.
    pub inertia_scale: f32,
    /// Raises every moment of inertia to at least this share (0 to 1) of the largest, which keeps thin limbs in their twist limits.
    pub inertia_floor: f32,
    /// The share of its velocity that the body loses per second.
    pub linear_damping: f32,
    /// The share of its spin that the body loses per second.
    pub angular_damping: f32,
    /// The speed in m/s, of any point of the body, under which it lets its ragdoll fall asleep.
    pub sleep_threshold: f32,
    /// The fewest sweeps over the rig's joints that project errors out, in each substep.
    pub min_position_iterations: u32,
    /// The fewest sweeps over the rig's joints that solve velocities, in each substep.
    pub min_velocity_iterations: u32,
    /// Off, the body follows its bone, weighs on nothing and collides with nothing.
    pub simulate: bool,
    /// Ties the body to its animated bone or to the world.
    pub control: Option<ControlJoint>,
}

impl Body {
    /// A free body with light damping.
    pub fn new(bone: impl Into<String>, rest: Pose, collider: Collider, mass: f32) -> Self {
        Self {
            bone: bone.into(),
            rest,
            colliders: vec![collider],
            mass,
            pinned: false,
            inertia_scale: 1.0,
            inertia_floor: 0.0,
            linear_damping: 0.05,
            angular_damping: 0.05,
            sleep_threshold: 0.05,
            min_position_iterations: 1,
            min_velocity_iterations: 1,
            simulate: true,
            control: None,
        }
    }

    /// The centre of mass and the principal axes of inertia, in the bone's frame.
    pub fn mass_frame(&self) -> Pose {
        self.colliders.first().map_or(Pose::IDENTITY, |collider| collider.pose)
    }

    /// The moments of inertia about the axes of [`Body::mass_frame`], in kg m².
    pub fn inertia(&self) -> Vec3 {
        let unit = self.colliders.first().map_or(Vec3::ZERO, |collider| collider.shape.unit_inertia());
        unit.max(Vec3::splat(self.inertia_floor * unit.max_element())) * self.mass * self.inertia_scale
    }

    /// Half the length of the capsule's segment, and its radius.
    pub(crate) fn capsule_size(&self) -> (f32, f32) {
        self.colliders.first().and_then(|collider| collider.shape.as_capsule()).unwrap_or_default()
    }

    /// The ends of the capsule's segment and its radius, when the bone has this pose.
    pub(crate) fn capsule_at(&self, bone: Pose) -> ([Vec3; 2], f32) {
        let (half_length, radius) = self.capsule_size();
        let frame = bone * self.mass_frame();
        ([-half_length, half_length].map(|x| frame.transform_point(Vec3::X * x)), radius)
    }
}
