//! The cloth set's colliders, as they lie in the scene.

use super::collider_table::ColliderTable;
use super::hit::ClothShape;
use crate::error::Result;
use crate::sim::control::Slots;
use crate::sim::definition::ColliderSet;
use crate::sim::layout::{FAULTS, LIVE, TEMPLATE_MASK};
use crate::sim::state::GpuState;

pub(crate) fn cloth_shapes(state: &GpuState, slots: &Slots) -> Result<Vec<ClothShape>> {
    let colliders = ColliderTable::of(&state.plan);
    let lanes = state.bodies().read(&state.gpu, 0..state.plan.total_lanes())?;
    let ragdolls = state.buffers.ragdolls.read(&state.gpu, 0..state.plan.ragdolls.len())?;
    let mut shapes: Vec<ClothShape> = Vec::new();
    for (id, ragdoll) in (0..).zip(ragdolls) {
        let lanes = &lanes[ragdoll.first_lane as usize..];
        let bodies = &lanes[..colliders.body_count(lanes[0].info & TEMPLATE_MASK)];
        if bodies.iter().fold(0, |all, body| all | body.info) & (LIVE | FAULTS) != LIVE {
            continue;
        }
        for (index, body) in (0..).zip(bodies) {
            let (template, centre) = (body.info & TEMPLATE_MASK, state.plan.to_scene(body.position));
            shapes.extend(colliders.colliders(template, ColliderSet::Cloth).iter().map(|collider| {
                ClothShape {
                    owner: colliders.body(slots.last_id_of(id), index, template),
                    shape: collider.shape.scaled(body.scale),
                    position: centre + (body.rotation * collider.pose.position * body.scale).as_dvec3(),
                    rotation: body.rotation * collider.pose.rotation,
                }
            }));
        }
    }
    Ok(shapes)
}
