//! Skeletons, joint limits and contacts: kernels list them as strokes, which are drawn over the picture.

use std::sync::Arc;

use super::frame::{PassEncoder, dispatch};
use super::layout;
use super::pipelines::Geometry;
use super::style::Style;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::sim::World;
use crate::sim::layout::Row;

/// More would only hide the picture.
const MAX_STROKES: usize = 1 << 19;
const ROWS_PER_STROKE: usize = 2;

pub(super) struct Overlays {
    /// The arguments of the draw, and then the strokes.
    strokes: Buffer<Row>,
    joints: Option<Arc<Kernel>>,
    contacts: Option<Arc<Kernel>>,
}

impl Overlays {
    pub(super) fn are_in(style: &Style) -> bool {
        style.skeletons || style.limits || style.contacts
    }

    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let rows = (1 + ROWS_PER_STROKE * MAX_STROKES).min(Buffer::<Row>::max_len(gpu));
        Ok(Self { strokes: Buffer::new(gpu, "overlays", rows)?, joints: None, contacts: None })
    }

    pub(super) fn list(
        &mut self,
        pass: &mut wgpu::ComputePass,
        world: &World,
        style: &Style,
        [view, instance_flags]: [&wgpu::Buffer; 2],
    ) -> Result<()> {
        let (gpu, strokes) = (world.gpu(), &self.strokes);
        strokes.write(gpu, 0, &[[0, 1, 0, 0]]);
        let compiled = |kernel: &mut Option<Arc<Kernel>>, path| -> Result<Arc<Kernel>> {
            let compile =
                || gpu.kernel(path, &layout::constants_with(world.gpu_state().plan.shader_constants()));
            Ok(Arc::clone(kernel.insert(kernel.clone().map_or_else(compile, Ok)?)))
        };
        let buffers = |page: usize| {
            move |name: &str| match name {
                "view" | "style" => view,
                "instance_flags" => instance_flags,
                "strokes" => &strokes.raw,
                _ => world.gpu_state().for_variable(name, page),
            }
        };
        if style.contacts {
            let kernel = compiled(&mut self.contacts, "render/overlay/contacts")?;
            for (page, lanes) in world.gpu_state().page_lanes().enumerate() {
                dispatch(gpu, pass, &kernel, lanes, buffers(page));
            }
        }
        if style.skeletons || style.limits {
            let kernel = compiled(&mut self.joints, "render/overlay/joints")?;
            dispatch(gpu, pass, &kernel, world.gpu_state().bodies().len(), buffers(0));
        }
        Ok(())
    }

    pub(super) fn draw(&self, pass: &mut PassEncoder) {
        pass.set_pipeline(Geometry::Strokes, |_| &self.strokes.raw);
        pass.raw.draw_indirect(&self.strokes.raw, 0);
    }
}
