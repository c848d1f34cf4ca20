//! Turns a part's capsule into the kind of collider that was asked for.

use glam::{Vec2, Vec3};

use super::capsule::Capsule;
use super::options::ColliderKind;
use super::part::Part;
use crate::character::anatomy::moments::quantiles;
use crate::geometry::{Hull, Pose, Shape};
use crate::rig::Collider;

/// The fraction of the skin that lies beyond each face of a box, so that its corners do not stand far out.
const BOX_TRIM: f32 = 0.04;
/// Skin farther outside a limb's capsule than this fraction of its radius is the trunk's, or a stray weight.
const STRAY: f32 = 0.6;
/// The same for a head, a hand or a piece of trunk, whose capsule fits less well.
const STRAY_FROM_BLOB: f32 = 1.5;
/// The least half thickness of a box or a hull, as a fraction of the capsule's radius.
const THINNEST: f32 = 0.25;
/// The points that stand in for the skin of a part with none.
const SUBSTITUTE_POINTS: usize = 256;

/// A collider in model space. `axes` suit the part, and `hull_error` is in metres.
pub(super) fn of_kind(
    kind: ColliderKind,
    part: &Part,
    capsule: &Capsule,
    axes: [Vec3; 3],
    hull_error: f32,
) -> Collider {
    let round = Collider::capsule(capsule.ends[0], capsule.ends[1], capsule.radius);
    let (radius, volume) = (capsule.radius, round.shape.volume());
    match kind {
        ColliderKind::Capsule => round,
        ColliderKind::Sphere => {
            let radius = radius * (volume / Shape::Sphere { radius }.volume()).cbrt();
            Collider::new(Shape::Sphere { radius }, round.pose)
        }
        ColliderKind::Cylinder => {
            let is_ball = capsule.length() < 2.1 * radius;
            let along = if is_ball { axes[0] } else { capsule.ends[1] - capsule.ends[0] };
            let half_length = 0.5 * capsule.length() - radius / 3.0;
            let pose = Pose::from_axes(capsule.centre(), along, axes[1]);
            Collider::new(Shape::Cylinder { half_length, radius }, pose)
        }
        ColliderKind::Box => boxed(&own_skin(part, capsule, &round), axes, THINNEST * radius),
        ColliderKind::Hull => {
            let skin = own_skin(part, capsule, &round);
            let points: Vec<Vec3> = skin.iter().map(|piece| piece.0 - capsule.centre()).collect();
            match Hull::approximating(&points, hull_error) {
                Ok(hull) if hull.inner_radius() >= THINNEST * radius => {
                    Collider::new(Shape::Hull(hull), Pose::at(capsule.centre()))
                }
                // The skin is a sheet, such as a fin.
                _ => boxed(&skin, axes, THINNEST * radius),
            }
        }
    }
}

/// Points with their areas.
fn own_skin(part: &Part, capsule: &Capsule, round: &Collider) -> Vec<(Vec3, f32)> {
    let reach = capsule.radius * if part.in_limb && !part.is_tip { STRAY } else { STRAY_FROM_BLOB };
    let near: Vec<_> = part.skin.iter().copied().filter(|piece| capsule.distance(piece.0) < reach).collect();
    if !near.is_empty() {
        return near;
    }
    let points = round.shape.surface_points(SUBSTITUTE_POINTS).into_iter();
    points.map(|(point, area)| (round.pose.transform_point(point), area)).collect()
}

fn boxed(skin: &[(Vec3, f32)], axes: [Vec3; 3], thinnest: f32) -> Collider {
    let range = |axis: Vec3| {
        let along = skin.iter().map(move |&(point, area)| (point.dot(axis), area));
        Vec2::from(quantiles(along, [BOX_TRIM, 1.0 - BOX_TRIM]))
    };
    let ranges = axes.map(range);
    let centre: Vec3 = (0..3).map(|at| axes[at] * 0.5 * ranges[at].element_sum()).sum();
    let half_extents = Vec3::from(ranges.map(|range| (0.5 * (range.y - range.x)).max(thinnest)));
    Collider::new(Shape::Box { half_extents }, Pose::from_axes(centre, axes[0], axes[1]))
}

/// A primitive on a box, or nothing for a hull. A capsule or a cylinder lies along the side that is least like the others.
pub(super) fn on_box(kind: ColliderKind, pose: Pose, half_extents: Vec3) -> Option<Collider> {
    let unlikeness = |axis: usize| (half_extents[(axis + 1) % 3] - half_extents[(axis + 2) % 3]).abs();
    let along = |axis: usize| {
        let radius = 0.5 * (half_extents.element_sum() - half_extents[axis]);
        let turn = Pose::from_axes(Vec3::ZERO, Vec3::AXES[axis], Vec3::AXES[(axis + 1) % 3]);
        (pose * turn, half_extents[axis], radius)
    };
    Some(match kind {
        ColliderKind::Box => Collider::new(Shape::Box { half_extents }, pose),
        ColliderKind::Sphere => {
            Collider::new(Shape::Sphere { radius: half_extents.element_sum() / 3.0 }, pose)
        }
        ColliderKind::Capsule => {
            let (pose, half, radius) = along(half_extents.max_position());
            Collider::new(Shape::Capsule { half_length: (half - radius).max(0.0), radius }, pose)
        }
        ColliderKind::Cylinder => {
            let (pose, half_length, radius) = along(Vec3::from([0, 1, 2].map(unlikeness)).min_position());
            Collider::new(Shape::Cylinder { half_length, radius }, pose)
        }
        ColliderKind::Hull => return None,
    })
}
