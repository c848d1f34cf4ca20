//! What can be asked of a world.

use glam::{DVec3, Quat, Vec3};

use super::ids::RagdollId;
use crate::error::{Error, Result, check_range};
use crate::geometry::{Pose, Shape};

/// Metres. The largest that a collider may have.
const LARGEST_RADIUS: f32 = 20.0;

/// One of a rig's sets of colliders. A rig that has none in a set uses its simulation set instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColliderSet {
    /// [`Body::colliders`](crate::rig::Body::colliders).
    Simulation,
    /// [`Body::hit_colliders`](crate::rig::Body::hit_colliders).
    #[default]
    Hit,
    /// [`Body::cloth_colliders`](crate::rig::Body::cloth_colliders).
    Cloth,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Cast { direction: Vec3, range: f32, radius: f32 },
    Overlap { shape: Shape, rotation: Quat },
}

/// A ray, a sweep or an overlap, for [`World::query`](crate::World::query).
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub(crate) origin: DVec3,
    pub(crate) form: Form,
    /// The colliders that it meets. By default the hit set.
    pub set: ColliderSet,
    /// A bit for each [layer](crate::geometry::CollisionFilter) that it meets. By default all.
    pub layers: u32,
    /// A ragdoll that it passes through, such as the one that it starts in.
    pub ignore: Option<RagdollId>,
}

impl Query {
    /// Finds the first thing within `range` metres along a line. No range reaches farther than 2 km.
    pub fn ray(origin: DVec3, direction: Vec3, range: f32) -> Self {
        Self::sweep(origin, direction, range, 0.0)
    }

    /// Finds the first thing that a sphere touches as its centre moves along a ray.
    pub fn sweep(origin: DVec3, direction: Vec3, range: f32, radius: f32) -> Self {
        Self::new(origin, Form::Cast { direction, range, radius })
    }

    /// Finds everything that a sphere, a capsule, a box or a cylinder overlaps.
    pub fn overlap(shape: Shape, position: DVec3, rotation: Quat) -> Self {
        Self::new(position, Form::Overlap { shape, rotation })
    }

    fn new(origin: DVec3, form: Form) -> Self {
        Self { origin, form, set: ColliderSet::default(), layers: u32::MAX, ignore: None }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if !self.origin.is_finite() {
            return Err(Error::input("its origin is not finite"));
        }
        match self.form {
            Form::Cast { direction, .. } if direction.as_dvec3().try_normalize().is_none() => {
                Err(Error::input("its direction is zero or not finite"))
            }
            Form::Cast { range, radius, .. } => {
                check_range("range", range.clamp(f32::MIN, f32::MAX), 0.0..=f32::MAX)?;
                check_range("radius", radius, 0.0..=LARGEST_RADIUS)
            }
            Form::Overlap { shape: Shape::Hull(_), .. } => {
                Err(Error::input("an overlap takes a sphere, a capsule, a box or a cylinder, and not a hull"))
            }
            Form::Overlap { rotation, .. } if !Pose::new(Vec3::ZERO, rotation).is_valid() => {
                Err(Error::input("its rotation is not a unit quaternion"))
            }
            Form::Overlap { ref shape, .. } => shape.validate(),
        }
    }
}
