//! Which points are inside a level's solids, or under its terrain. A mesh has two sides, and so no inside.

use glam::DVec3;

use super::piece::Backing;
use super::ray::distance_to;
use super::triangles::Triangle;
use super::{Level, LevelPiece};
use crate::geometry::CollisionFilter;

pub(crate) struct Interior<'a> {
    level: &'a Level,
    /// The Y axes of its terrains, each once.
    ups: Vec<DVec3>,
}

impl<'a> Interior<'a> {
    pub(crate) fn of(level: &'a Level) -> Self {
        let mut ups: Vec<DVec3> = Vec::new();
        for up in level.pieces().iter().filter(|piece| piece.is_terrain()).map(LevelPiece::up) {
            if !ups.contains(&up) {
                ups.push(up);
            }
        }
        Self { level, ups }
    }

    /// The index of a piece that holds the point, and that collides with this filter.
    pub(crate) fn piece_at(&self, point: DVec3, filter: CollisionFilter) -> Option<usize> {
        let pieces = self.level.pieces();
        let meets = |triangle: &Triangle| pieces[usize::from(triangle.piece)].filter.meets(filter);
        // What has a ceiling of its own between it and the terrain is in a cellar.
        let terrain_above = |&up: &DVec3| {
            let mut nearest = None;
            self.level.walk_ray(point, up, f64::INFINITY, |triangle, distance| {
                if meets(triangle) {
                    nearest = Some((usize::from(triangle.piece), distance));
                }
                nearest.map_or(f64::INFINITY, |(_, distance)| distance)
            });
            nearest
                .map(|(piece, _)| piece)
                .filter(|&piece| pieces[piece].is_terrain() && pieces[piece].up() == up)
        };
        // Of two faces that coincide the level keeps one, so a solid is looked for both ways and then asked itself.
        let solid_toward = |direction: DVec3| {
            let mut found = None;
            self.level.walk_ray(point, direction, f64::INFINITY, |triangle, _| {
                let piece = usize::from(triangle.piece);
                let is_exit = triangle.backing == Backing::Solid && triangle.normal().dot(direction) > 0.0;
                if found.is_none() && is_exit && meets(triangle) && pieces[piece].encloses(point) {
                    found = Some(piece);
                }
                found.map_or(f64::INFINITY, |_| 0.0)
            });
            found
        };
        self.ups
            .iter()
            .find_map(terrain_above)
            .or_else(|| [DVec3::Y, DVec3::NEG_Y].into_iter().find_map(solid_toward))
    }
}

impl LevelPiece {
    pub(crate) fn is_terrain(&self) -> bool {
        self.backing == Backing::Earth
    }

    fn up(&self) -> DVec3 {
        self.transform().matrix3.y_axis.normalize()
    }

    /// For a closed solid: whether the nearest face above the point, in its own frame, is seen from behind.
    fn encloses(&self, point: DVec3) -> bool {
        let point = self.transform().inverse().transform_point3(point);
        let hits = self.triangles().iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| self.vertices()[corner as usize].as_dvec3());
            Some((distance_to([a, b, c], point, DVec3::Y)?, (b - a).cross(c - a).y > 0.0))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).is_some_and(|(_, is_behind)| is_behind)
    }
}
