//! The fields of a collider's shape, which depend on its type.

use glam::Vec3;

use super::keys;
use crate::geometry::{Pose, Shape};
use crate::rig::Collider;
use crate::rig::edit::colliders;
use crate::rig::edit::sheet::{NumberFormat, Sheet};

const SIZE: NumberFormat = NumberFormat::new("m", [2e-4, 20.0], 0.001);

/// A change that would leave a hull flat is ignored.
pub(super) fn describe(sheet: &mut Sheet, collider: &mut Collider, hull_error: f32) {
    let kind = colliders::kind_index(collider);
    let label = ("Type", "Another type keeps about the same size. Capsules and spheres are the fastest.");
    if let Some(new) = sheet.choice(label, &colliders::KIND_NAMES, kind) {
        let _ = colliders::convert(collider, colliders::KINDS[new], hull_error);
    }
    let (radius_label, size_label) =
        ((keys::RADIUS.name, "From its axis or centre."), ("Size", "Along its own axes."));
    match &mut collider.shape {
        Shape::Sphere { radius } => drop(sheet.number(radius_label, SIZE, radius)),
        Shape::Capsule { half_length, radius } => {
            sheet.number(radius_label, SIZE, radius);
            let label = ("Height", "Between the centres of its caps.");
            sheet.number(label, NumberFormat::new("m", [0.0, 40.0], 0.001).doubled(), half_length);
        }
        Shape::Cylinder { half_length, radius } => {
            sheet.number(radius_label, SIZE, radius);
            sheet.number(("Height", "Between its ends."), SIZE.doubled(), half_length);
        }
        Shape::Box { half_extents } => drop(sheet.vector(size_label, SIZE.doubled(), half_extents)),
        Shape::Hull(_) => {
            let [low, high] = collider.shape.bounds(Pose::IDENTITY);
            let mut size: Vec3 = high - low;
            if sheet.vector(size_label, SIZE, &mut size) {
                let _ = colliders::resize(collider, size / (high - low));
            }
        }
    }
}
