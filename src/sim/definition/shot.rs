//! Shots, which are cast on the GPU at the start of the step that they are due in.

use glam::{DVec3, Vec3};

use super::ids::RagdollId;
use super::query::Query;
use crate::error::{Result, check_range};

/// A bullet that takes no time to arrive. It stops at the first hit collider, piece of the level or ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Seconds from the world's start. It is fired at the start of the nearest step.
    pub at: f32,
    /// In the scene.
    pub origin: DVec3,
    /// Of any length.
    pub direction: Vec3,
    /// Metres. By default as far as a query reaches.
    pub range: f32,
    /// Metres. By default 0, which is a ray.
    pub radius: f32,
    /// What it gives the body that it hits, along its direction, in N s.
    pub impulse: f32,
    /// What it does to the ragdoll that it hits.
    pub damage: f32,
    /// A ragdoll that it passes through.
    pub shooter: Option<RagdollId>,
}

impl Shot {
    /// A ray with no impulse and no damage.
    pub fn new(at: f32, origin: DVec3, direction: Vec3) -> Self {
        Self {
            at,
            origin,
            direction,
            range: f32::INFINITY,
            radius: 0.0,
            impulse: 0.0,
            damage: 0.0,
            shooter: None,
        }
    }

    pub(crate) fn query(&self) -> Query {
        let mut query = Query::sweep(self.origin, self.direction, self.range, self.radius);
        query.ignore = self.shooter;
        query
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_range("at", self.at, 0.0..=f32::MAX)?;
        check_range("impulse", self.impulse, 0.0..=f32::MAX)?;
        check_range("damage", self.damage, 0.0..=f32::MAX)?;
        self.query().validate()
    }
}
