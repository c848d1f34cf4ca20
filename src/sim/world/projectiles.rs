//! The spheres that a user fires in a window. A snapshot from there has them too.

use super::WorldBuilder;
use crate::error::Result;
use crate::geometry::{CollisionFilter, Pose, Shape};
use crate::rig::{Body, Collider, Rig};
use crate::sim::definition::{RagdollId, Spawn};

/// They are a world's last ragdolls.
pub(crate) const PROJECTILES: usize = 8;
/// A sphere's radius over a ragdoll's size, and its mass over a ragdoll's.
const SIZE_SHARE: f32 = 0.06;
const MASS_SHARE: f32 = 0.12;

/// A typical ragdoll of a world.
#[derive(Clone, Copy)]
pub(crate) struct Bulk {
    /// In metres.
    pub(crate) size: f32,
    pub(crate) mass: f32,
}

impl Bulk {
    pub(crate) const PERSON: Self = Self { size: 1.8, mass: 75.0 };

    pub(crate) fn of(rig: &Rig, scale: f32) -> Self {
        Self { size: rig.size() * scale, mass: rig.mass() * scale.powi(3) }
    }
}

impl WorldBuilder {
    /// Allows every command, and adds spheres that wait in the middle of the scene. The events so far leave them alone.
    pub(crate) fn allow_pokes(&mut self, Bulk { size, mass }: Bulk) -> Result<()> {
        let mut ball =
            Collider::new(Shape::Sphere { radius: (SIZE_SHARE * size).clamp(1e-3, 5.0) }, Pose::IDENTITY);
        ball.filter = CollisionFilter::preset("projectile")?;
        let mut sphere = Body::new("sphere", Pose::IDENTITY, ball, (MASS_SHARE * mass).clamp(1e-3, 1e6));
        sphere.angular_damping = 3.0;
        let others = 0..self.definition.spawns.len() as u32;
        for event in self.definition.events.iter_mut().filter(|event| event.selection.crowd.is_none()) {
            event
                .selection
                .ragdolls
                .get_or_insert_with(|| others.clone().map(|slot| RagdollId(slot, 0)).collect());
        }
        let rig = self.add_rig(Rig::new(vec![sphere], Vec::new()))?;
        let spare =
            Spawn { waiting: true, crowd: u32::MAX - 1, ..Spawn::new(rig, self.definition.origin()?) };
        self.allow_commands();
        (0..PROJECTILES).try_for_each(|_| self.spawn(spare.clone()).map(drop))
    }
}
