//! How well a rig's colliders match a character's skin.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;

use super::FitOptions;
use crate::character::anatomy::BodySkin;
use crate::character::anatomy::skin::Sample;
use crate::character::{Character, checked_rest};
use crate::error::Result;
use crate::geometry::{Pose, Shape};
use crate::rig::Rig;

/// How far apart skin and collider may be, as a fraction of the character's longest extent.
const TOLERANCE: f32 = 0.05;
/// The skin is pooled in cubes whose side is this fraction of the tolerance.
const CELL: f32 = 0.25;
/// The points tried on each collider.
const SURFACE_POINTS: usize = 1024;

/// How well colliders match a skin in the rest pose. "Near" is within 5% of the character's longest extent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitScore {
    /// The fraction of the skin's vertices that are inside a collider or near one.
    pub coverage: f32,
    /// The fraction of the colliders' outer surface that is outside the skin and not near it.
    pub excess: f32,
    /// Of the skin, in metres.
    pub height: f32,
}

impl Rig {
    /// Of the character's skin at rest, without what it carries; or else of the colliders.
    pub(crate) fn height(&self, character: &Character) -> Result<f32> {
        let BodySkin { vertices, .. } = BodySkin::of(character, &checked_rest(character)?, None)?;
        let [low, high] = if vertices.is_empty() {
            self.bounds()
        } else {
            crate::character::markers::bounds(vertices.into_iter())
        };
        Ok(high.y - low.y)
    }

    /// Compares the colliders with the meshes that `options` choose. Returns `None` if those have no surface.
    pub fn fit_score(&self, character: &Character, options: &FitOptions) -> Result<Option<FitScore>> {
        let BodySkin { samples, vertices } =
            BodySkin::of(character, &checked_rest(character)?, options.meshes.as_deref())?;
        if samples.is_empty() {
            return Ok(None);
        }
        let vertices = vertices.iter().copied();
        let extent =
            vertices.clone().fold(Vec3::MIN, Vec3::max) - vertices.clone().fold(Vec3::MAX, Vec3::min);
        let near = TOLERANCE * extent.max_element();
        let solids = self.bodies.iter().flat_map(|body| {
            body.colliders.iter().map(|collider| Solid::new(&collider.shape, body.rest * collider.pose))
        });
        let solids: Vec<Solid<'_>> = solids.collect();
        let covered =
            vertices.clone().filter(|&vertex| solids.iter().any(|solid| solid.is_within(near, vertex)));
        let coverage = covered.count() as f32 / vertices.count() as f32;
        let excess = excess(&solids, &pool(&samples, CELL * near), near);
        Ok(Some(FitScore { coverage, excess, height: extent.y }))
    }
}

/// A centre and an area times a normal for each cube that holds skin.
fn pool(samples: &[Sample], side: f32) -> Vec<(Vec3, Vec3)> {
    let mut cells: BTreeMap<[i32; 3], (Vec3, f32, Vec3)> = BTreeMap::new();
    for sample in samples {
        let cell = cells.entry((sample.position / side).floor().as_ivec3().to_array()).or_default();
        *cell = (
            cell.0 + sample.position * sample.area,
            cell.1 + sample.area,
            cell.2 + sample.normal * sample.area,
        );
    }
    cells.into_values().map(|(moment, area, facing)| (moment / area, facing)).collect()
}

fn excess(solids: &[Solid<'_>], skin: &[(Vec3, Vec3)], near: f32) -> f32 {
    // The winding number tells inside from outside even where a mesh has holes (Jacobson et al. 2013).
    let is_inside = |point: Vec3| {
        let solid_angle =
            |&(centre, facing): &(Vec3, Vec3)| facing.dot(centre - point) / centre.distance(point).powi(3);
        skin.iter().map(solid_angle).sum::<f32>().abs() > TAU
    };
    let (mut outer, mut outside) = (0.0, 0.0);
    for (index, solid) in solids.iter().enumerate() {
        for (point, area) in solid.shape.surface_points(SURFACE_POINTS) {
            let point = solid.pose.transform_point(point);
            if solids.iter().enumerate().all(|(at, other)| at == index || !other.is_within(0.0, point)) {
                outer += area;
                if skin.iter().all(|cell| cell.0.distance_squared(point) > near * near) && !is_inside(point) {
                    outside += area;
                }
            }
        }
    }
    if outer > 0.0 { outside / outer } else { 0.0 }
}

/// A collider in model space.
struct Solid<'a> {
    shape: &'a Shape,
    pose: Pose,
    bounds: [Vec3; 2],
}

impl<'a> Solid<'a> {
    fn new(shape: &'a Shape, pose: Pose) -> Self {
        Self { shape, pose, bounds: shape.bounds(pose) }
    }

    fn is_within(&self, distance: f32, point: Vec3) -> bool {
        point.distance(point.clamp(self.bounds[0], self.bounds[1])) <= distance
            && self.shape.distance(self.pose.inverse().transform_point(point)) <= distance
    }
}
