//! Whether a character can walk from point to point.

use glam::{DVec3, Vec3};

use super::{Interior, Level};
use crate::error::{Error, Result};
use crate::geometry::CollisionFilter;

/// Ground whose normal is lower than this, about 52 degrees, is a wall.
pub(crate) const WALKABLE: f32 = 0.62;
/// The most strides that one leg of a route is tried in.
const MAX_STRIDES: f64 = 20_000.0;

impl Level {
    /// Refuses a route with a wall between two of its points. `step_height` is the tallest thing that is no wall.
    pub(crate) fn check_route(&self, points: &[DVec3], step_height: f32, has_ground: bool) -> Result<()> {
        let walk = self.walk(step_height, has_ground);
        for (index, leg) in points.windows(2).enumerate() {
            if let Some(DVec3 { x, y, z }) = walk.wall_between(leg[0], leg[1]) {
                return Err(Error::input(format!(
                    "the route goes through a wall at [{x:.2}, {y:.2}, {z:.2}], between its points {index} and {}; \
                     add points that lead round it",
                    index + 1
                )));
            }
        }
        Ok(())
    }

    /// Refuses a route whose first point is behind a wall from every one of some starts.
    pub(crate) fn check_way_to_route(
        &self,
        starts: impl Iterator<Item = DVec3>,
        first_point: DVec3,
        step_height: f32,
        has_ground: bool,
    ) -> Result<()> {
        let walk = self.walk(step_height, has_ground);
        let walls: Option<Vec<DVec3>> = starts.map(|start| walk.wall_between(start, first_point)).collect();
        match walls.as_deref() {
            Some([DVec3 { x, y, z }, ..]) => Err(Error::input(format!(
                "the route goes through a wall at [{x:.2}, {y:.2}, {z:.2}], between the crowd and its first point; \
                 add points that lead round it"
            ))),
            _ => Ok(()),
        }
    }

    fn walk(&self, step_height: f32, has_ground: bool) -> Walk<'_> {
        Walk { level: self, step_height: step_height.into(), lowest: if has_ground { 0.0 } else { f64::MIN } }
    }
}

struct Walk<'a> {
    level: &'a Level,
    step_height: f64,
    lowest: f64,
}

impl Walk<'_> {
    /// The height of what one who steps to a place would stand on.
    fn ground_at(&self, place: DVec3) -> Option<f64> {
        let hit = self.level.cast_ray(place + DVec3::Y * self.step_height, Vec3::NEG_Y, f64::INFINITY);
        hit.map(|hit| hit.point.y.max(self.lowest)).or((self.lowest == 0.0).then_some(0.0))
    }

    fn wall_between(&self, start: DVec3, end: DVec3) -> Option<DVec3> {
        let way = (end - start).with_y(0.0);
        let strides = (2.0 * way.length() / self.step_height).ceil().min(MAX_STRIDES);
        let stride = way / strides;
        // A point under terrain stands for the place above it.
        let around = Interior::of(self.level)
            .piece_at(start + DVec3::Y * self.step_height, CollisionFilter::default());
        let is_buried = around.is_some_and(|piece| self.level.pieces()[piece].is_terrain());
        let top = self.level.height_at(start.x, start.z).filter(|_| is_buried);
        let mut place = start.with_y(top.or(self.ground_at(start)).unwrap_or(start.y));
        for _ in 0..strides as usize {
            let hit =
                self.level.cast_ray(place + DVec3::Y * self.step_height, stride.as_vec3(), stride.length());
            let is_solid = |piece: usize| self.level.pieces()[piece].filter.meets(CollisionFilter::default());
            if let Some(hit) = hit.filter(|hit| hit.normal.y < WALKABLE && is_solid(hit.piece)) {
                return Some(hit.point);
            }
            place += stride;
            place.y = self.ground_at(place).unwrap_or(place.y);
        }
        None
    }
}
