//! Rays against a level on the CPU, for placing things.

use glam::{DVec3, Vec3};

use super::Level;
use super::bvh::{LEAF, Node};
use super::triangles::{Triangle, UNIT};

/// A share of a triangle by which it is widened, so that no ray slips between two.
const SEAM: f64 = 1e-9;

/// Where a ray meets a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelHit {
    /// Metres along the ray.
    pub distance: f64,
    /// In the scene.
    pub point: DVec3,
    /// Of the triangle, on the side that the ray came from.
    pub normal: Vec3,
    /// An index into [`Level::pieces`].
    pub piece: usize,
}

impl Level {
    /// The first triangle, of any piece and from either side, within `reach` metres along a ray.
    pub fn cast_ray(&self, start: DVec3, direction: Vec3, reach: f64) -> Option<LevelHit> {
        let (direction, mut nearest) = (direction.as_dvec3().try_normalize()?, None);
        self.walk_ray(start, direction, reach, |triangle, distance| nearest.insert((triangle, distance)).1);
        nearest.map(|(triangle, distance)| LevelHit {
            distance,
            point: start + direction * distance,
            normal: (triangle.normal() * -triangle.normal().dot(direction).signum()).as_vec3(),
            piece: triangle.piece.into(),
        })
    }

    /// Visits the triangles on a ray, in no order, with their distances. Each visit returns how far to look on.
    pub(super) fn walk_ray<'a>(
        &'a self,
        start: DVec3,
        direction: DVec3,
        mut reach: f64,
        mut visit: impl FnMut(&'a Triangle, f64) -> f64,
    ) {
        let level = &self.0;
        let from = start - level.origin;
        let cell = UNIT * f64::from(1 << level.bvh.shift);
        let (in_grid, slowness) = (from - level.bvh.grid_origin.as_dvec3() * UNIT, direction.recip());
        let is_crossed = |node: &Node, reach: f64| {
            // Half a cell to spare keeps a ray along a side from giving 0 × infinity.
            let [a, b] = [node.low.as_dvec3() - 0.5, node.high.as_dvec3() + 1.5]
                .map(|side| (side * cell - in_grid) * slowness);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach)
        };
        let mut next = 0;
        while let Some(node) = level.bvh.nodes.get(next) {
            let (is_hit, is_leaf) = (is_crossed(node, reach), node.word & LEAF != 0);
            next = if is_hit || is_leaf { next + 1 } else { node.word as usize };
            if is_hit && is_leaf {
                let triangle = &level.triangles[(node.word & !LEAF) as usize];
                if let Some(distance) =
                    distance_to(triangle.points(), from, direction).filter(|&to| to <= reach)
                {
                    reach = visit(triangle, distance);
                }
            }
        }
    }

    /// The height of the highest surface at a place, or `None` beside the level. For a floor under a roof, use
    /// [`Level::cast_ray`].
    pub fn height_at(&self, x: f64, z: f64) -> Option<f64> {
        let above = DVec3::new(x, self.bounds()[1].y + 1.0, z);
        self.cast_ray(above, Vec3::NEG_Y, f64::INFINITY).map(|hit| hit.point.y)
    }
}

/// Möller and Trumbore's test. A ray in the triangle's plane gives NaN or infinity, which fails it.
pub(super) fn distance_to([a, b, c]: [DVec3; 3], from: DVec3, direction: DVec3) -> Option<f64> {
    let (p, q) = (direction.cross(c - a), (from - a).cross(b - a));
    let [u, v, distance] =
        [(from - a).dot(p), direction.dot(q), (c - a).dot(q)].map(|top| top / (b - a).dot(p));
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && distance >= 0.0).then_some(distance)
}
