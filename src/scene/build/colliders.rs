//! Turns a collider's table into colliders.

use glam::Vec3;

use crate::error::{Result, check_range};
use crate::geometry::{CollisionFilter, Pose, Shape};
use crate::rig::properties::surface;
use crate::rig::{Collider, MAX_PARTS};
use crate::scene::parse::Entry;
use crate::scene::schema::{ColliderTable, Overrides, ShapeName, TableOnly};

/// Metres: the side, length or diameter of a shape that gives none.
const DEFAULT_SIZE: f32 = 0.5;

impl ColliderTable {
    fn shape(&self) -> Result<Shape> {
        let radius = self.radius.map_or(0.5 * DEFAULT_SIZE, f32::from);
        let half_length = 0.5 * self.length.map_or(DEFAULT_SIZE, f32::from);
        let size = self.size.map_or(Vec3::splat(DEFAULT_SIZE), |size| size.0.map(f32::from).into());
        Ok(match self.shape_name() {
            ShapeName::Sphere => Shape::Sphere { radius },
            ShapeName::Capsule => Shape::Capsule { half_length, radius },
            ShapeName::Box => Shape::Box { half_extents: 0.5 * size },
            ShapeName::Cylinder => Shape::Cylinder { half_length, radius },
            ShapeName::Hull => {
                Shape::hull(&self.points.iter().map(|point| point.as_vec3()).collect::<Vec<Vec3>>())?
            }
        })
    }

    /// The collider and its repeats. Its own keys override its owner's, which override `filter`.
    pub(super) fn colliders(
        &self,
        filter: CollisionFilter,
        owner: &Overrides,
        entry: &Entry<'_>,
    ) -> Result<Vec<Collider>> {
        entry.refuse(self.conflict())?;
        let shape = self.shape().map_err(|error| entry.key("points", error))?;
        let mut first = Collider {
            filter,
            ..Collider::new(shape, Pose::new(self.position.as_vec3(), self.rotation.as_rotation()))
        };
        owner.apply(surface(&mut first.material, &mut first.filter));
        self.properties.apply(first.properties());
        first.validate().map_err(|error| entry.whole(error))?;
        let Some(TableOnly(repeat)) = self.repeat else { return Ok(vec![first]) };
        check_range("it", repeat.count, 1..=MAX_PARTS).map_err(|error| entry.key("repeat.count", error))?;
        let step = Pose::new(repeat.position.as_vec3(), repeat.rotation.as_rotation());
        let next = |last: &Collider| {
            let pose = step * last.pose;
            Some(Collider { pose: Pose::new(pose.position, pose.rotation.normalize()), ..last.clone() })
        };
        Ok(std::iter::successors(Some(first), next).take(repeat.count).collect())
    }
}
