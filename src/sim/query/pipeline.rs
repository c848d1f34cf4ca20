//! The tree of ragdolls, and the kernels that make and search it.

use std::sync::Arc;

use glam::UVec4;

use super::collider_table::ColliderTable;
use crate::error::Result;
use crate::geometry::CollisionFilter;
use crate::gpu::shader::Constants;
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::sim::layout::{self, MERGED_RUNS, QueryResult, TreePass, shared_constants};
use crate::sim::pack::Plan;
use crate::sim::state::Buffers;

const RAGDOLL_BOUNDS: &str = "sim/query/ragdoll_bounds";
const MERGE_SORT: &str = "sim/query/merge_sort";
const REFIT: &str = "sim/query/refit";
const SEARCH_LEVEL: &str = "sim/query/search_level";
const SEARCH_BODIES: &str = "sim/query/search_bodies";
const STORE_SHOT_HITS: &str = "sim/query/store_shot_hits";
#[cfg(test)]
pub(crate) const QUERY_SHADERS: [&str; 6] =
    [RAGDOLL_BOUNDS, MERGE_SORT, REFIT, SEARCH_LEVEL, SEARCH_BODIES, STORE_SHOT_HITS];

/// Invocations in a workgroup.
const LANES: u32 = 64;
/// Lavapipe's budget of loop iterations is for one dispatch, and lasts for a ray through 1,000 humanoids in one
/// place. So it searches the tree in parts of this many ragdolls, or larger ones if there would be too many.
const SUBTREE_LEAVES: u32 = 512;
const MAX_SUBTREES: u32 = 16;

pub(crate) fn query_constants(query_lanes: u32, has_level: bool, has_hulls: bool) -> Constants {
    let mut constants = shared_constants();
    constants
        .set("QUERY_LANES", query_lanes)
        .set("LEVEL", has_level)
        .set("HULLS", has_hulls)
        .set("LEVEL_LAYER", CollisionFilter::LEVEL_LAYER);
    constants
}

/// Queries on the GPU, and room for what they find.
pub(crate) struct Batch<'a> {
    pub(crate) queries: &'a Buffer<layout::Query>,
    pub(crate) results: &'a Buffer<QueryResult>,
    pub(crate) overlap_count: &'a Buffer<u32>,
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
pub(crate) struct QueryPipeline {
    pub(crate) colliders: ColliderTable,
    geometry: Buffer<UVec4>,
    tree: Buffer<UVec4>,
    keys: [Buffer<[u32; 2]>; 2],
    passes: Vec<Pass>,
    query_lanes: u32,
}

impl QueryPipeline {
    pub(crate) fn new(gpu: &Gpu, plan: &Plan) -> Result<Self> {
        let colliders = ColliderTable::of(plan);
        let count = plan.ragdolls.len();
        let leaves = count.next_power_of_two().max(2);
        let keys = || Buffer::new(gpu, "ragdolls' keys", count);
        let mut pipeline = Self {
            geometry: Buffer::with(gpu, "colliders for queries", &colliders.rows())?,
            tree: Buffer::new(gpu, "boxes for queries", 2 * leaves + count)?,
            keys: [keys()?, keys()?],
            passes: Vec::new(),
            // Lavapipe shares one budget of loop iterations among the invocations that run together.
            query_lanes: if gpu.info().software { 1 } else { LANES },
            colliders,
        };
        pipeline.passes = pipeline.plan_passes(gpu, plan, count as u32, leaves as u32)?;
        Ok(pipeline)
    }

    fn plan_passes(&self, gpu: &Gpu, plan: &Plan, ragdoll_count: u32, leaves: u32) -> Result<Vec<Pass>> {
        let pass = |shader: &'static str, items: Option<u32>, span: u32, keys: usize| {
            let is_for_level = shader == SEARCH_LEVEL;
            let has_hulls = !is_for_level && self.colliders.has_hulls();
            let constants =
                query_constants(self.query_lanes, is_for_level && plan.level.is_some(), has_hulls)
                    .with_split(plan.body_split);
            let uniform = Buffer::with(gpu, "pass", &[TreePass { ragdoll_count, leaves, span }])?;
            Ok(Pass { shader, kernel: gpu.kernel(shader, &constants)?, items, uniform, keys })
        };
        let runs = (0..).map(|power| MERGED_RUNS.pow(power)).take_while(|&run| run < ragdoll_count);
        let mut passes: Vec<Result<Pass>> = vec![pass(RAGDOLL_BOUNDS, Some(ragdoll_count), 0, 1)];
        passes.extend(
            runs.enumerate().map(|(merges, run)| pass(MERGE_SORT, Some(ragdoll_count), run, merges % 2)),
        );
        let sorted = (passes.len() - 1) % 2;
        // The root's own box is never read.
        passes.extend((1..=leaves.ilog2()).rev().map(|row| pass(REFIT, Some(1 << row), 1 << row, sorted)));
        passes.push(pass(SEARCH_LEVEL, None, 0, sorted));
        let subtrees = if gpu.info().software { (leaves / SUBTREE_LEAVES).clamp(1, MAX_SUBTREES) } else { 1 };
        passes.extend((subtrees..2 * subtrees).map(|root| pass(SEARCH_BODIES, None, root, sorted)));
        if !plan.shots.is_empty() {
            passes.push(pass(STORE_SHOT_HITS, None, 0, sorted));
        }
        passes.into_iter().collect()
    }

    /// Readies a batch against one copy of the bodies. The host's queries bring a job and a status of their own.
    pub(crate) fn bind(
        &self,
        buffers: &Buffers,
        current: usize,
        batch: &Batch<'_>,
        own_job: Option<[&wgpu::Buffer; 2]>,
    ) -> Search {
        let bind = |pass: &Pass| {
            let bindings = pass.kernel.bind(|name| match (name, own_job) {
                ("job", Some([job, _])) => job,
                ("status", Some([_, status])) => status,
                ("geometry", _) if pass.shader != SEARCH_LEVEL => &self.geometry.raw,
                ("tree", _) => &self.tree.raw,
                ("tree_pass", _) => &pass.uniform.raw,
                ("keys", _) => &self.keys[pass.keys].raw,
                ("sorted_keys", _) => &self.keys[1 - pass.keys].raw,
                ("queries", _) => &batch.queries.raw,
                ("results", _) => &batch.results.raw,
                ("overlap_count", _) => &batch.overlap_count.raw,
                _ => buffers.for_variable(name, current, 0),
            });
            (Arc::clone(&pass.kernel), bindings, pass.items)
        };
        let passes = self.passes.iter().filter(|pass| own_job.is_none() || pass.shader != STORE_SHOT_HITS);
        Search { passes: passes.map(bind).collect(), query_lanes: self.query_lanes }
    }
}

/// All the passes of one batch, bound to their buffers.
pub(crate) struct Search {
    passes: Vec<(Arc<Kernel>, wgpu::BindGroup, Option<u32>)>,
    query_lanes: u32,
}

impl Search {
    pub(crate) fn record(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, queries: u32) {
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (kernel, bindings, items) in &self.passes {
            let workgroups = items.map_or(queries.div_ceil(self.query_lanes), |items| items.div_ceil(LANES));
            let [columns, rows] = gpu.fold(workgroups);
            pass.set_pipeline(&kernel.pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(columns, rows, 1);
        }
    }
}
