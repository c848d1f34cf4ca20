//! Data that the host puts into a world's buffers at the start of a step, without waiting for the steps before it.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::gpu::{Buffer, Split, sized_binding, window_binding};
use crate::sim::definition::{RagdollId, Spawn};
use crate::sim::layout::{self, Measurement, NONE, Record};
use crate::sim::pack::{Plan, first_host_poses, lane_count, pose_rows};
use crate::sim::state::{Block, BufferId, GpuState};

pub(crate) const HOST_WRITES_SHADER: &str = "sim/host_writes";

/// A buffer and its page.
type Destination = (BufferId, usize);

/// For each buffer, runs of words by their first. Runs either are the same or do not overlap.
#[derive(Clone, Default)]
pub(crate) struct HostWrites(BTreeMap<Destination, BTreeMap<u32, Vec<u32>>>);

impl HostWrites {
    /// `first` counts in elements.
    pub(crate) fn add<T: Pod>(&mut self, destination: Destination, first: usize, elements: &[T]) {
        if !elements.is_empty() {
            let word = (first * size_of::<T>() / size_of::<u32>()) as u32;
            self.0.entry(destination).or_default().insert(word, bytemuck::pod_collect_to_vec(elements));
        }
    }

    /// Overwrites all that the slot's last ragdoll left, at the start of a step.
    pub(crate) fn add_spawn(&mut self, plan: &Plan, id: RagdollId, spawn: &Spawn, step: u32) -> Result<()> {
        let (index, ragdoll) = (id.index(), plan.ragdolls[id.index()]);
        let mut block = Block::empty(plan, plan.workgroup_of(ragdoll));
        let mut whole = block.add_spawn(plan, ragdoll, spawn)?;
        whole.generation = id.1;
        whole.flags |= layout::SPAWNED_LATE;
        let rig = &plan.rig(ragdoll).rig;
        let (first, count) = (ragdoll.first_lane - block.first_lane, lane_count(rig));
        let bodies = &mut block.bodies[first..][..count];
        if !spawn.waits() {
            bodies.iter_mut().for_each(|body| body.info |= layout::MOVING);
        }
        for copy in [BufferId::Bodies, BufferId::NextBodies] {
            self.add((copy, 0), ragdoll.first_lane, bodies);
        }
        let measurements: Vec<Measurement> = bodies
            .iter()
            .map(|body| Measurement { position: body.position, ..Measurement::zeroed() })
            .collect();
        self.add((BufferId::Measurements, 0), ragdoll.first_lane, &measurements);
        let (page, first_slot) = plan.slots_of(block.first_lane / plan.lanes);
        for slot in (0..plan.columns.count).map(|column| plan.slot(first, column)) {
            self.add((BufferId::SolverState, page), first_slot + slot, &block.slots[slot..][..count]);
        }
        match ragdoll.host_poses.filter(|_| spawn.host_posed) {
            Some(row) => {
                self.add((BufferId::Clips, 0), row as usize, &pose_rows(first_host_poses(rig, spawn)))
            }
            None => whole.host_poses = NONE,
        }
        self.add((BufferId::Ragdolls, 0), index, &[whole]);
        self.add((BufferId::Records, 0), index, &[Record::zeroed()]);
        self.add(
            (BufferId::EventTable, 0),
            plan.event_table.first_fired(index),
            &plan.event_table.fired_before(step),
        );
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn record(&self, state: &GpuState, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let (gpu, buffers) = (&state.gpu, &state.buffers);
        let kernel = gpu.kernel(HOST_WRITES_SHADER, &layout::shared_constants())?;
        let most =
            Buffer::<[u32; 2]>::max_len(gpu).min((gpu.row_length() as usize).pow(2).saturating_mul(64));
        // The bodies may take several bindings.
        let window = Split::window_len::<u32>(gpu.limits.max_storage_buffer_binding_size) as u32;
        for (&(destination, page), runs) in &self.0 {
            let indexed = runs.iter().flat_map(|(&first, run)| (first..).zip(run.iter().copied()));
            let indexed: Vec<[u32; 2]> = indexed.map(Into::into).collect();
            let whole = buffers.get(destination, 0, page);
            let windows = indexed.chunk_by(|a, b| a[0] / window == b[0] / window);
            for part in windows.flat_map(|words| words.chunks(most)) {
                let first = part[0][0] / window * window;
                let within: Vec<[u32; 2]> = part.iter().map(|&[index, word]| [index - first, word]).collect();
                let words = Buffer::with(gpu, "host's data", &within)?;
                let [start, len] = [first, window].map(|words| u64::from(words) * size_of::<u32>() as u64);
                let bindings = kernel.bind_resources(|name| match name {
                    "words" => sized_binding(&words.raw),
                    "overwritten" => window_binding(whole, start..whole.size().min(start + len)),
                    _ => sized_binding(buffers.for_variable(name, 0, 0)),
                });
                kernel.dispatch(encoder, &bindings, gpu.fold(part.len().div_ceil(64) as u32));
            }
        }
        Ok(())
    }
}
