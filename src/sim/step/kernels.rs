//! The stages of a step, and recording them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::buffers::{Buffers, PageBuffers};
use super::features::Features;
use super::plan::Plan;
use crate::error::Result;
use crate::gpu::{Gpu, Kernel};

/// What a stage has an invocation for.
#[derive(Clone, Copy, PartialEq)]
enum Each {
    GridSlot,
    Group,
    Lane,
    /// These take a dispatch for each page.
    PageLane,
    AwakeLane,
    Ragdoll,
    Workgroup,
    Page,
}

/// Declares the stages: each one's shader, what it runs over, and whether a world's features call for it.
macro_rules! stages {
    ($features:ident; $($stage:ident: $shader:literal, $each:ident, $is_needed:expr;)*) => {
        /// One kernel's part in a job.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
        pub(super) enum Stage {
            $($stage,)*
        }

        impl Stage {
            pub(super) const ALL: &[Self] = &[$(Self::$stage,)*];

            fn shader(self) -> &'static str {
                [$($shader,)*][self as usize]
            }

            fn each(self) -> Each {
                [$(Each::$each,)*][self as usize]
            }

            fn is_needed(self, $features: Features) -> bool {
                [$($is_needed,)*][self as usize]
            }
        }
    };
}

// A step runs these in order, as far as `Settle`. If a pool overflows it is taken up again from `Clear`, so
// everything from there to the stage that overflowed must give the same result when it is run again.
stages! {
    features;
    Hurt: "sim/direct/hurt", Ragdoll, features.damage;
    Direct: "sim/direct/direct", Ragdoll, features.directed;
    Tread: "sim/direct/tread", Ragdoll, features.animation && features.contacts.level;
    Animate: "sim/animate/animate", PageLane, features.animation;
    Clear: "sim/broad/clear", GridSlot, true;
    Bounds: "sim/broad/bounds", Lane, true;
    LinkLevels: "sim/broad/link_levels", Group, true;
    Neighbours: "sim/broad/neighbours", Group, true;
    Disturb: "sim/sleep/disturb", Lane, features.sleep;
    ClearRoster: "sim/sleep/clear_roster", Page, features.sleep;
    RollCall: "sim/sleep/roll_call", Workgroup, features.sleep;
    Pairs: "sim/broad/pairs", AwakeLane, true;
    Manifolds: "sim/contacts/find_manifolds", AwakeLane, features.contacts.shapes;
    Statics: "sim/contacts/find_statics", AwakeLane, features.contacts.has_statics();
    Measure: "sim/measure/measure", AwakeLane, true;
    Record: "sim/measure/record", Ragdoll, true;
    Substep: "sim/solve/substep", AwakeLane, true;
    Guard: "sim/contacts/guard", AwakeLane, features.contacts.level;
    Settle: "sim/direct/settle", Ragdoll, features.settles();
    Mark: "sim/measure/mark", Lane, true;
    Sample: "sim/measure/sample", Lane, true;
}

impl Stage {
    /// The stages in a range that a world needs.
    pub(super) fn between(range: RangeInclusive<Self>, features: Features) -> Vec<Self> {
        Self::ALL.iter().copied().filter(|stage| range.contains(stage) && stage.is_needed(features)).collect()
    }

    /// Those of a step.
    pub(super) fn of_step(features: Features, is_measured: bool) -> Vec<Self> {
        let mut stages = Self::between(Self::Hurt..=Self::Settle, features);
        stages.retain(|stage| is_measured || !matches!(stage, Self::Measure | Self::Record));
        stages
    }

    pub(super) fn name(self) -> &'static str {
        self.shader().rsplit('/').next().unwrap_or_default()
    }

    /// The size of each of the stage's dispatches.
    fn sizes(self, gpu: &Gpu, plan: &Plan, buffers: &Buffers) -> Vec<Size> {
        let fixed =
            |items: usize, per_workgroup: usize| Size::Fixed(fold(gpu, items.div_ceil(per_workgroup) as u32));
        let paged = |size: &dyn Fn(&PageBuffers) -> Size| buffers.pages.iter().map(size).collect();
        match self.each() {
            Each::GridSlot => vec![fixed(buffers.cells, 256)],
            Each::Group if plan.features.breaks => vec![Size::Counted(buffers.group_dispatch.raw.clone())],
            Each::Group => vec![fixed(plan.groups, 64)],
            Each::Lane => vec![fixed(plan.workgroups, 1)],
            Each::AwakeLane if plan.features.sleep => paged(&|page| Size::Counted(page.roster.raw.clone())),
            Each::PageLane | Each::AwakeLane => paged(&|page| fixed(page.info.workgroups as usize, 1)),
            Each::Ragdoll => paged(&|page| fixed(page.info.ragdolls as usize, 64)),
            Each::Workgroup => paged(&|page| fixed(page.info.workgroups as usize, 64)),
            Each::Page => paged(&|_| fixed(1, 1)),
        }
    }
}

/// Workgroups in each row of a dispatch that is too long for one dimension.
pub(super) fn row_length(gpu: &Gpu) -> u32 {
    gpu.limits.max_compute_workgroups_per_dimension.min(1 << 15)
}

/// Rows are equally long, so the last may have workgroups to spare; the kernels skip them.
pub(super) fn fold(gpu: &Gpu, workgroups: u32) -> [u32; 2] {
    [workgroups.min(row_length(gpu)), workgroups.div_ceil(row_length(gpu))]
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

/// The pipelines of the stages that a world needs, bound to its buffers.
pub(super) struct Kernels(Vec<(Stage, Arc<Kernel>, Vec<Dispatch>)>);

impl Kernels {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, buffers: &Buffers) -> Result<Self> {
        let constants = plan.features.constants(plan.lanes);
        let needed = Stage::ALL.iter().filter(|stage| stage.is_needed(plan.features));
        let compiled = needed.map(|&stage| Ok((stage, gpu.kernel(stage.shader(), &constants)?, Vec::new())));
        let mut kernels = Self(compiled.collect::<Result<_>>()?);
        kernels.bind(gpu, plan, buffers);
        Ok(kernels)
    }

    /// Must be called again when a buffer is replaced.
    pub(super) fn bind(&mut self, gpu: &Gpu, plan: &Plan, buffers: &Buffers) {
        for (stage, kernel, dispatches) in &mut self.0 {
            let dispatch = |(page, size): (usize, Size)| Dispatch {
                bindings: [0, 1].map(|current| kernel.bind(gpu, |name| buffers.named(name, current, page))),
                size,
            };
            *dispatches = stage.sizes(gpu, plan, buffers).into_iter().enumerate().map(dispatch).collect();
        }
    }

    fn prepared(&self, stage: Stage) -> &(Stage, Arc<Kernel>, Vec<Dispatch>) {
        self.0.iter().find(|prepared| prepared.0 == stage).expect("a job has only the stages that are needed")
    }

    /// A dispatch for each page, or one for all.
    pub(super) fn dispatch_count(&self, stage: Stage) -> usize {
        self.prepared(stage).2.len()
    }

    /// `current` is the copy of the bodies to read.
    pub(super) fn record(&self, pass: &mut wgpu::ComputePass<'_>, stage: Stage, page: usize, current: usize) {
        let (_, kernel, dispatches) = self.prepared(stage);
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &dispatches[page].bindings[current], &[]);
        match &dispatches[page].size {
            Size::Fixed([columns, rows]) => pass.dispatch_workgroups(*columns, *rows, 1),
            Size::Counted(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::layout::STRUCTS;
    use super::super::{BonePose, constants_for, overwrites, pose_buffer, query};
    use super::Stage;
    use crate::gpu::layout::{StructLayout, assert_layouts, layout_of};
    use crate::gpu::shader::Source;

    fn modules() -> impl Iterator<Item = (&'static str, String)> {
        let others = [overwrites::SHADER, pose_buffer::SHADER].into_iter().chain(query::SHADERS);
        let shaders = Stage::ALL.iter().map(|stage| stage.shader()).chain(others);
        shaders.map(|shader| (shader, Source::assemble(shader, &constants_for(shader)).text))
    }

    #[test]
    fn shaders_are_valid_and_share_the_layouts_of_their_structs() {
        let bone_pose: StructLayout =
            layout_of!(BonePose: position, scale, rotation, ragdoll, rig, body, asleep);
        let modules = modules().map(|module| module.1).chain([BonePose::WGSL.into()]);
        assert_layouts(modules, &[STRUCTS, &[bone_pose]].concat());
    }

    fn has_loop(module: &naga::Module, block: &naga::Block) -> bool {
        block.iter().any(|statement| match statement {
            naga::Statement::Loop { .. } => true,
            naga::Statement::Block(inner) => has_loop(module, inner),
            naga::Statement::If { accept, reject, .. } => {
                has_loop(module, accept) || has_loop(module, reject)
            }
            naga::Statement::Switch { cases, .. } => cases.iter().any(|case| has_loop(module, &case.body)),
            naga::Statement::Call { function, .. } => has_loop(module, &module.functions[*function].body),
            _ => false,
        })
    }

    #[test]
    fn every_kernel_with_a_loop_reports_one_that_is_cut_short() {
        // Each has one loop: over the pages, and over a workgroup's lanes.
        let bounded = [Stage::Clear.shader(), pose_buffer::SHADER];
        for (shader, text) in modules().filter(|module| !bounded.contains(&module.0)) {
            let module = naga::front::wgsl::parse_str(&text).unwrap();
            let main = &text[text.find("fn main(").unwrap()..];
            let reports = main[..main.find("\n}").unwrap()].contains("report_cut_loops();");
            assert_eq!(reports, has_loop(&module, &module.entry_points[0].function.body), "{shader}");
        }
    }
}
