//! Packs the shapes of a rig's bodies.

use bytemuck::Zeroable;

use super::colliders::{GeometryRows, Part, pack_material, surface_row};
use super::templates::lane_count;
use crate::rig::{Body, Rig};
use crate::sim::layout::{
    COLLIDER_ROWS, ONE_CAPSULE, SINGLE_BODY, Shape, Template, UNJOINTED, Volume, WELDED,
};

/// Fills in the shapes of a rig's templates, and adds its colliders to the geometry.
pub(crate) fn add_shapes(templates: &mut [Template], rig: &Rig, geometry: &mut GeometryRows) {
    for (index, (template, body)) in templates.iter_mut().zip(&rig.bodies).enumerate() {
        template.shape = shape_of(body, rig);
        if rig.joints.iter().any(|joint| joint.child == index && joint.settings.is_weld()) {
            template.shape.flags |= WELDED;
        }
        template.volume = volume_of(body, geometry);
    }
}

fn shape_of(body: &Body, rig: &Rig) -> Shape {
    let (half_length, radius) = body.capsule_size();
    let inverse = body.mass / body.inertia();
    let material = body.colliders.first().map(|collider| collider.material).unwrap_or_default();
    Shape {
        half_length,
        radius,
        inverse_across: inverse.z,
        inverse_extra: inverse.x - inverse.z,
        material: pack_material(material),
        inverse_second: inverse.y - inverse.z,
        flags: if body.is_one_capsule() { ONE_CAPSULE } else { 0 }
            | if lane_count(rig) == 1 { SINGLE_BODY } else { 0 }
            | if rig.joints.is_empty() { UNJOINTED } else { 0 },
    }
}

fn volume_of(body: &Body, geometry: &mut GeometryRows) -> Volume {
    let from_bone = body.mass_frame().inverse();
    let parts: Vec<Part<'_>> = (body.colliders.iter())
        .map(|collider| Part {
            shape: &collider.shape,
            pose: from_bone * collider.pose,
            surface: surface_row(collider.material, collider.filter),
        })
        .collect();
    let cores =
        parts.iter().map(|part| ((part.pose * part.shape.mass_frame()).position, part.shape.inner_radius()));
    let (core, core_radius) = cores.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let [low, high] = body.bounds_at(from_bone);
    let first = geometry.add(&parts);
    let filters = body.colliders.iter().map(|collider| collider.filter);
    Volume {
        core,
        core_radius,
        middle: low.midpoint(high),
        half_extents: 0.5 * (high - low),
        colliders: [first, first + COLLIDER_ROWS * parts.len() as u32],
        layers: filters.fold([0; 2], |[layer, mask], filter| [layer | filter.layer, mask | filter.mask]),
        ..Volume::zeroed()
    }
}
