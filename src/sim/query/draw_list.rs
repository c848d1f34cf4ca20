//! The colliders of the bodies that are not one capsule, for a renderer.

use glam::UVec4;

use super::collider_table::ColliderTable;
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::definition::ColliderSet;
use crate::sim::layout::ONE_CAPSULE;
use crate::sim::pack::PlacedRig;
use crate::sim::state::GpuState;

pub(crate) struct ColliderDrawList {
    /// As `shaders/sim/query/collider_table.wgsl` reads them.
    pub(crate) colliders: Buffer<UVec4>,
    /// A lane and the number of a collider, for as many as its body has in any preset, alive or dead.
    pub(crate) list: Buffer<[u32; 2]>,
    pub(crate) count: u32,
}

impl ColliderDrawList {
    pub(crate) fn new(state: &GpuState) -> Result<Self> {
        let (plan, colliders) = (&state.plan, ColliderTable::of(&state.plan));
        let count_of = |template: u32| match plan.templates[template as usize].shape.flags & ONE_CAPSULE {
            0 => colliders.colliders(template, ColliderSet::Simulation).len() as u32,
            _ => 0,
        };
        let parts_of = |placed: &PlacedRig| -> Vec<[u32; 2]> {
            let rigs = [placed].into_iter().chain(placed.dead.map(|dead| &plan.rigs[dead as usize]));
            let most = |body: u32| {
                let with_body = rigs.clone().filter(|each| (body as usize) < each.rig.bodies.len());
                with_body
                    .flat_map(|each| &each.first_templates)
                    .map(|first| count_of(first + body))
                    .fold(0, u32::max)
            };
            let bodies = 0..placed.rig.bodies.len() as u32;
            bodies.flat_map(|body| (0..most(body)).map(move |collider| [body, collider])).collect()
        };
        let by_rig: Vec<Vec<[u32; 2]>> = plan.rigs.iter().map(parts_of).collect();
        let mut list: Vec<[u32; 2]> = Vec::new();
        for ragdoll in &plan.ragdolls {
            let parts = by_rig[ragdoll.rig.0 as usize].iter();
            list.extend(parts.map(|&[body, collider]| [ragdoll.first_lane as u32 + body, collider]));
        }
        Ok(Self {
            colliders: Buffer::with(&state.gpu, "colliders to draw", &colliders.rows())?,
            list: Buffer::with(&state.gpu, "colliders to draw", &list)?,
            count: list.len() as u32,
        })
    }
}
