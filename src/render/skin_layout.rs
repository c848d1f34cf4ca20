//! What the pipelines that draw skins take: their vertices and their materials.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::gpu::Gpu;

/// The strongest are kept.
pub(super) const MAX_INFLUENCES: usize = 8;
/// A material's textures.
pub(super) const MAPS: usize = 4;

/// As `shaders/render/skins/skinned.wgsl` has it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub(super) position: Vec3,
    pub(super) owners: [u16; 2],
    pub(super) normal: [i16; 4],
    pub(super) uvs: [Vec2; 2],
    pub(super) colour: [u8; 4],
    pub(super) bindings: [u16; MAX_INFLUENCES],
    pub(super) weights: [u16; MAX_INFLUENCES],
}

pub(super) fn vertex_layout() -> wgpu::VertexBufferLayout<'static> {
    const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Uint16x2, 2 => Snorm16x4, 3 => Float32x4, 4 => Unorm8x4, 5 => Uint32x4, 6 => Uint32x4,
    ];
    let array_stride = size_of::<Vertex>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Vertex, attributes: ATTRIBUTES }
}

/// What decides a material's pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sides {
    pub(super) cuts_out: bool,
    pub(super) shows_backs: bool,
    /// Whether it has any texture besides its colour's.
    pub(super) has_maps: bool,
}

pub(super) fn material_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let numbers = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let map = [
        wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    ];
    let types = [numbers].into_iter().chain(map.repeat(MAPS));
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<wgpu::BindGroupLayoutEntry> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
