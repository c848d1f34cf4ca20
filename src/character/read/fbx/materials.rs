//! Materials and their textures. They change no physics, so a fault in one is a warning.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::vector4;
use crate::character::read::images::{Allowance, Role};
use crate::character::read::materials::PLAIN_GREY;
use crate::character::{Alpha, Image, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::io::{named_file, read_bytes};

/// Reads each material and image once, when it is first used.
pub(super) struct Materials<'a> {
    folder: &'a Path,
    materials: HashMap<u32, Arc<Material>>,
    images: HashMap<u32, Option<Arc<Image>>>,
    allowance: Allowance,
    pub(super) warnings: Vec<String>,
    /// What a bake will lack.
    pub(super) left_out: Vec<String>,
}

/// The texture that gives a material its colour.
pub(super) fn texture_of(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    material.pbr.base_color.texture.as_deref().map(file_texture)
}

/// The first layer of a layered texture.
fn file_texture(texture: &ufbx::Texture) -> &ufbx::Texture {
    texture.file_textures.first().map_or(texture, |file| &**file)
}

impl<'a> Materials<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        let (materials, images, warnings, left_out) = Default::default();
        Self { folder, materials, images, allowance: Allowance::new(), warnings, left_out }
    }

    pub(super) fn get(&mut self, source: &ufbx::Material) -> Arc<Material> {
        if let Some(material) = self.materials.get(&source.element.typed_id) {
            return material.clone();
        }
        let colour = Some(vector4(source.pbr.base_color.value_vec4).with_w(1.0));
        let colour = colour.filter(|colour| source.pbr.base_color.has_value && colour.is_finite());
        let mut material =
            Material::plain(&*source.element.name, colour.unwrap_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE));
        // FBX has no such flag, and the programs that write it draw both sides.
        material.double_sided = true;
        if texture_of(source).is_some() {
            material.texture = self.texture(&source.pbr.base_color, Role::Colour);
            // A texture takes the colour's place, where in glTF it multiplies it.
            material.colour = if material.texture.is_some() { Vec4::ONE } else { PLAIN_GREY };
            if source.fbx.transparency_color.texture.is_some()
                || source.fbx.transparency_factor.texture.is_some()
            {
                material.alpha = Alpha::Cutoff(0.5);
            }
        }
        self.read_finish(source, &mut material);
        self.note_unused_textures(source, &material);
        self.materials.entry(source.element.typed_id).or_insert(Arc::new(material)).clone()
    }

    fn read_finish(&mut self, source: &ufbx::Material, material: &mut Material) {
        let pbr = &source.pbr;
        let number = |map: &ufbx::MaterialMap| {
            Some(map.value_vec4.x as f32).filter(|own| map.has_value && own.is_finite())
        };
        // A Phong material's shininess has no agreed scale.
        if source.features.pbr.enabled {
            material.roughness_texture = self.texture(&pbr.roughness, Role::Other);
            let roughness = material.roughness_texture.as_ref().map(|_| 1.0).or(number(&pbr.roughness));
            material.roughness = roughness.unwrap_or(material.roughness).clamp(0.0, 1.0);
            material.metallic = number(&pbr.metalness).unwrap_or(0.0).clamp(0.0, 1.0);
        }
        material.normal_texture = self.texture(&pbr.normal_map, Role::Other);
        material.emission_texture = self.texture(&pbr.emission_color, Role::Other);
        let colour = match (&material.emission_texture, &pbr.emission_color.texture) {
            (Some(_), _) => Vec3::ONE,
            (None, Some(_)) => Vec3::ZERO,
            (None, None) => vector4(pbr.emission_color.value_vec4).truncate(),
        };
        let emission = colour * number(&pbr.emission_factor).unwrap_or(1.0);
        material.emission = if emission.is_finite() { emission.max(Vec3::ZERO) } else { Vec3::ZERO };
    }

    fn note_unused_textures(&mut self, source: &ufbx::Material, material: &Material) {
        for own in &source.textures {
            let image = self.images.get(&file_texture(&own.texture).file_index).and_then(Option::as_ref);
            let mut used = material.textures().into_iter().flatten();
            if !image.is_some_and(|image| used.any(|texture| Arc::ptr_eq(&texture.image, image))) {
                self.left_out
                    .push(format!("the {} texture of material `{}`", own.material_prop, material.name));
            }
        }
    }

    fn texture(&mut self, map: &ufbx::MaterialMap, role: Role) -> Option<Texture> {
        let texture = file_texture(map.texture.as_deref()?);
        if !self.images.contains_key(&texture.file_index) {
            let image = self.bytes(texture).and_then(|bytes| self.allowance.decode(bytes.into(), role));
            let name = &texture.element.name;
            let warn =
                |error: Error| self.warnings.push(format!("texture `{name}`: {error}; {}", role.remedy()));
            self.images.insert(texture.file_index, image.map_err(warn).ok().map(Arc::new));
        }
        let wrap = [texture.wrap_u, texture.wrap_v];
        let wrap = wrap.map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        self.images[&texture.file_index].clone().map(|image| Texture { wrap, ..Texture::new(image) })
    }

    fn bytes(&self, texture: &ufbx::Texture) -> Result<Vec<u8>> {
        if !texture.content.is_empty() {
            return Ok(texture.content.to_vec());
        }
        read_bytes(&file_of(texture, self.folder)?)
    }
}

/// The path is often one on the artist's machine, so its last part is looked for beside the file too.
pub(super) fn file_of(texture: &ufbx::Texture, folder: &Path) -> Result<PathBuf> {
    let relative: &str = &texture.relative_filename;
    let stated = if relative.is_empty() { &texture.absolute_filename } else { relative };
    let last = stated.rsplit(['/', '\\']).next().unwrap_or_default();
    let found = named_file(stated, folder).or_else(|_| named_file(&format!("textures/{last}"), folder));
    found.or_else(|_| named_file(last, folder))
}
