//! Casts the shots that are due in a step, and reads back what they met.

use super::collider_table::ColliderTable;
use super::hit::Hit;
use super::pipeline::{Batch, QueryPipeline, Search};
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::definition::RagdollId;
use crate::sim::state::GpuState;

/// What became of a shot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotResult {
    /// The number that [`WorldBuilder::add_shot`](crate::WorldBuilder::add_shot) gave it.
    pub shot: usize,
    /// The steps taken before it was fired.
    pub step: u32,
    /// `None` if it missed everything.
    pub hit: Option<Hit>,
}

/// The query pipeline, bound to a world's shots.
pub(crate) struct ShotCaster {
    /// One for each copy of the bodies.
    searches: [Search; 2],
}

impl ShotCaster {
    pub(crate) fn new(state: &GpuState, pipeline: &QueryPipeline) -> Result<Self> {
        let GpuState { gpu, buffers, .. } = state;
        let overlap_count = &Buffer::new(gpu, "count of overlaps", 1)?;
        let batch = Batch { queries: &buffers.shot_queries, results: &buffers.shot_results, overlap_count };
        Ok(Self { searches: [0, 1].map(|current| pipeline.bind(buffers, current, &batch, None)) })
    }

    /// Records the casting of the shots that are due in a step, if any are.
    pub(crate) fn record(&self, state: &GpuState, encoder: &mut wgpu::CommandEncoder, step: u32) {
        let due = state.plan.shots.due_in(step);
        if !due.is_empty() {
            self.searches[state.copy_after(step)].record(&state.gpu, encoder, due.len() as u32);
        }
    }
}

/// The shots that have been fired, by step and then by number.
pub(crate) fn shot_results(state: &GpuState, colliders: &ColliderTable) -> Result<Vec<ShotResult>> {
    let GpuState { gpu, plan, buffers, steps } = state;
    let shots = &plan.shots;
    let results = buffers.shot_results.read(gpu, 0..shots.due_in(*steps).start)?;
    let hits = buffers.shot_hits.read(gpu, 0..results.len())?;
    let result = |index: usize| {
        let id_of = |slot: u32| RagdollId(slot, hits[index].generation);
        ShotResult {
            shot: shots.numbers[index],
            step: shots.hits[index].step,
            hit: colliders.hit(plan, id_of, &shots.queries[index], &results[index]),
        }
    };
    Ok((0..results.len()).map(result).collect())
}
