//! What the passes of one picture share.

use bytemuck::Zeroable;
use glam::{UVec2, Vec3Swizzles};

use super::camera::Camera;
use super::layout::{self, Anchor, Cascade, GRID_PERIOD, View, WORKGROUP_SIZE};
use super::pipelines::{PassKind, Pipelines};
use super::shadows::{Shadows, to_sun};
use super::style::{Show, Style};
use crate::gpu::{Gpu, Kernel};
use crate::sim::World;
use crate::sim::layout::NONE;

/// Haze is half thick at this multiple of the depth of the crowd's far side, or of the eye's height if that
/// is more. So it blends the ground into the sky at any scale, and leaves the crowd clear.
const HAZE_BY_CROWD: f32 = 7.0;
const HAZE_BY_HEIGHT: f32 = 15.0;

/// The light and the ground.
pub(super) struct Lighting {
    pub(super) shadows: Shadows,
    pub(super) ragdoll_size: f32,
    pub(super) has_ground: bool,
}

impl Lighting {
    pub(super) fn view(&self, camera: &Camera, size: [u32; 2], style: &Style, world: Option<&World>) -> View {
        let Self { shadows, ragdoll_size, has_ground } = self;
        let size = UVec2::from(size).as_vec2();
        let [right, up, forward] = camera.axes();
        // From below, the ground would hide everything.
        let eye_height = if *has_ground { camera.eye.y.max(0.0) as f32 } else { 0.0 };
        let overlays = [(layout::SKELETONS, style.skeletons), (layout::LIMITS, style.limits)];
        View {
            eye: Anchor::at(world.map_or(camera.eye, |world| camera.eye - world.origin())),
            right,
            pixel: 2.0 * camera.half_height() / size.y,
            up,
            eye_height,
            forward,
            haze_distance: (HAZE_BY_CROWD * shadows.farthest.max(*ragdoll_size))
                .max(HAZE_BY_HEIGHT * eye_height),
            to_sun: to_sun(),
            ragdoll_size: *ragdoll_size,
            size,
            grid_offset: camera.eye.xz().map(|along| along.rem_euclid(GRID_PERIOD.into())).as_vec2(),
            cascades: std::array::from_fn(|layer| {
                shadows.cascades.get(layer).copied().unwrap_or(Cascade::zeroed())
            }),
            cascade_count: shadows.cascades.len() as u32,
            colouring: style.colouring as u32,
            focus: style.focus.map_or(NONE, |ragdoll| ragdoll.index() as u32),
            skin_distance: if style.show == Show::Colliders {
                0.0
            } else {
                style.skin_distance.unwrap_or(f32::MAX)
            },
            overlays: overlays.iter().map(|&(bit, is_on)| bit * u32::from(is_on)).sum(),
            ragdolls: world.map_or(0, |world| world.ragdoll_count() as u32),
            last_step: world.map_or(0, |world| world.steps().saturating_sub(1)),
            _padding: 0,
        }
    }
}

/// A render pass that has begun.
pub(super) struct PassEncoder<'a> {
    pub(super) raw: wgpu::RenderPass<'a>,
    pub(super) pipelines: &'a mut Pipelines,
    pub(super) kind: PassKind,
    /// Of the picture.
    pub(super) format: wgpu::TextureFormat,
    /// 0 for the picture, or 1 more than the layer of the shadow map.
    pub(super) number: usize,
    pub(super) view: &'a wgpu::Buffer,
    pub(super) layer: &'a wgpu::Buffer,
}

impl<'a> PassEncoder<'a> {
    /// `buffer` gives all but the view and the layer.
    pub(super) fn set_pipeline<'b>(
        &mut self,
        drawing: super::pipelines::Geometry,
        buffer: impl Fn(&str) -> &'b wgpu::Buffer,
    ) where
        'a: 'b,
    {
        let (view, layer) = (self.view, self.layer);
        self.pipelines.set(&mut self.raw, (drawing, self.kind), self.format, |name| match name {
            "view" => view,
            "layer" => layer,
            _ => buffer(name),
        });
    }
}

/// Runs a kernel that strides over this many items.
pub(super) fn dispatch<'a>(
    gpu: &Gpu,
    pass: &mut wgpu::ComputePass,
    kernel: &Kernel,
    items: usize,
    buffer: impl Fn(&str) -> &'a wgpu::Buffer,
) {
    pass.set_pipeline(&kernel.pipeline);
    pass.set_bind_group(0, &kernel.bind(buffer), &[]);
    let workgroups = (items as u32).div_ceil(WORKGROUP_SIZE);
    pass.dispatch_workgroups(workgroups.min(gpu.limits.max_compute_workgroups_per_dimension), 1, 1);
}
