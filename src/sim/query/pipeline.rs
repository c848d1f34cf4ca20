//! The tree of ragdolls, and the kernels that make and search it.

use std::sync::Arc;

use glam::UVec4;

use super::catalogue::Catalogue;
use crate::error::Result;
use crate::geometry::CollisionFilter;
use crate::gpu::shader::Constants;
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::sim::buffers::Buffers;
use crate::sim::kernels::fold;
use crate::sim::layout::{self, Finding, MERGED_RUNS, TreePass, shared_constants};
use crate::sim::plan::Plan;

const ENCLOSE: &str = "sim/query/enclose";
const MERGE: &str = "sim/query/merge";
const FIT: &str = "sim/query/fit";
const SEARCH_LEVEL: &str = "sim/query/search_level";
const SEARCH_BODIES: &str = "sim/query/search_bodies";
const NOTE_SHOTS: &str = "sim/query/note_shots";
#[cfg(test)]
pub(in crate::sim) const SHADERS: [&str; 6] = [ENCLOSE, MERGE, FIT, SEARCH_LEVEL, SEARCH_BODIES, NOTE_SHOTS];

/// Invocations in a workgroup.
const LANES: u32 = 64;
/// Lavapipe's budget of loop iterations is for one dispatch, and lasts for a ray through 1,000 humanoids in one
/// place. So it searches the tree in parts of this many ragdolls, or larger ones if there would be too many.
const SUBTREE_LEAVES: u32 = 512;
const MOST_SUBTREES: u32 = 16;

pub(in crate::sim) fn constants(query_lanes: u32, has_level: bool, has_hulls: bool) -> Constants {
    let mut constants = shared_constants();
    constants
        .set("QUERY_LANES", query_lanes)
        .set("LEVEL", has_level)
        .set("HULLS", has_hulls)
        .set("LEVEL_LAYER", CollisionFilter::LEVEL_LAYER);
    constants
}

/// Queries on the GPU, and room for what they find.
pub(super) struct Batch {
    pub(super) queries: Buffer<layout::Query>,
    pub(super) findings: Buffer<Finding>,
    pub(super) overlap_count: Buffer<u32>,
}

impl Batch {
    pub(super) fn new(gpu: &Gpu, queries: &[layout::Query], overlaps: usize) -> Result<Self> {
        Ok(Self {
            queries: Buffer::with(gpu, "queries", queries)?,
            findings: Buffer::new(gpu, "queries' hits", queries.len() + overlaps)?,
            overlap_count: Buffer::new(gpu, "count of overlaps", 1)?,
        })
    }
}

/// One dispatch.
struct Pass {
    shader: &'static str,
    kernel: Arc<Kernel>,
    /// Its invocations, if it is not one for each query.
    items: Option<u32>,
    uniform: Buffer<TreePass>,
    /// The copy of the keys that it reads; it writes the other.
    keys: usize,
}

/// Made when a world is first queried, or with a world that has shots.
pub(in crate::sim) struct Searcher {
    pub(super) catalogue: Catalogue,
    geometry: Buffer<UVec4>,
    tree: Buffer<UVec4>,
    keys: [Buffer<[u32; 2]>; 2],
    passes: Vec<Pass>,
    query_lanes: u32,
}

impl Searcher {
    pub(in crate::sim) fn new(gpu: &Gpu, plan: &Plan) -> Result<Self> {
        let catalogue = Catalogue::of(plan);
        let count = plan.ragdolls.len();
        let leaves = count.next_power_of_two().max(2);
        let keys = || Buffer::new(gpu, "ragdolls' keys", count);
        let mut searcher = Self {
            geometry: Buffer::with(gpu, "colliders for queries", &catalogue.rows())?,
            tree: Buffer::new(gpu, "boxes for queries", 2 * leaves + count)?,
            keys: [keys()?, keys()?],
            passes: Vec::new(),
            // Lavapipe shares one budget of loop iterations among the invocations that run together.
            query_lanes: if gpu.info().software { 1 } else { LANES },
            catalogue,
        };
        searcher.passes = searcher.plan_passes(gpu, plan, count as u32, leaves as u32)?;
        Ok(searcher)
    }

    fn plan_passes(&self, gpu: &Gpu, plan: &Plan, ragdoll_count: u32, leaves: u32) -> Result<Vec<Pass>> {
        let pass = |shader: &'static str, items: Option<u32>, span: u32, keys: usize| {
            let is_for_level = shader == SEARCH_LEVEL;
            let has_hulls = !is_for_level && self.catalogue.has_hulls();
            let constants = constants(self.query_lanes, is_for_level && plan.level.is_some(), has_hulls);
            let uniform = Buffer::with(gpu, "pass", &[TreePass { ragdoll_count, leaves, span }])?;
            Ok(Pass { shader, kernel: gpu.kernel(shader, &constants)?, items, uniform, keys })
        };
        let runs = (0..).map(|power| MERGED_RUNS.pow(power)).take_while(|&run| run < ragdoll_count);
        let mut passes: Vec<Result<Pass>> = vec![pass(ENCLOSE, Some(ragdoll_count), 0, 1)];
        passes
            .extend(runs.enumerate().map(|(merges, run)| pass(MERGE, Some(ragdoll_count), run, merges % 2)));
        let sorted = (passes.len() - 1) % 2;
        // The root's own box is never read.
        passes.extend((1..=leaves.ilog2()).rev().map(|row| pass(FIT, Some(1 << row), 1 << row, sorted)));
        passes.push(pass(SEARCH_LEVEL, None, 0, sorted));
        let subtrees =
            if gpu.info().software { (leaves / SUBTREE_LEAVES).clamp(1, MOST_SUBTREES) } else { 1 };
        passes.extend((subtrees..2 * subtrees).map(|root| pass(SEARCH_BODIES, None, root, sorted)));
        if !plan.shots.is_empty() {
            passes.push(pass(NOTE_SHOTS, None, 0, sorted));
        }
        passes.into_iter().collect()
    }

    /// Readies a batch against one copy of the bodies. The host's queries bring a job and a status of their own.
    pub(super) fn bind(
        &self,
        gpu: &Gpu,
        buffers: &Buffers,
        current: usize,
        batch: &Batch,
        own_job: Option<[&wgpu::Buffer; 2]>,
    ) -> Search {
        let bind = |pass: &Pass| {
            let bindings = pass.kernel.bind(gpu, |name| match (name, own_job) {
                ("job", Some([job, _])) => job,
                ("status", Some([_, status])) => status,
                ("geometry", _) if pass.shader != SEARCH_LEVEL => &self.geometry.raw,
                ("tree", _) => &self.tree.raw,
                ("tree_pass", _) => &pass.uniform.raw,
                ("keys", _) => &self.keys[pass.keys].raw,
                ("sorted_keys", _) => &self.keys[1 - pass.keys].raw,
                ("queries", _) => &batch.queries.raw,
                ("findings", _) => &batch.findings.raw,
                ("overlap_count", _) => &batch.overlap_count.raw,
                _ => buffers.named(name, current, 0),
            });
            (Arc::clone(&pass.kernel), bindings, pass.items)
        };
        let passes = self.passes.iter().filter(|pass| own_job.is_none() || pass.shader != NOTE_SHOTS);
        Search { passes: passes.map(bind).collect(), query_lanes: self.query_lanes }
    }
}

/// All the passes of one batch, bound to their buffers.
pub(super) struct Search {
    passes: Vec<(Arc<Kernel>, wgpu::BindGroup, Option<u32>)>,
    query_lanes: u32,
}

impl Search {
    pub(super) fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, queries: u32) {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (kernel, bindings, items) in &self.passes {
            let workgroups = items.map_or(queries.div_ceil(self.query_lanes), |items| items.div_ceil(LANES));
            let [columns, rows] = fold(gpu, workgroups);
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(columns, rows, 1);
        }
    }
}
