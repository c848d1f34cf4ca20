//! The compiled stages of a world, bound to its buffers.

use std::sync::Arc;

use super::pipeline::{Each, Stage, Work};
use crate::error::Result;
use crate::gpu::shader::{Constants, Source};
use crate::gpu::{Kernel, sized_binding};
use crate::sim::layout::LIST_HEAD_WORDS;
use crate::sim::pack::Plan;
use crate::sim::state::{BufferId, GpuState};

pub(crate) const COMPLEX_PAIRS_SHADER: &str = "sim/solve/complex_pairs";

/// One kernel of a stage.
struct Program {
    shader: &'static str,
    constants: Constants,
    each: Each,
    /// The active list that it runs on, if it runs on active lanes.
    list: usize,
}

fn programs(stage: Stage, plan: &Plan) -> Vec<Program> {
    let of_world = |shader, each| Program { shader, constants: plan.shader_constants(), each, list: 0 };
    match stage.work() {
        Work::Kernel(shader, each) => vec![of_world(shader, each)],
        Work::Passes(shader, count) => {
            let mut programs: Vec<Program> = (0..count).map(|_| of_world(shader, Each::Ragdoll)).collect();
            (0..)
                .zip(&mut programs)
                .for_each(|(pass, program): (u32, _)| _ = program.constants.set("PASS_PARITY", pass % 2));
            programs
        }
        // A stage that is timed must have a dispatch.
        Work::Classes(shader) if plan.classes.all.is_empty() => vec![of_world(shader, Each::ActiveLane)],
        Work::Classes(shader) => {
            let complex = plan
                .features
                .contacts
                .has_complex_pairs()
                .then(|| of_world(COMPLEX_PAIRS_SHADER, Each::ComplexBody));
            let of_class = |(list, class)| Program {
                shader,
                constants: plan.class_constants(class),
                each: Each::ActiveLane,
                list,
            };
            complex.into_iter().chain((1..).zip(&plan.classes.all).map(of_class)).collect()
        }
        Work::HostWrites | Work::Shots => Vec::new(),
    }
}

/// The name and the WGSL of each kernel that a world runs in every substep.
pub(crate) fn substep_shaders(plan: &Plan) -> Vec<(String, String)> {
    let described = |Program { shader, constants, list, .. }| {
        let class = plan.classes.all[..list].last().map(|class| format!(" {:?}", class.features));
        (format!("{shader}{}", class.unwrap_or_default()), Source::assemble(shader, &constants).text)
    };
    programs(Stage::Substep, plan).into_iter().map(described).collect()
}

enum Size {
    Fixed([u32; 2]),
    /// By an earlier kernel, at this word of a buffer.
    Counted(wgpu::Buffer, usize),
}

/// The page and the size of each of a kernel's dispatches.
fn sizes(each: Each, list: usize, state: &GpuState) -> Vec<(usize, Size)> {
    let GpuState { gpu, plan, buffers, .. } = state;
    let fixed =
        |items: usize, per_workgroup: usize| Size::Fixed(gpu.fold(items.div_ceil(per_workgroup) as u32));
    let counted =
        |id: BufferId, page: usize, word: usize| Size::Counted(state.buffer(id, page).clone(), word);
    let is_paged = !matches!(each, Each::GridSlot | Each::Group | Each::Lane | Each::SearchedLane);
    let pages = buffers.pages.iter().enumerate().take(if is_paged { usize::MAX } else { 1 });
    let sizes = pages.filter(|(_, page)| list == 0 || page.list_workgroups[list] > 0).map(|(index, page)| {
        let size = match each {
            Each::GridSlot => fixed(buffers.cells, 256),
            Each::Group if plan.features.breaks => counted(BufferId::GroupDispatch, 0, 0),
            Each::Group => fixed(plan.groups, 64),
            Each::SearchedLane if plan.features.sleep => counted(BufferId::SearchDispatch, 0, 0),
            Each::Lane | Each::SearchedLane => fixed(plan.workgroups, 1),
            Each::PageLane => fixed(page.info.workgroups as usize, 1),
            Each::ActiveLane if plan.features.has_dynamic_lists() => {
                counted(BufferId::ActiveLists, index, list * LIST_HEAD_WORDS as usize)
            }
            Each::ActiveLane => fixed(page.list_workgroups[list] as usize, 1),
            Each::Ragdoll => fixed(page.info.ragdolls as usize, 64),
            Each::ComplexBody => counted(BufferId::ComplexBodies, index, 0),
            Each::Page => fixed(1, 1),
        };
        (index, size)
    });
    sizes.collect()
}

struct Dispatch {
    kernel: Arc<Kernel>,
    /// One for each copy of the bodies.
    bindings: [wgpu::BindGroup; 2],
    size: Size,
}

/// The pipelines of the stages that a world needs.
pub(crate) struct Kernels {
    compiled: Vec<(Stage, Arc<Kernel>, Each, usize)>,
    /// For each stage, in order.
    dispatches: Vec<Vec<Dispatch>>,
}

impl Kernels {
    pub(crate) fn new(state: &GpuState) -> Result<Self> {
        let mut kernels = Self { compiled: Vec::new(), dispatches: Vec::new() };
        for &stage in Stage::ALL.iter().filter(|stage| stage.is_needed(state.plan.features)) {
            for Program { shader, constants, each, list } in programs(stage, &state.plan) {
                kernels.compiled.push((stage, state.gpu.kernel(shader, &constants)?, each, list));
            }
        }
        kernels.bind(state);
        Ok(kernels)
    }

    /// Must be called again when a buffer is replaced.
    pub(crate) fn bind(&mut self, state: &GpuState) {
        self.dispatches = Stage::ALL.iter().map(|_| Vec::new()).collect();
        for (stage, kernel, each, list) in &self.compiled {
            for (page, size) in sizes(*each, *list, state) {
                let bind = |current: usize| {
                    kernel.bind_resources(|name| match name {
                        "template_rows" => wgpu::BindingResource::TextureView(&state.buffers.template_rows),
                        "page" => sized_binding(&state.buffers.pages[page].uniforms[*list].raw),
                        _ => sized_binding(state.buffers.get(BufferId::of_variable(name), current, page)),
                    })
                };
                self.dispatches[*stage as usize].push(Dispatch {
                    kernel: Arc::clone(kernel),
                    bindings: [0, 1].map(bind),
                    size,
                });
            }
        }
    }

    pub(crate) fn dispatch_count(&self, stage: Stage) -> usize {
        self.dispatches[stage as usize].len()
    }

    /// Records one of a stage's dispatches. `current` is the copy of the bodies to read.
    pub(crate) fn record(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        stage: Stage,
        index: usize,
        current: usize,
    ) {
        let Dispatch { kernel, bindings, size } = &self.dispatches[stage as usize][index];
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &bindings[current], &[]);
        match size {
            Size::Fixed([columns, rows]) => pass.dispatch_workgroups(*columns, *rows, 1),
            Size::Counted(buffer, word) => {
                pass.dispatch_workgroups_indirect(buffer, (word * size_of::<u32>()) as u64)
            }
        }
    }
}
