//! The compiled stages of a world, bound to its buffers.

use std::sync::Arc;

use super::pipeline::{Each, Stage, Work};
use crate::error::Result;
use crate::gpu::Kernel;
use crate::sim::state::{GpuState, PageBuffers};

/// The size of each of a kernel's dispatches.
fn sizes(each: Each, GpuState { gpu, plan, buffers, .. }: &GpuState) -> Vec<Size> {
    let fixed =
        |items: usize, per_workgroup: usize| Size::Fixed(gpu.fold(items.div_ceil(per_workgroup) as u32));
    let paged = |size: &dyn Fn(&PageBuffers) -> Size| buffers.pages.iter().map(size).collect();
    match each {
        Each::GridSlot => vec![fixed(buffers.cells, 256)],
        Each::Group if plan.features.breaks => vec![Size::Counted(buffers.group_dispatch.raw.clone())],
        Each::Group => vec![fixed(plan.groups, 64)],
        Each::Lane => vec![fixed(plan.workgroups, 1)],
        Each::ActiveLane if plan.features.sleep => paged(&|page| Size::Counted(page.active_list.raw.clone())),
        Each::PageLane | Each::ActiveLane => paged(&|page| fixed(page.info.workgroups as usize, 1)),
        Each::Ragdoll => paged(&|page| fixed(page.info.ragdolls as usize, 64)),
        Each::Workgroup => paged(&|page| fixed(page.info.workgroups as usize, 64)),
        Each::Page => paged(&|_| fixed(1, 1)),
    }
}

enum Size {
    Fixed([u32; 2]),
    /// By an earlier kernel, at the start of this buffer.
    Counted(wgpu::Buffer),
}

struct Dispatch {
    /// One for each copy of the bodies.
    bindings: [wgpu::BindGroup; 2],
    size: Size,
}

struct BoundStage {
    stage: Stage,
    each: Each,
    kernel: Arc<Kernel>,
    dispatches: Vec<Dispatch>,
}

/// The pipelines of the stages that a world needs.
pub(crate) struct Kernels(Vec<BoundStage>);

impl Kernels {
    pub(crate) fn new(state: &GpuState) -> Result<Self> {
        let (constants, mut kernels) = (state.plan.shader_constants(), Self(Vec::new()));
        for &stage in Stage::ALL.iter().filter(|stage| stage.is_needed(state.plan.features)) {
            if let Work::Kernel(shader, each) = stage.work() {
                let kernel = state.gpu.kernel(shader, &constants)?;
                kernels.0.push(BoundStage { stage, each, kernel, dispatches: Vec::new() });
            }
        }
        kernels.bind(state);
        Ok(kernels)
    }

    /// Must be called again when a buffer is replaced.
    pub(crate) fn bind(&mut self, state: &GpuState) {
        for BoundStage { each, kernel, dispatches, .. } in &mut self.0 {
            let dispatch = |(page, size): (usize, Size)| {
                let bind = |current| kernel.bind(|name| state.buffers.for_variable(name, current, page));
                Dispatch { bindings: [0, 1].map(bind), size }
            };
            *dispatches = sizes(*each, state).into_iter().enumerate().map(dispatch).collect();
        }
    }

    fn bound(&self, stage: Stage) -> &BoundStage {
        self.0.iter().find(|bound| bound.stage == stage).expect("a job has only the stages that are needed")
    }

    /// A dispatch for each page, or one for all.
    pub(crate) fn dispatch_count(&self, stage: Stage) -> usize {
        self.bound(stage).dispatches.len()
    }

    /// `current` is the copy of the bodies to read.
    pub(crate) fn record(&self, pass: &mut wgpu::ComputePass<'_>, stage: Stage, page: usize, current: usize) {
        let BoundStage { kernel, dispatches, .. } = self.bound(stage);
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &dispatches[page].bindings[current], &[]);
        match &dispatches[page].size {
            Size::Fixed([columns, rows]) => pass.dispatch_workgroups(*columns, *rows, 1),
            Size::Counted(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
        }
    }
}
