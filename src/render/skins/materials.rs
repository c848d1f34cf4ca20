//! Materials and their textures, as group 1 of the skins' shaders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;
use wgpu::{AddressMode, FilterMode, TextureView};

use crate::character::{Alpha, Material, Pixels, Texture, Wrap};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::render::layout;
use crate::render::skin_layout::{Sides, material_layout};
use crate::render::targets::create_texture;

/// Where a see-through material is cut away: a crowd's triangles cannot be sorted.
const BLEND_CUTOFF: f32 = 0.5;
const ANISOTROPY: u16 = 4;

pub(super) struct MaterialBinding {
    pub(super) sides: Sides,
    pub(super) group: wgpu::BindGroup,
}

/// Uploads each image once.
pub(super) struct Materials<'a> {
    pub(super) gpu: &'a Gpu,
    /// By the image's address. With none, it is white.
    views: HashMap<Option<usize>, TextureView>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, views: HashMap::new() }
    }

    /// With no material, it has its ragdoll's colour.
    pub(super) fn binding_of(&mut self, material: Option<&Material>) -> Result<MaterialBinding> {
        let bare = Material { varies: true, double_sided: true, ..Material::plain("", Vec4::ONE) };
        let Material { colour, texture, alpha, double_sided, varies, .. } = material.unwrap_or(&bare);
        let cutoff = match *alpha {
            Alpha::Opaque => 0.0,
            Alpha::Cutoff(cutoff) => cutoff,
            // Glass is drawn solid, where cutting would take it all.
            Alpha::Blend => BLEND_CUTOFF * colour.w,
        };
        let numbers =
            layout::MaterialBinding { colour: *colour, cutoff, varies: (*varies).into(), _padding: [0; 2] };
        let numbers = Buffer::with(self.gpu, "material", &[numbers])?;
        let (view, sampler) = (self.view_of(texture.as_ref())?, sampler_of(self.gpu, texture.as_ref()));
        let resources = [
            crate::gpu::sized_binding(&numbers.raw),
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        let entries: Vec<wgpu::BindGroupEntry> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &material_layout(self.gpu);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        let sides = Sides { cuts_out: cutoff > 0.0, shows_backs: *double_sided };
        Ok(MaterialBinding { sides, group: self.gpu.device.create_bind_group(&descriptor) })
    }

    fn view_of(&mut self, texture: Option<&Texture>) -> Result<TextureView> {
        let key = texture.map(|texture| Arc::as_ptr(&texture.image).addr());
        if !self.views.contains_key(&key) {
            let white = Pixels { size: [1, 1], rgba: vec![u8::MAX; 4] };
            self.views
                .insert(key, upload(self.gpu, texture.map_or(&white, |texture| texture.image.pixels()))?);
        }
        Ok(self.views[&key].clone())
    }
}

fn upload(gpu: &Gpu, pixels: &Pixels) -> Result<TextureView> {
    let extent = |[width, height]: [u32; 2]| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: extent(pixels.size),
        mip_level_count: extent(pixels.size).max_mips(wgpu::TextureDimension::D2),
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    };
    let texture = create_texture(gpu, &descriptor, "show colliders, or use smaller textures")?;
    let levels = std::iter::successors(Some(pixels.clone()), |larger| Some(larger.halved()));
    for (mip_level, level) in (0..texture.mip_level_count()).zip(levels) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * level.size[0]), ..Default::default() };
        let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        gpu.queue.write_texture(target, &level.rgba, layout, extent(level.size));
    }
    Ok(texture.create_view(&Default::default()))
}

fn sampler_of(gpu: &Gpu, texture: Option<&Texture>) -> wgpu::Sampler {
    let Some(texture) = texture else { return gpu.device.create_sampler(&Default::default()) };
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        // It is very slow in software.
        anisotropy_clamp: if texture.nearest || gpu.info().software { 1 } else { ANISOTROPY },
        ..Default::default()
    })
}
