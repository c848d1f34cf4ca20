//! Changing a collider's kind and size.

use glam::Vec3;

use super::Set;
use crate::error::Result;
use crate::geometry::{Hull, Pose, Shape};
use crate::rig::{Body, Collider, ColliderKind};

/// Metres. A drag stops here, before a collider turns inside out.
const MIN_HALF_SIZE: f32 = 1e-3;
/// The radius of a collider that has none to take its size from.
const FIRST_RADIUS: f32 = 0.05;

pub(crate) const KINDS: [ColliderKind; 5] = [
    ColliderKind::Capsule,
    ColliderKind::Sphere,
    ColliderKind::Box,
    ColliderKind::Cylinder,
    ColliderKind::Hull,
];
pub(crate) const KIND_NAMES: [&str; 5] = ["capsule", "sphere", "box", "cylinder", "hull"];

/// The first collider of a set copies the body's first ragdoll collider. Later ones are smaller, and offset.
pub(super) fn add(body: &mut Body, set: Set, kind: ColliderKind, hull_error: f32) -> Result<()> {
    let ball = || Collider::new(Shape::Sphere { radius: FIRST_RADIUS }, Pose::IDENTITY);
    let mut collider = set.of(body).last().or(body.colliders.first()).cloned().unwrap_or_else(ball);
    if !set.of(body).is_empty() {
        collider.pose = collider.pose * Pose::at(collider.shape.support(Vec3::X).with_y(0.0).with_z(0.0));
        resize(&mut collider, Vec3::splat(0.6))?;
    }
    convert(&mut collider, kind, hull_error)?;
    set.of_mut(body).push(collider);
    Ok(())
}

/// Its place in [`KINDS`].
pub(super) fn kind_index(collider: &Collider) -> usize {
    KIND_NAMES.iter().position(|&name| name == collider.shape.name()).unwrap_or(0)
}

pub(super) fn kind_of(collider: &Collider) -> ColliderKind {
    KINDS[kind_index(collider)]
}

/// Another kind of shape, of about the same extent.
pub(super) fn convert(collider: &mut Collider, kind: ColliderKind, hull_error: f32) -> Result<()> {
    if kind_of(collider) == kind {
        return Ok(());
    }
    if kind == ColliderKind::Hull {
        collider.shape = Shape::Hull(Hull::approximating(&collider.shape.mesh().positions, hull_error)?);
        return Ok(());
    }
    let [low, high] = collider.shape.bounds(Pose::IDENTITY);
    let mut half = 0.5 * (high - low);
    collider.pose = collider.pose * Pose::at(low.midpoint(high));
    let longest = half.max_position();
    if kind != ColliderKind::Box && half[longest] > 1.01 * half.x {
        let axes = [0, 1, 2].map(|axis| (longest + axis) % 3);
        collider.pose = collider.pose * Pose::from_axes(Vec3::ZERO, Vec3::AXES[axes[0]], Vec3::AXES[axes[1]]);
        half = Vec3::from(axes.map(|axis| half[axis]));
    }
    let radius = 0.5 * (half.y + half.z);
    collider.shape = match kind {
        ColliderKind::Sphere => Shape::Sphere { radius: half.element_product().cbrt() },
        ColliderKind::Box => Shape::Box { half_extents: half },
        ColliderKind::Cylinder => Shape::Cylinder { half_length: half.x, radius },
        _ => Shape::Capsule { half_length: (half.x - radius).max(0.0), radius },
    };
    Ok(())
}

/// A round shape's radius takes whichever factor across it is farthest from 1.
pub(super) fn resize(collider: &mut Collider, factors: Vec3) -> Result<()> {
    let strongest = |a: f32, b: f32| if (a - 1.0).abs() > (b - 1.0).abs() { a } else { b };
    let across = strongest(factors.y, factors.z);
    let scale = |size: &mut f32, factor: f32| *size = (*size * factor).max(MIN_HALF_SIZE.min(*size));
    match &mut collider.shape {
        Shape::Sphere { radius } => scale(radius, strongest(factors.x, across)),
        Shape::Capsule { half_length, radius } => {
            // The caps count toward the length, so that a capsule of zero length can be stretched.
            let caps = *radius * (factors.x - across) * f32::from(factors.x != 1.0);
            *half_length = (*half_length * factors.x + caps).max(0.0);
            scale(radius, across);
        }
        Shape::Cylinder { half_length, radius } => {
            scale(half_length, factors.x);
            scale(radius, across);
        }
        Shape::Box { half_extents } => (0..3).for_each(|axis| scale(&mut half_extents[axis], factors[axis])),
        Shape::Hull(hull) => {
            let points: Vec<Vec3> = hull.vertices().iter().map(|&point| point * factors).collect();
            *hull = Hull::new(&points)?;
        }
    }
    Ok(())
}

pub(super) fn stretch(collider: &mut Collider, end: f32, metres: f32) {
    let (half_length, least) = match &mut collider.shape {
        Shape::Capsule { half_length, .. } => (half_length, 0.0),
        Shape::Cylinder { half_length, .. } => (half_length, MIN_HALF_SIZE),
        _ => return,
    };
    let growth = (0.5 * metres).max(least - *half_length);
    *half_length += growth;
    collider.pose.position = collider.pose.transform_point(Vec3::X * end * growth);
}
