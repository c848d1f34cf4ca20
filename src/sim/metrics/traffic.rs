//! Counts the bytes that a step moves, from the layouts and from how long the lists were.
//!
//! A dispatch pays once for each element that it reads and once for each that it writes, as if a cache kept everything
//! within a dispatch and nothing between two. Templates and uniforms are few, and free.

use crate::sim::layout::{Body, Group, Link, PackedBox, Pair, Slot, Status};
use crate::sim::state::GpuState;
use crate::sim::step::{JobKind, Stage};

/// The lengths of the broad phase's lists, summed over steps.
#[derive(Clone, Copy, Default)]
pub(crate) struct ListLengths {
    steps: u64,
    groups: u64,
    links: u64,
    neighbours: u64,
    /// Each contact has one at both its bodies.
    pairs: u64,
}

impl ListLengths {
    pub(crate) fn add(&mut self, status: &Status) {
        self.steps += 1;
        self.groups += u64::from(status.groups);
        self.links += u64::from(status.links);
        self.neighbours += u64::from(status.neighbours);
        self.pairs += status.pairs.iter().copied().map(u64::from).sum::<u64>();
    }
}

/// The mean step.
pub(crate) struct Traffic {
    pub(crate) pairs: f64,
    pub(crate) stage_bytes: Vec<(&'static str, f64)>,
}

fn bytes<T>(count: f64) -> f64 {
    count * size_of::<T>() as f64
}

impl ListLengths {
    /// Of the steps that are done. None if they have a stage beyond those of limp capsules on the ground.
    pub(crate) fn traffic(&self, state: &GpuState) -> Option<Traffic> {
        let sums = *self;
        let mean = |sum: u64| sum as f64 / sums.steps.max(1) as f64;
        let lanes = state.plan.total_lanes() as f64;
        let (bodies, boxes) = (bytes::<Body>(lanes), bytes::<PackedBox>(lanes));
        let (column, pairs) = (bytes::<Slot>(lanes), bytes::<Pair>(mean(sums.pairs)));
        let (groups, links) = (bytes::<Group>(mean(sums.groups)), bytes::<Link>(mean(sums.links)));
        let neighbours = bytes::<PackedBox>(mean(sums.neighbours));
        // Of the grid's chains: one for each cell, and one for each group.
        let (cells, heads) = (bytes::<u32>(state.buffers.cells as f64), bytes::<u32>(mean(sums.groups)));
        let own = column * f64::from(state.plan.columns.count);
        let substeps = f64::from(state.plan.settings.solver.substeps);

        let moved = |stage: Stage| {
            let [read, written] = match stage {
                Stage::Clear => [0.0, cells],
                Stage::Bounds => [bodies + heads, boxes + groups + 2.0 * heads],
                Stage::LinkLevels => [groups, links],
                Stage::Neighbours => [groups + cells + heads + links, neighbours],
                Stage::Pairs => [bodies + boxes + neighbours + column + pairs, column + pairs],
                Stage::Substep => [substeps * (bodies + own + pairs); 2],
                Stage::CloseJoints => [bodies, bytes::<Slot>(lanes)],
                _ => return None,
            };
            Some((stage.name(), read + written))
        };
        let stages = JobKind::Step.stages(state.plan.features, false, false);
        Some(Traffic {
            pairs: mean(sums.pairs),
            stage_bytes: stages.into_iter().map(moved).collect::<Option<_>>()?,
        })
    }
}
