//! The signed distance from the origin to a convex solid that is known by its support function.
//!
//! GJK (Gilbert, Johnson and Keerthi 1988) finds it from outside, and EPA (van den Bergen 2001) from inside. The
//! clearance between two shapes is that distance for their Minkowski difference.

use glam::{DMat3, DVec3};

/// Flat-sided solids take a few; a cylinder is only approached.
const MAX_ITERATIONS: usize = 200;
/// Of the solid's size: a few times the rounding of an f32 support point.
const TOLERANCE: f64 = 5e-7;

/// `support` gives the solid's farthest point in a direction. The solid must have a volume. Negative is inside.
pub(super) fn signed_distance(support: impl Fn(DVec3) -> DVec3) -> f64 {
    let tetrahedron = inner_tetrahedron(&support);
    let tolerance = TOLERANCE * tetrahedron.iter().map(|corner| corner.length()).fold(0.0, f64::max);
    distance(&support, tetrahedron[0], tolerance).unwrap_or_else(|| -depth(&support, tetrahedron, tolerance))
}

/// Four points of the surface that are not in a plane.
fn inner_tetrahedron(support: &impl Fn(DVec3) -> DVec3) -> [DVec3; 4] {
    let (a, b) = (support(DVec3::X), support(DVec3::NEG_X));
    let farther = |along: DVec3| {
        let [ahead, behind] = [support(along), support(-along)];
        if (ahead - a).dot(along) > (a - behind).dot(along) { ahead } else { behind }
    };
    let c = farther((b - a).normalize().any_orthonormal_vector());
    [a, b, c, farther((b - a).cross(c - a).normalize())]
}

/// GJK. There is none if the origin is inside.
fn distance(support: &impl Fn(DVec3) -> DVec3, start: DVec3, tolerance: f64) -> Option<f64> {
    let (mut nearest, mut simplex): (DVec3, Vec<DVec3>) = (start, vec![start]);
    for _ in 0..MAX_ITERATIONS {
        let length = nearest.length();
        if length <= tolerance {
            return None;
        }
        let added = support(-nearest / length);
        if length - added.dot(nearest) / length <= tolerance {
            break;
        }
        simplex.push(added);
        (nearest, simplex) = nearest_in(&simplex);
        if simplex.len() == 4 {
            return None;
        }
    }
    Some(nearest.length())
}

/// The point of a simplex that is nearest the origin, and the corners of the face that it lies in.
fn nearest_in(corners: &[DVec3]) -> (DVec3, Vec<DVec3>) {
    // The edges' weights solve the normal equations, which the identity pads to three.
    let edge = |index: usize| corners.get(index + 1).map_or(DVec3::ZERO, |&corner| corner - corners[0]);
    let edges = DMat3::from_cols(edge(0), edge(1), edge(2));
    let padding = DVec3::from([1, 2, 3].map(|corner| f64::from(corner >= corners.len())));
    let gram = edges.transpose() * edges + DMat3::from_diagonal(padding);
    let weights = gram.try_inverse().map(|inverse| inverse * (edges.transpose() * -corners[0]));
    let is_flat = gram.determinant() <= 1e-14 * gram.diagonal().element_product();
    if let Some(weights) =
        weights.filter(|weights| !is_flat && weights.min_element() >= 0.0 && weights.element_sum() <= 1.0)
    {
        return (corners[0] + edges * weights, corners.to_vec());
    }
    let faces = (0..corners.len())
        .map(|left_out| nearest_in(&[&corners[..left_out], &corners[left_out + 1..]].concat()));
    faces.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared())).unwrap_or_default()
}

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    /// Of its plane from the origin, along the normal.
    height: f64,
}

/// EPA: grows a polytope inside the solid at its lowest face, until that face is the solid's.
fn depth(support: &impl Fn(DVec3) -> DVec3, tetrahedron: [DVec3; 4], tolerance: f64) -> f64 {
    let (mut points, middle) = (tetrahedron.to_vec(), tetrahedron.iter().sum::<DVec3>() / 4.0);
    let face = |points: &[DVec3], corners: [usize; 3]| {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = (b - a).cross(c - a).normalize_or(a - middle);
        let normal = normal * normal.dot(a - middle).signum();
        Face { corners, normal, height: normal.dot(a) }
    };
    let mut faces: Vec<Face> =
        [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]].map(|corners| face(&points, corners)).into();
    let mut least = f64::INFINITY;
    for _ in 0..MAX_ITERATIONS {
        let Some(lowest) = faces.iter().min_by(|a, b| a.height.total_cmp(&b.height)) else { break };
        let apex = support(lowest.normal);
        least = least.min(apex.dot(lowest.normal));
        if least - lowest.height <= tolerance {
            break;
        }
        points.push(apex);
        let seen = faces.extract_if(.., |face| apex.dot(face.normal) - face.height > 1e-3 * tolerance);
        // Corners are in rising order, so an edge is the same pair in both its faces.
        let edges: Vec<[usize; 2]> =
            seen.flat_map(|Face { corners: [a, b, c], .. }| [[a, b], [b, c], [a, c]]).collect();
        let horizon = edges.iter().filter(|&edge| edges.iter().filter(|&other| other == edge).count() == 1);
        faces.extend(horizon.map(|&[from, to]| face(&points, [from, to, points.len() - 1])));
    }
    least
}
