use super::{Collider, ControlJoint};
use crate::geometry::Pose;

pub(super) const DEFAULT_SLEEP_THRESHOLD: f32 = 0.05;

/// A rigid body that moves one bone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The bone's name, unique in the rig.
    pub bone: String,
    /// The bone's pose in model space at rest, with any scale taken out.
    pub rest: Pose,
    /// Any number of shapes, which also give its centre of mass and inertia.
    pub colliders: Vec<Collider>,
    /// What shots and queries hit in their place, if any body of the rig has some. They have no mass.
    pub hit_colliders: Vec<Collider>,
    /// What a host's cloth solver is given in their place, likewise.
    pub cloth_colliders: Vec<Collider>,
    /// Kilograms.
    pub mass: f32,
    /// Gives the body infinite mass: it keeps the velocity that it has, and nothing can move it.
    pub pinned: bool,
    /// Multiplies the inertia that the shape gives. More steadies a light body under a heavy load.
    pub inertia_scale: f32,
    /// Raises every moment of inertia to at least this fraction (0 to 1) of the largest, which keeps thin limbs in their twist limits.
    pub inertia_floor: f32,
    /// The rate at which its velocity decays.
    pub linear_damping: f32,
    /// The rate at which its spin decays.
    pub angular_damping: f32,
    /// The same, but only while it touches the ground or the level. Flesh does not roll freely.
    pub rolling_damping: f32,
    /// The speed in m/s, of any point of the body, under which it lets its ragdoll fall asleep.
    pub sleep_threshold: f32,
    /// The fewest sweeps over the rig's joints that project errors out, in each substep.
    pub min_position_iterations: u32,
    /// The fewest sweeps over the rig's joints that solve velocities, in each substep.
    pub min_velocity_iterations: u32,
    /// Multiplies the damage that shots, blasts and impacts do to it.
    pub damage_multiplier: f32,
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
            hit_colliders: Vec::new(),
            cloth_colliders: Vec::new(),
            mass,
            pinned: false,
            inertia_scale: 1.0,
            inertia_floor: 0.0,
            linear_damping: 0.05,
            angular_damping: 0.05,
            rolling_damping: 0.0,
            sleep_threshold: DEFAULT_SLEEP_THRESHOLD,
            min_position_iterations: 1,
            min_velocity_iterations: 1,
            damage_multiplier: 1.0,
            simulate: true,
            control: None,
        }
    }
}
