//! Finds the neighbour across each edge, so that the shaders can tell an inner edge from one that can be hit.

use std::f64::consts::PI;

use glam::DVec3;

use super::triangles::Triangle;

/// An edge with no neighbour is as exposed as one whose neighbour is folded right back.
const OPEN: i16 = i16::MAX;
/// Where more triangles than this share an edge, the rest are not considered as neighbours.
const MAX_NEIGHBOURS: usize = 8;

/// Sets each edge's fold: the angle, in units of π / 32,767, by which its flattest neighbour rises out of the
/// triangle's plane toward the normal. It does not depend on how the neighbour is wound.
pub(super) fn join(triangles: &mut [Triangle]) {
    let key = |place: u32| {
        let (triangle, edge) = (&triangles[place as usize / 3], place as usize % 3);
        let [a, b] = [edge, (edge + 1) % 3].map(|corner| triangle.corners[corner].to_array());
        (a.min(b), a.max(b))
    };
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).map(|place| (key(place), place)).collect();
    edges.sort_unstable();
    for sharing in edges.chunk_by(|a, b| a.0 == b.0) {
        let frames: Vec<[DVec3; 2]> = sharing.iter().map(|&(_, place)| frame(triangles, place)).collect();
        for (index, (&(_, place), &[outward, normal])) in sharing.iter().zip(&frames).enumerate() {
            let others = frames.iter().enumerate().filter(|&(other, _)| other != index).take(MAX_NEIGHBOURS);
            let angles = others.map(|(_, &[away, _])| f64::atan2(-away.dot(normal), -away.dot(outward)));
            let folds = angles.map(|angle| (angle / PI * f64::from(OPEN)).round() as i16);
            triangles[place as usize / 3].folds[place as usize % 3] =
                folds.min_by_key(|fold| fold.abs()).unwrap_or(OPEN);
        }
    }
}

/// The direction that leaves a triangle across one edge, and its normal.
fn frame(triangles: &[Triangle], place: u32) -> [DVec3; 2] {
    let (triangle, edge) = (&triangles[place as usize / 3], place as usize % 3);
    let (points, normal) = (triangle.points(), triangle.normal());
    [(points[(edge + 1) % 3] - points[edge]).cross(normal).normalize(), normal]
}
