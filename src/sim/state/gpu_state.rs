//! The owner of a world's buffers.

use std::ops::Range;

use glam::DVec3;

use super::block::Block;
use super::buffer_id::BufferId;
use super::buffers::Buffers;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::sim::definition::{Definition, Spawn};
use crate::sim::layout::{Body, LIVE};
use crate::sim::pack::Plan;

/// Workgroups that are on the CPU at a time, which bounds the memory that a large crowd takes there.
pub(crate) const BATCH_WORKGROUPS: usize = 4096;

/// All that a world keeps on the GPU, and the plan that it is laid out by.
///
/// What reads the buffers sees only the work that has been submitted, so the steps in flight must be finished first.
pub(crate) struct GpuState {
    pub(crate) gpu: Gpu,
    pub(crate) plan: Plan,
    pub(crate) buffers: Buffers,
    /// Steps asked for, some of which may be in flight.
    pub(crate) steps: u32,
}

impl GpuState {
    pub(crate) fn new(gpu: &Gpu, definition: &Definition) -> Result<Self> {
        let mut plan = Plan::new(gpu, definition)?;
        let buffers = Buffers::new(gpu, &plan)?;
        plan.geometry = Vec::new();
        let state = Self { gpu: gpu.clone(), plan, buffers, steps: 0 };
        state.upload(&definition.spawns).map(|()| state)
    }

    fn upload(&self, spawns: &[Spawn]) -> Result<()> {
        let (plan, mut in_flight) = (&self.plan, None);
        for workgroups in plan.batches(BATCH_WORKGROUPS) {
            let ragdolls = plan.ragdolls_in(workgroups.clone());
            let mut block = Block::empty(plan, workgroups);
            for (&ragdoll, spawn) in plan.ragdolls[ragdolls.clone()].iter().zip(&spawns[ragdolls]) {
                let whole = block.add_spawn(plan, ragdoll, spawn)?;
                block.ragdolls.push(whole);
            }
            self.write_block(&block);
            // One batch is copied while the next is packed, which bounds the staging memory.
            if let Some(earlier) = in_flight.replace(self.gpu.queue.submit([])) {
                self.gpu.wait(earlier)?;
            }
        }
        Ok(())
    }

    /// The copy of the bodies that is current after this many steps.
    pub(crate) fn copy_after(&self, steps: u32) -> usize {
        (steps & self.plan.settings.solver.substeps & 1) as usize
    }

    /// The current copy.
    pub(crate) fn bodies(&self) -> &Buffer<Body> {
        &self.buffers.bodies[self.copy_after(self.steps)]
    }

    /// A buffer as it is after the steps so far.
    pub(crate) fn buffer(&self, id: BufferId, page: usize) -> &wgpu::Buffer {
        self.buffers.get(id, self.copy_after(self.steps), page)
    }

    /// The same, by the name of a shader's variable.
    pub(crate) fn for_variable(&self, name: &str, page: usize) -> &wgpu::Buffer {
        self.buffer(BufferId::of_variable(name), page)
    }

    pub(crate) fn page_lanes(&self) -> impl Iterator<Item = usize> {
        self.buffers.pages.iter().map(|page| page.info.workgroups as usize * self.plan.lanes)
    }

    /// The centre of a ragdoll's first body, if it is in the world.
    pub(crate) fn place_of(&self, ragdoll: usize) -> Result<Option<DVec3>> {
        let lane = self.plan.ragdolls[ragdoll].first_lane;
        let root = self.bodies().read(&self.gpu, lane..lane + 1)?[0];
        Ok((root.info & LIVE != 0).then(|| self.plan.to_scene(root.position)))
    }

    pub(crate) fn read_block(&self, workgroups: Range<usize>) -> Result<Block> {
        let lanes = workgroups.start * self.plan.lanes..workgroups.end * self.plan.lanes;
        let (page, first_slot) = self.plan.slots_of(workgroups.start);
        let slots = first_slot..first_slot + workgroups.len() * self.plan.workgroup_slots();
        let ragdolls = self.plan.ragdolls_in(workgroups);
        Ok(Block {
            first_ragdoll: ragdolls.start,
            ragdolls: self.buffers.ragdolls.read(&self.gpu, ragdolls)?,
            first_lane: lanes.start,
            bodies: self.bodies().read(&self.gpu, lanes)?,
            slots: self.buffers.pages[page].solver_state.read(&self.gpu, slots)?,
        })
    }

    pub(crate) fn write_block(&self, block: &Block) {
        self.buffers.ragdolls.write(&self.gpu, block.first_ragdoll, &block.ragdolls);
        for copy in &self.buffers.bodies {
            copy.write(&self.gpu, block.first_lane, &block.bodies);
        }
        let (page, first_slot) = self.plan.slots_of(block.first_lane / self.plan.lanes);
        self.buffers.pages[page].solver_state.write(&self.gpu, first_slot, &block.slots);
    }
}
