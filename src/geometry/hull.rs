use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use super::MassProperties;
use super::quickhull::quickhull;
use super::shape::HALF_SIZE_M;
use crate::error::{Error, Result, check_range};

/// A hull that is thinner than this share of its length is flat, as far as f32 can tell.
const FLAT: f32 = 1e-4;
/// A simplified hull has at least as many corners as a box.
const FEWEST_CORNERS: usize = 8;

/// A convex polyhedron. Clones share its data.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull(Arc<Polyhedron>);

#[derive(Debug, PartialEq)]
struct Polyhedron {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// At density 1.
    solid: MassProperties,
}

impl Hull {
    /// A hull with more corners than this is simplified to one that lies just inside it.
    pub const MAX_VERTICES: usize = 256;

    /// The convex hull of some points. Points that all lie in a plane are refused, as is a hull that is under
    /// 0.2 mm thick or over 40 m long.
    pub fn new(points: &[Vec3]) -> Result<Self> {
        Self::with_at_most(points, Self::MAX_VERTICES)
    }

    /// A hull with few corners that no point is more than `error` metres outside, as far as
    /// [`Hull::MAX_VERTICES`] allows.
    pub fn approximating(points: &[Vec3], error: f32) -> Result<Self> {
        let whole = Self::new(points)?;
        let counts = std::iter::successors(Some(FEWEST_CORNERS), |count| Some(count + count / 4));
        let mut simpler = counts
            .take_while(|&count| count < whole.vertices().len())
            .filter_map(|count| Self::with_at_most(whole.vertices(), count).ok());
        // The whole hull's corners stand for the points, unless it is simplified itself.
        let outermost = if whole.vertices().len() < Self::MAX_VERTICES { &[][..] } else { points };
        let found = simpler.find(|hull| {
            whole.vertices().iter().chain(outermost).all(|&point| hull.distance(point) <= error)
        });
        Ok(found.unwrap_or(whole))
    }

    fn with_at_most(points: &[Vec3], corners: usize) -> Result<Self> {
        if let Some(index) = points.iter().position(|point| !point.is_finite()) {
            return Err(Error::input(format!("point {index} of the hull is not finite")));
        }
        if points.len() < 4 {
            return Err(Error::input(format!("a hull needs at least 4 points, and has {}", points.len())));
        }
        let (vertices, triangles) = quickhull(points, widest_tetrahedron(points)?, corners);
        let hull = Self::from_mesh(vertices, triangles);
        check_range("half the hull's thickness", hull.inner_radius(), HALF_SIZE_M).map(|()| hull)
    }

    /// A hull as a file stored it. Wrapping its points again might join them in another way, so that is done
    /// only if the triangles are not their hull.
    pub(crate) fn with_triangles(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let wrapped = Self::new(points)?;
        let is_whole = points.len() <= Self::MAX_VERTICES
            && triangles.len() == 2 * points.len() - 4
            && triangles.iter().flatten().all(|&corner| (corner as usize) < points.len());
        if !is_whole {
            return Ok(wrapped);
        }
        let edges: HashSet<[u32; 2]> =
            triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let is_closed =
            edges.len() == 3 * triangles.len() && edges.iter().all(|&[a, b]| edges.contains(&[b, a]));
        let stored = Self::from_mesh(points.to_vec(), triangles.to_vec());
        let is_convex = (stored.solid().mass / wrapped.solid().mass - 1.0).abs() < FLAT;
        Ok(if is_closed && is_convex { stored } else { wrapped })
    }

    fn from_mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self(Arc::new(Polyhedron {
            solid: MassProperties::of_mesh(&vertices, &triangles),
            vertices,
            triangles,
        }))
    }

    /// Its corners.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Its surface, anticlockwise as seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    pub(super) fn solid(&self) -> &MassProperties {
        &self.0.solid
    }

    pub(super) fn scaled(&self, factor: f32) -> Self {
        Self::from_mesh(
            self.vertices().iter().map(|&vertex| vertex * factor).collect(),
            self.triangles().to_vec(),
        )
    }

    /// The outward normal of each triangle that has an area.
    pub(crate) fn normals(&self) -> impl Iterator<Item = Vec3> {
        self.triangles().iter().filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.vertices()[corner as usize].as_dvec3());
            (b - a).cross(c - a).try_normalize().map(|normal| normal.as_vec3())
        })
    }

    /// From the centre of mass to the nearest face.
    pub(crate) fn inner_radius(&self) -> f32 {
        let height =
            |normal: Vec3| normal.dot(farthest_along(self.vertices(), normal) - self.solid().frame.position);
        self.normals().map(height).reduce(f32::min).unwrap_or(0.0)
    }
}

pub(crate) fn farthest_along(points: &[Vec3], direction: Vec3) -> Vec3 {
    points[farthest_by(points, |point| point.dot(direction))]
}

/// The index of the point that measures most.
pub(crate) fn farthest_by(points: &[Vec3], measure: impl Fn(Vec3) -> f32) -> usize {
    let measures = points.iter().map(|&point| measure(point)).enumerate();
    measures.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// Four points that span the rest. It refuses points that are too close, too far apart or too flat for that.
fn widest_tetrahedron(points: &[Vec3]) -> Result<[usize; 4]> {
    let a = farthest_by(points, |point| point.distance(points[0]));
    let start = points[a];
    let b = farthest_by(points, |point| point.distance(start));
    let length = start.distance(points[b]);
    check_range("the hull's length", length, 2.0 * HALF_SIZE_M.start()..=2.0 * HALF_SIZE_M.end())?;
    let along = (points[b] - start) / length;
    let c = farthest_by(points, |point| along.cross(point - start).length());
    let normal = along.cross(points[c] - start).normalize_or_zero();
    let height = |point: Vec3| (point - start).dot(normal).abs();
    let d = farthest_by(points, height);
    if height(points[d]) < FLAT * length {
        return Err(Error::input("the hull is flat: its points lie in one plane"));
    }
    Ok([a, b, c, d])
}
