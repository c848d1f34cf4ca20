//! The colliders of the bodies that are not one capsule, for a renderer.

use glam::UVec4;

use super::ColliderSet;
use super::catalogue::Catalogue;
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::World;
use crate::sim::layout::ONE_CAPSULE;
use crate::sim::plan::PlacedRig;

/// Made when a world is first drawn.
pub(crate) struct Parts {
    /// As `shaders/sim/query/outline.wgsl` reads them.
    pub(crate) outlines: Buffer<UVec4>,
    /// A lane and the number of a collider, for as many as its body has in any preset, alive or dead.
    pub(crate) list: Buffer<[u32; 2]>,
    pub(crate) count: u32,
}

impl World {
    pub(crate) fn parts(&self) -> Result<&Parts> {
        if let Some(parts) = self.parts.get() {
            return Ok(parts);
        }
        let (plan, catalogue) = (&self.plan, Catalogue::of(&self.plan));
        let count_of = |template: u32| match plan.templates[template as usize].shape.flags & ONE_CAPSULE {
            0 => catalogue.colliders(template, ColliderSet::Simulation).len() as u32,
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
        let parts = Parts {
            outlines: Buffer::with(&self.gpu, "colliders to draw", &catalogue.rows())?,
            list: Buffer::with(&self.gpu, "colliders to draw", &list)?,
            count: list.len() as u32,
        };
        Ok(self.parts.get_or_init(|| parts))
    }
}
