//! The texture that `shaders/sim/template_rows.wgsl` reads.

use std::mem::offset_of;

use wgpu::util::DeviceExt;

use crate::gpu::Gpu;
use crate::sim::layout::{TEMPLATE_COLUMNS, TEMPLATE_ROWS, Template};

const TEXEL: usize = 16;

pub(super) fn template_rows(gpu: &Gpu, templates: &[Template]) -> wgpu::TextureView {
    let width = templates.len().clamp(1, TEMPLATE_COLUMNS as usize);
    let height = templates.len().div_ceil(width).max(1) * TEMPLATE_ROWS as usize;
    let (shape, joint) = (offset_of!(Template, shape), offset_of!(Template, joint));
    let of_body = [shape, shape + TEXEL, offset_of!(Template, linear_damping)];
    let offsets = of_body.into_iter().chain((joint..).step_by(TEXEL)).take(TEMPLATE_ROWS as usize);
    let mut texels: Vec<[u8; TEXEL]> = vec![[0; TEXEL]; width * height];
    for (row, offset) in offsets.enumerate() {
        for (kind, template) in templates.iter().enumerate() {
            texels[(kind / width * TEMPLATE_ROWS as usize + row) * width + kind % width]
                .copy_from_slice(&bytemuck::bytes_of(template)[offset..][..TEXEL]);
        }
    }
    let descriptor = wgpu::TextureDescriptor {
        label: Some("rigs"),
        size: wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let order = wgpu::util::TextureDataOrder::default();
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, texels.as_flattened());
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}
