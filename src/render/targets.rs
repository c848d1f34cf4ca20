//! The textures that a picture passes through.

use wgpu::{TextureFormat, TextureSampleType, TextureUsages, TextureView, TextureViewDimension};

use super::layout::CASCADES;
use crate::error::{Error, Result};
use crate::gpu::Gpu;

/// The one count besides 1 that every GPU supports.
pub(super) const SAMPLES: u32 = 4;
pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const NORMAL: TextureFormat = TextureFormat::Rgb10a2Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const OCCLUSION: TextureFormat = TextureFormat::Rg32Float;
/// The shadow map is twice as wide as the picture, within these numbers of texels.
const SHADOW_SIDES: [u32; 2] = [1024, 4096];

/// Textures as group 1 of a shader.
pub(super) struct Inputs {
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) group: wgpu::BindGroup,
}

pub(super) struct Targets {
    pub(super) colours: TextureView,
    pub(super) normals: TextureView,
    pub(super) emissions: TextureView,
    pub(super) depths: TextureView,
    pub(super) occlusion: TextureView,
    pub(super) shadow_layers: [TextureView; CASCADES],
    pub(super) shadow_side: u32,
    pub(super) for_occlusion: Inputs,
    pub(super) for_light: Inputs,
}

impl Targets {
    pub(super) fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let ([width, height], most) = (size, gpu.limits.max_texture_dimension_2d);
        if size.iter().any(|side| !(1..=most).contains(side)) {
            let name = &gpu.info().name;
            return Err(Error::input(format!(
                "a picture cannot be {width}x{height}: on {name}, each side must be from 1 to {most} pixels"
            )));
        }
        let usage = TextureUsages::TEXTURE_BINDING;
        let whole = |format, samples| {
            texture(gpu, [width, height, 1], format, samples, usage)
                .map(|made| made.create_view(&Default::default()))
        };
        let (colours, normals, emissions) =
            (whole(COLOUR, SAMPLES)?, whole(NORMAL, SAMPLES)?, whole(COLOUR, SAMPLES)?);
        let (depths, occlusion) = (whole(DEPTH, SAMPLES)?, whole(OCCLUSION, 1)?);
        let shadow_side = (2 * width.max(height)).clamp(SHADOW_SIDES[0], SHADOW_SIDES[1]);
        let shadow_map = texture(gpu, [shadow_side, shadow_side, CASCADES as u32], DEPTH, 1, usage)?;
        let shadow_layers = std::array::from_fn(|layer| {
            shadow_map.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        });
        let shadow_map = shadow_map.create_view(&Default::default());
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });

        // In the order of the shaders' bindings.
        let entries = [
            input(&colours),
            input(&normals),
            input(&depths),
            input(&occlusion),
            input(&emissions),
            input(&shadow_map),
            (
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                wgpu::BindingResource::Sampler(&shadow_sampler),
            ),
        ];
        let (for_occlusion, for_light) = (Inputs::new(gpu, &entries[..3]), Inputs::new(gpu, &entries));
        Ok(Self {
            colours,
            normals,
            emissions,
            depths,
            occlusion,
            shadow_layers,
            shadow_side,
            for_occlusion,
            for_light,
        })
    }
}

type Input<'a> = (wgpu::BindingType, wgpu::BindingResource<'a>);

fn input(view: &TextureView) -> Input<'_> {
    let texture = view.texture();
    let is_array = texture.depth_or_array_layers() > 1;
    let kind = wgpu::BindingType::Texture {
        sample_type: match texture.format() {
            DEPTH => TextureSampleType::Depth,
            _ => TextureSampleType::Float { filterable: false },
        },
        view_dimension: if is_array { TextureViewDimension::D2Array } else { TextureViewDimension::D2 },
        multisampled: texture.sample_count() > 1,
    };
    (kind, wgpu::BindingResource::TextureView(view))
}

impl Inputs {
    fn new(gpu: &Gpu, inputs: &[Input]) -> Self {
        let visibility = wgpu::ShaderStages::FRAGMENT;
        let (kinds, entries): (Vec<_>, Vec<_>) = (0..)
            .zip(inputs.iter().cloned())
            .map(|(binding, (ty, resource))| {
                let kind = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
                (kind, wgpu::BindGroupEntry { binding, resource })
            })
            .unzip();
        let layout = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries };
        Self { group: gpu.device.create_bind_group(&descriptor), layout }
    }
}

/// A texture to draw into.
pub(super) fn texture(
    gpu: &Gpu,
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> Result<wgpu::Texture> {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    create_texture(gpu, &descriptor, "use a smaller picture")
}

/// Running out of memory is an error that the device survives.
pub(super) fn create_texture(
    gpu: &Gpu,
    descriptor: &wgpu::TextureDescriptor,
    advice: &str,
) -> Result<wgpu::Texture> {
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let texture = gpu.device.create_texture(descriptor);
    match pollster::block_on(scope.pop()) {
        Some(_) => Err(Error::gpu(format!("{} is out of memory; {advice}", gpu.info().name))),
        None => gpu.check().map(|()| texture),
    }
}
