//! The shape that is fitted first, and that every other is made from.

use glam::Vec3;

use crate::geometry::segment_distance;

/// A capsule in model space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    /// A capsule that spans a bone and reaches a little past both joints, so that a bent joint shows no notch.
    pub fn along_bone(origin: Vec3, span: Vec3, radius: f32) -> Self {
        let inset = 0.6 * (0.5 * span).clamp_length_max(radius);
        Self { ends: [origin + inset, origin + span - inset], radius }
    }

    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) + 2.0 * self.radius
    }

    pub fn centre(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// How far a point is outside the surface; negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let (axis, offset) = (self.ends[1] - self.ends[0], point - self.ends[0]);
        let along = (offset.dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        offset.distance(axis * along) - self.radius
    }

    /// The clearance between two capsules; negative if they overlap.
    pub fn gap(&self, other: &Self) -> f32 {
        segment_distance(self.ends, other.ends) - self.radius - other.radius
    }
}
