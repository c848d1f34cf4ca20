//! Materials and their textures, as group 1 of the skins' shaders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use wgpu::{AddressMode, FilterMode, TextureView};

use crate::character::{Alpha, Material, Pixels, Texture, Wrap};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::render::layout;
use crate::render::skin_layout::{MAPS, Sides, material_layout};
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
    /// By the image's address, and whether it is of sRGB colours. With no image, it is white.
    views: HashMap<(Option<usize>, bool), TextureView>,
}

/// The two sets of texture coordinates that a material's vertices carry: the first two that its textures use.
pub(super) fn uv_sets_of(material: Option<&Material>) -> [usize; 2] {
    let mut used = material.into_iter().flat_map(Material::textures).flatten().map(|texture| texture.uv_set);
    let first = used.next().unwrap_or(0);
    [first, used.find(|&set| set != first).unwrap_or(first)]
}

impl<'a> Materials<'a> {
    pub(super) fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, views: HashMap::new() }
    }

    /// With no material, it has its ragdoll's colour.
    pub(super) fn binding_of(&mut self, material: Option<&Material>) -> Result<MaterialBinding> {
        let bare = Material { varies: true, double_sided: true, ..Material::plain("", Vec4::ONE) };
        let material = material.unwrap_or(&bare);
        let uv_sets = uv_sets_of(Some(material));
        let maps = material.textures().map(|map| map.filter(|map| uv_sets.contains(&map.uv_set)));
        let numbers = numbers_of(material, maps, uv_sets);
        let has_maps = maps[1..].iter().any(Option::is_some);
        let sides = Sides { cuts_out: numbers.cutoff > 0.0, shows_backs: material.double_sided, has_maps };
        let numbers = Buffer::with(self.gpu, "material", &[numbers])?;
        let mut bound: Vec<(TextureView, wgpu::Sampler)> = Vec::new();
        for (map, is_colour) in maps.into_iter().zip([true, false, false, true]) {
            bound.push((self.view_of(map, is_colour)?, sampler_of(self.gpu, map)));
        }
        let of_maps = bound.iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let entries: Vec<wgpu::BindGroupEntry> = (0..)
            .zip([crate::gpu::sized_binding(&numbers.raw)].into_iter().chain(of_maps))
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &material_layout(self.gpu);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        Ok(MaterialBinding { sides, group: self.gpu.device.create_bind_group(&descriptor) })
    }

    fn view_of(&mut self, texture: Option<&Texture>, is_colour: bool) -> Result<TextureView> {
        let key = (texture.map(|texture| Arc::as_ptr(&texture.image).addr()), is_colour);
        if !self.views.contains_key(&key) {
            let white = Pixels { size: [1, 1], rgba: vec![u8::MAX; 4] };
            let pixels = texture.map_or(&white, |texture| texture.image.pixels());
            self.views.insert(key, upload(self.gpu, pixels, is_colour)?);
        }
        Ok(self.views[&key].clone())
    }
}

fn numbers_of(
    material: &Material,
    maps: [Option<&Texture>; MAPS],
    uv_sets: [usize; 2],
) -> layout::MaterialBinding {
    let rows_of = |map: Option<&Texture>| {
        let Some(Texture { transform, uv_set, .. }) = map else { return [Vec4::ZERO; 3] };
        let row = |index: usize| Vec4::from((transform.matrix2.row(index), Vec2::ZERO));
        let [across, down] = [row(0), row(1)].map(|row| if *uv_set == uv_sets[0] { row } else { row.zwxy() });
        [across, down, Vec4::from((transform.translation, Vec2::ZERO))]
    };
    let [_, _, normal_map, emission_map] = maps;
    let has_lost_emission_map = material.emission_texture.is_some() && emission_map.is_none();
    layout::MaterialBinding {
        colour: material.colour,
        map_rows: bytemuck::cast(maps.map(rows_of)),
        emission: if has_lost_emission_map { Vec3::ZERO } else { material.emission.max(Vec3::ZERO) },
        cutoff: match material.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Cutoff(cutoff) => cutoff,
            // Glass is drawn solid, where cutting would take it all.
            Alpha::Blend => BLEND_CUTOFF * material.colour.w,
        },
        varies: material.varies.into(),
        roughness: material.roughness,
        metallic: material.metallic,
        normal_scale: normal_map.map_or(0.0, |_| material.normal_scale),
    }
}

fn upload(gpu: &Gpu, pixels: &Pixels, is_colour: bool) -> Result<TextureView> {
    let extent = |[width, height]: [u32; 2]| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: extent(pixels.size),
        mip_level_count: extent(pixels.size).max_mips(wgpu::TextureDimension::D2),
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if is_colour { wgpu::TextureFormat::Rgba8UnormSrgb } else { wgpu::TextureFormat::Rgba8Unorm },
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
