//! What a query finds.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use crate::geometry::Shape;
use crate::sim::definition::RagdollId;

/// One body of one ragdoll.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct BodyRef {
    /// Whose it is.
    pub ragdoll: RagdollId,
    /// Its index in the rig.
    pub body: usize,
    /// The name of its bone.
    pub bone: Arc<str>,
}

/// What was hit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A body of a ragdoll.
    Body(BodyRef),
    /// The level's piece of this index.
    Level(usize),
    /// The ground plane.
    Ground,
}

/// Where a query met something.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met.
    pub target: Target,
    /// On the target's surface, in the scene. A ray that starts inside a collider has its own origin here.
    pub point: DVec3,
    /// Out of the target.
    pub normal: Vec3,
    /// The metres that a ray or a sweep went, which is 0 if it started inside. For an overlap, minus the depth.
    pub distance: f32,
}

impl Hit {
    /// The body that was hit, unless it was the level or the ground.
    pub fn body(&self) -> Option<&BodyRef> {
        match &self.target {
            Target::Body(body) => Some(body),
            _ => None,
        }
    }
}

/// A collider of the cloth set, as it lies in the scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClothShape {
    /// The body that carries it.
    pub owner: BodyRef,
    /// At its ragdoll's scale.
    pub shape: Shape,
    /// Of the shape's origin.
    pub position: DVec3,
    /// Of the shape.
    pub rotation: Quat,
}
