//! Materials and their base colour textures. They change no physics, so a fault in one is a warning.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec4;

use super::vector4;
use crate::character::read::materials::{MAX_PIXELS, PLAIN_GREY, decode_within};
use crate::character::{Alpha, Image, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::io::{named_file, read_bytes};

/// Reads each material and image once, when it is first used.
pub(super) struct Materials<'a> {
    folder: &'a Path,
    materials: HashMap<u32, Arc<Material>>,
    images: HashMap<u32, Option<Arc<Image>>>,
    pixels_left: u64,
    pub(super) warnings: Vec<String>,
}

/// The texture that gives a material its colour.
pub(super) fn texture_of(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    let texture = material.pbr.base_color.texture.as_deref()?;
    Some(texture.file_textures.first().map_or(texture, |file| &**file))
}

impl<'a> Materials<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        let (materials, images, warnings) = Default::default();
        Self { folder, materials, images, pixels_left: MAX_PIXELS, warnings }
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
        if let Some(texture) = texture_of(source) {
            let wrap = [texture.wrap_u, texture.wrap_v];
            let wrap =
                wrap.map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
            material.texture = self.image(texture).map(|image| Texture { wrap, ..Texture::new(image) });
            // A texture takes the colour's place, where in glTF it multiplies it.
            material.colour = if material.texture.is_some() { Vec4::ONE } else { PLAIN_GREY };
            if source.fbx.transparency_color.texture.is_some()
                || source.fbx.transparency_factor.texture.is_some()
            {
                material.alpha = Alpha::Cutoff(0.5);
            }
        }
        self.materials.entry(source.element.typed_id).or_insert(Arc::new(material)).clone()
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<Arc<Image>> {
        if !self.images.contains_key(&texture.file_index) {
            let image = self.bytes(texture).and_then(|bytes| decode_within(bytes, &mut self.pixels_left));
            let name = &texture.element.name;
            let warn =
                |error: Error| self.warnings.push(format!("texture `{name}`: {error}; grey takes its place"));
            self.images.insert(texture.file_index, image.map_err(warn).ok().map(Arc::new));
        }
        self.images[&texture.file_index].clone()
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
