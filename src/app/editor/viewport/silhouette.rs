//! The outlines of colliders on the screen.

use std::f32::consts::TAU;

use egui::Pos2;
use glam::{Quat, Vec3};

use crate::app::viewport::Viewport;
use crate::geometry::{Pose, Shape};

const SIDES: usize = 32;
/// Points. Corners that are nearer together would give a stroke spikes.
const MIN_SIDE: f32 = 1.5;

/// Points from one angle to another about an axis, at the end of `arm` when the angle is 0.
pub(super) fn arc(centre: Vec3, axis: Vec3, arm: Vec3, [from, to]: [f32; 2]) -> Vec<Vec3> {
    let steps = ((to - from).abs() / TAU * 1.5 * SIDES as f32).ceil().max(1.0);
    let point =
        |step: u32| centre + Quat::from_axis_angle(axis, from + (to - from) * step as f32 / steps) * arm;
    (0..=steps as u32).map(point).collect()
}

/// Its outline, clockwise. It has none if any of it is behind the eye.
pub(super) fn silhouette(lens: &Viewport, shape: &Shape, pose: Pose) -> Vec<Pos2> {
    let points: Vec<Vec3> = match shape {
        Shape::Sphere { .. } | Shape::Capsule { .. } => {
            let view = pose.rotation.conjugate() * lens.offset(pose.position).normalize_or(Vec3::Z);
            let across = view.cross(Vec3::X).normalize_or(Vec3::Y);
            // Just either side of the tube, so that both its ends are found and its sides come out straight.
            let start = Quat::from_axis_angle(view, 0.01) * across;
            let directions =
                [start, across * 2.0 - start].map(|start| arc(Vec3::ZERO, view, start, [0.0, TAU]));
            directions.concat().into_iter().map(|direction| shape.support(direction)).collect()
        }
        _ => edges(shape, None).concat(),
    };
    let projected = points.into_iter().map(|point| lens.project(pose.transform_point(point)));
    projected.collect::<Option<Vec<Pos2>>>().map_or(Vec::new(), convex_hull)
}

/// A shape's wireframe in its own frame. Given an `eye` in that frame, back-facing edges are left out.
pub(super) fn edges(shape: &Shape, eye: Option<Vec3>) -> Vec<Vec<Vec3>> {
    let rim = |x: f32, radius: f32| arc(Vec3::X * x, Vec3::X, Vec3::Y * radius, [0.0, TAU]);
    let is_seen = |corner: Vec3, normal: Vec3| eye.is_none_or(|eye| (eye - corner).dot(normal) > 0.0);
    match *shape {
        Shape::Sphere { radius } => vec![rim(0.0, radius)],
        Shape::Capsule { half_length, radius } | Shape::Cylinder { half_length, radius } => {
            vec![rim(-half_length, radius), rim(half_length, radius)]
        }
        Shape::Box { .. } => {
            let mesh = shape.mesh();
            let faces = mesh.positions.chunks(4).zip(mesh.normals.chunks(4));
            faces
                .filter(|(face, normals)| is_seen(face[0], normals[0]))
                .map(|(face, _)| [face, &face[..1]].concat())
                .collect()
        }
        Shape::Hull(ref hull) => {
            let faces =
                hull.triangles().iter().map(|face| face.map(|corner| hull.vertices()[corner as usize]));
            faces
                .filter(|&[a, b, c]| is_seen(a, (b - a).cross(c - a)))
                .map(|[a, b, c]| vec![a, b, c, a])
                .collect()
        }
    }
}

/// Whether a point is inside a clockwise outline.
pub(super) fn encloses(outline: &[Pos2], point: Pos2) -> bool {
    let mut sides = outline.iter().zip(outline.iter().cycle().skip(1));
    outline.len() > 2 && sides.all(|(&from, &to)| turn(from, to, point) >= 0.0)
}

/// Positive for a turn to the right, on a screen whose Y points down.
fn turn(a: Pos2, b: Pos2, c: Pos2) -> f32 {
    (b - a).x * (c - a).y - (b - a).y * (c - a).x
}

/// Andrew's monotone chain.
fn convex_hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<Pos2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while hull.len() > start + 1 && turn(hull[hull.len() - 2], hull[hull.len() - 1], point) <= 0.0 {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull.dedup_by(|later, earlier| later.distance(*earlier) < MIN_SIDE);
    if hull.len() > 2 && hull[0].distance(hull[hull.len() - 1]) < MIN_SIDE {
        hull.pop();
    }
    hull
}
