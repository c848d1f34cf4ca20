//! The stages of a step, and recording them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::buffers::{Buffers, PageBuffers};
use super::features::Features;
use super::plan::Plan;
use crate::gpu::{Gpu, Kernel};
use crate::io::Result;

/// What a stage has an invocation for.
#[derive(Clone, Copy, PartialEq)]
enum Each {
    GridSlot,
    Group,
    Lane,
    /// These take a dispatch for each page.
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
    Animate: "sim/animate/animate", AwakeLane, features.animation;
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
    Substep: "sim/solve/substep", AwakeLane, true;
    Guard: "sim/contacts/guard", AwakeLane, features.contacts.level;
    Settle: "sim/direct/settle", Ragdoll, features.settles();
    Mark: "sim/measure/mark", Lane, true;
    Sample: "sim/measure/sample", Lane, true;
    Record: "sim/measure/record", Ragdoll, true;
}

impl Stage {
    /// The stages in a range that a world needs.
    pub(super) fn between(range: RangeInclusive<Self>, features: Features) -> Vec<Self> {
        Self::ALL.iter().copied().filter(|stage| range.contains(stage) && stage.is_needed(features)).collect()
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
            Each::AwakeLane => paged(&|page| fixed(page.info.workgroups as usize, 1)),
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

    /// `current` is the copy of the bodies to read.
    pub(super) fn record(&self, pass: &mut wgpu::ComputePass<'_>, stage: Stage, current: usize) {
        for (_, kernel, dispatches) in self.0.iter().filter(|prepared| prepared.0 == stage) {
            pass.set_pipeline(&kernel.pipeline);
            for dispatch in dispatches {
                pass.set_bind_group(0, &dispatch.bindings[current], &[]);
                match &dispatch.size {
                    Size::Fixed([columns, rows]) => pass.dispatch_workgroups(*columns, *rows, 1),
                    Size::Counted(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::layout::STRUCTS;
    use super::super::{overwrites, pose_buffer, query};
    use super::{Features, Stage};
    use crate::gpu::shader::Source;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn shaders_are_valid_and_share_the_layouts_of_their_structs() {
        let mut seen = HashSet::new();
        let shaders =
            Stage::ALL.iter().map(|stage| stage.shader()).chain([overwrites::SHADER, pose_buffer::SHADER]);
        let stages = shaders.map(|shader| (shader, Features::default().constants(64)));
        for (shader, constants) in
            stages.chain(query::SHADERS.map(|path| (path, query::constants(64, true, true))))
        {
            let source = Source::assemble(shader, &constants);
            let module = naga::front::wgsl::parse_str(&source.text)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source.text)));
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
            validator
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source.text)));
            for (_, declared) in module.types.iter() {
                let naga::TypeInner::Struct { members, span } = &declared.inner else { continue };
                let Some(&(name, size, fields)) =
                    STRUCTS.iter().find(|known| Some(known.0) == declared.name.as_deref())
                else {
                    continue;
                };
                let in_shader: Vec<_> = members
                    .iter()
                    .map(|field| (field.name.as_deref().unwrap(), field.offset as usize))
                    .collect();
                let in_rust: Vec<_> =
                    fields.iter().copied().filter(|field| !field.0.starts_with('_')).collect();
                assert_eq!((in_shader, *span as usize), (in_rust, size), "{name}");
                seen.insert(name);
            }
        }
        assert_eq!(seen, STRUCTS.iter().map(|known| known.0).collect());
    }
}
