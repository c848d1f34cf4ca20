use glam::{Quat, Vec3};

use crate::geometry::{CollisionFilter, Material, Pose, Shape};

/// In kg/m³: water's, and near enough a person's.
pub(super) const DEFAULT_DENSITY: f32 = 1000.0;

/// A shape fixed to a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// The solid.
    pub shape: Shape,
    /// Where the shape lies in its bone's frame.
    pub pose: Pose,
    /// How its surface grips and bounces.
    pub material: Material,
    /// In kg/m³. A body's mass is shared among its colliders by density times volume.
    pub density: f32,
    /// What it collides with.
    pub filter: CollisionFilter,
}

impl Collider {
    /// With the world's friction and the density of water, and colliding with everything.
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            pose,
            material: Material::default(),
            density: DEFAULT_DENSITY,
            filter: CollisionFilter::default(),
        }
    }

    /// A capsule whose caps are centred on `a` and `b`, in its bone's frame.
    pub fn capsule(a: Vec3, b: Vec3, radius: f32) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::X, (b - a).normalize_or(Vec3::X)).normalize();
        Self::new(
            Shape::Capsule { half_length: 0.5 * a.distance(b), radius },
            Pose::new(a.midpoint(b), rotation),
        )
    }
}
