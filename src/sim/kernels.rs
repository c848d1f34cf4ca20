//! The stages of a step, and recording them.

use std::sync::Arc;

use super::buffers::Buffers;
use super::plan::Plan;
use crate::gpu::{Gpu, Kernel};
use crate::io::Result;

/// One kernel's part in a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Clear,
    Bounds,
    LinkLevels,
    Neighbours,
    Pairs,
    Substep,
    Mark,
    Sample,
}

impl Stage {
    pub(super) const ALL: [Self; 8] = [
        Self::Clear,
        Self::Bounds,
        Self::LinkLevels,
        Self::Neighbours,
        Self::Pairs,
        Self::Substep,
        Self::Mark,
        Self::Sample,
    ];
    /// Finds each group's neighbours. It can be run again with the same result.
    pub(super) const SEARCH: [Self; 4] = [Self::Clear, Self::Bounds, Self::LinkLevels, Self::Neighbours];

    pub(super) fn shader(self) -> &'static str {
        match self {
            Self::Clear => "sim/broad/clear",
            Self::Bounds => "sim/broad/bounds",
            Self::LinkLevels => "sim/broad/link_levels",
            Self::Neighbours => "sim/broad/neighbours",
            Self::Pairs => "sim/broad/pairs",
            Self::Substep => "sim/solve/substep",
            Self::Mark => "sim/measure/mark",
            Self::Sample => "sim/measure/sample",
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.shader().rsplit('/').next().unwrap_or_default()
    }

    /// The workgroups of each of the stage's dispatches: one dispatch, or one for each page.
    fn workgroups(self, plan: &Plan, buffers: &Buffers) -> Vec<u32> {
        match self {
            Self::Clear => vec![buffers.cells.div_ceil(256) as u32],
            Self::LinkLevels | Self::Neighbours => vec![plan.groups.div_ceil(64) as u32],
            Self::Bounds | Self::Mark | Self::Sample => vec![plan.workgroups as u32],
            Self::Pairs | Self::Substep => buffers.pages.iter().map(|page| page.info.workgroups).collect(),
        }
    }
}

struct Dispatch {
    /// One for each copy of the bodies.
    bindings: [wgpu::BindGroup; 2],
    workgroups: u32,
}

/// Every stage's pipeline, bound to a world's buffers.
pub(super) struct Kernels {
    stages: Vec<(Arc<Kernel>, Vec<Dispatch>)>,
    pub(super) row_length: u32,
}

impl Kernels {
    /// Cheap once the device has compiled the same features, so it is called again when a buffer is replaced.
    pub(super) fn new(gpu: &Gpu, plan: &Plan, buffers: &Buffers) -> Result<Self> {
        let constants = plan.features.constants(plan.lanes);
        let prepare = |stage: Stage| -> Result<(Arc<Kernel>, Vec<Dispatch>)> {
            let kernel = gpu.kernel(stage.shader(), &constants)?;
            let dispatch = |(page, workgroups): (usize, u32)| Dispatch {
                bindings: [0, 1].map(|current| kernel.bind(gpu, |name| buffers.named(name, current, page))),
                workgroups,
            };
            let dispatches = stage.workgroups(plan, buffers).into_iter().enumerate().map(dispatch).collect();
            Ok((kernel, dispatches))
        };
        Ok(Self {
            stages: Stage::ALL.into_iter().map(prepare).collect::<Result<_>>()?,
            row_length: gpu.limits.max_compute_workgroups_per_dimension.min(1 << 15),
        })
    }

    pub(super) fn record(&self, pass: &mut wgpu::ComputePass<'_>, stage: Stage, current: usize) {
        let (kernel, dispatches) = &self.stages[stage as usize];
        pass.set_pipeline(&kernel.pipeline);
        for dispatch in dispatches {
            // Rows are equally long, so the last may have workgroups to spare; the kernels skip them.
            let rows = dispatch.workgroups.div_ceil(self.row_length);
            pass.set_bind_group(0, &dispatch.bindings[current], &[]);
            pass.dispatch_workgroups(dispatch.workgroups.min(self.row_length), rows, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::layout::STRUCTS;
    use super::super::plan::Features;
    use super::Stage;
    use crate::gpu::shader::Source;

    #[test]
    fn shared_structs_have_the_layouts_of_the_shaders() {
        let mut seen = HashSet::new();
        for stage in Stage::ALL {
            let source = Source::assemble(stage.shader(), &Features::default().constants(64));
            let module = naga::front::wgsl::parse_str(&source.text)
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
