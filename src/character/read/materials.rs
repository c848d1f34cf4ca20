//! Materials and their textures. They change no physics, so a fault in one is a warning.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::images::{Images, Role};
use crate::character::source_material::{SourceMaterial, SourceTexture, retain_texture_slots, uv_set_of};
use crate::character::{Alpha, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::io::gltf::{Gltf, item};

/// What stands in for a texture that cannot be read.
pub(super) const PLAIN_GREY: Vec4 = Vec4::new(0.5, 0.5, 0.5, 1.0);
/// The beginnings of the names of extensions that refer to lists elsewhere in the file, and so cannot be copied.
const LINKED_EXTENSIONS: [&str; 4] = ["KHR_technique", "KHR_xmp", "NV_materials_mdl", "MSFT_lod"];

// The codes of OpenGL, which glTF uses.
pub(in crate::character) const NEAREST: u64 = 9728;
pub(in crate::character) const CLAMP_TO_EDGE: u64 = 33071;
pub(in crate::character) const MIRRORED_REPEAT: u64 = 33648;

/// Reads each material once, when it is first used.
pub(super) struct Materials<'a> {
    gltf: &'a Gltf,
    materials: HashMap<usize, Option<Arc<Material>>>,
    images: Images<'a>,
    warnings: Vec<String>,
    left_out: Vec<String>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(gltf: &'a Gltf) -> Self {
        let (materials, warnings, left_out) = Default::default();
        Self { gltf, materials, images: Images::new(gltf), warnings, left_out }
    }

    /// Its warnings, and what a bake will lack.
    pub(super) fn finish(self) -> [Vec<String>; 2] {
        [[self.images.warnings, self.warnings].concat(), self.left_out]
    }

    pub(super) fn get(&mut self, index: usize) -> Option<Arc<Material>> {
        if !self.materials.contains_key(&index) {
            let read = self.read(index).map_err(|error| {
                let error = error.at(format!("material {index}"));
                self.warnings.push(format!("{error}; a plain colour takes its place"));
            });
            self.materials.insert(index, read.ok().map(Arc::new));
        }
        self.materials[&index].clone()
    }

    fn read(&mut self, index: usize) -> Result<Material> {
        let json = entry(&self.gltf.document.materials, "material", index)?;
        let (pbr, older) =
            (&json["pbrMetallicRoughness"], &json["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let is_older = older.is_object() && pbr["baseColorTexture"].is_null();
        let (keys, [colour, texture]) = match is_older {
            true => (older, ["diffuseFactor", "diffuseTexture"]),
            false => (pbr, ["baseColorFactor", "baseColorTexture"]),
        };
        let colour = Vec4::from_array(field(keys, colour)?.unwrap_or([1.0; 4])).clamp(Vec4::ZERO, Vec4::ONE);
        let mut material = Material::plain(json["name"].as_str().unwrap_or_default(), colour);
        material.double_sided = json["doubleSided"] == true;
        material.alpha = match json["alphaMode"].as_str() {
            Some("MASK") => Alpha::Cutoff(field(json, "alphaCutoff")?.unwrap_or(0.5_f32).clamp(0.0, 2.0)),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        material.texture = self.texture(&keys[texture], Role::Colour)?;
        if material.texture.is_none() && keys[texture].is_object() {
            material.colour *= PLAIN_GREY;
        }
        let finish = match is_older {
            true => Ok(()),
            false => self.read_roughness(pbr, &mut material),
        };
        if let Err(error) = finish.and(self.read_maps(json, &mut material)) {
            self.warnings.push(format!("{}; pictures leave it out", error.at(format!("material {index}"))));
        }
        let source = self.source(json.clone(), material.clone());
        Ok(Material { source: Some(Arc::new(source)), ..material })
    }

    fn read_roughness(&mut self, pbr: &Value, material: &mut Material) -> Result<()> {
        let factor = |key: &str| field(pbr, key).map(|factor| factor.unwrap_or(1.0_f32).clamp(0.0, 1.0));
        (material.roughness, material.metallic) = (factor("roughnessFactor")?, factor("metallicFactor")?);
        material.roughness_texture = self.texture(&pbr["metallicRoughnessTexture"], Role::Other)?;
        Ok(())
    }

    fn read_maps(&mut self, json: &Value, material: &mut Material) -> Result<()> {
        material.normal_texture = self.texture(&json["normalTexture"], Role::Other)?;
        material.normal_scale = field(&json["normalTexture"], "scale")?.unwrap_or(1.0_f32).clamp(-1e3, 1e3);
        material.emission_texture = self.texture(&json["emissiveTexture"], Role::Other)?;
        // Without its texture, the whole surface would glow.
        if material.emission_texture.is_some() || json["emissiveTexture"].is_null() {
            let strength = field(&json["extensions"]["KHR_materials_emissive_strength"], "emissiveStrength")?;
            let colour = Vec3::from_array(field(json, "emissiveFactor")?.unwrap_or_default());
            material.emission =
                colour.clamp(Vec3::ZERO, Vec3::ONE) * strength.unwrap_or(1.0_f32).clamp(0.0, 1e6);
        }
        Ok(())
    }

    fn texture(&mut self, slot: &Value, role: Role) -> Result<Option<Texture>> {
        let Some(index) = field(slot, "index")? else { return Ok(None) };
        let document = &self.gltf.document;
        let json = entry(&document.textures, "texture", index)?;
        let sources =
            [json, &json["extensions"]["EXT_texture_webp"], &json["extensions"]["KHR_texture_basisu"]];
        let source = (sources.iter().find_map(|holder| holder["source"].as_u64()))
            .ok_or_else(|| Error::input(format!("texture {index} has no image")))?;
        let sampler = match field(json, "sampler")? {
            Some(sampler) => entry(&document.samplers, "sampler", sampler)?,
            None => &Value::Null,
        };
        let wrap = ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let moved = &slot["extensions"]["KHR_texture_transform"];
        // V points down, so the angle turns the other way.
        let transform = Affine2::from_scale_angle_translation(
            Vec2::from_array(field(moved, "scale")?.unwrap_or([1.0; 2])),
            -field(moved, "rotation")?.unwrap_or(0.0),
            Vec2::from_array(field(moved, "offset")?.unwrap_or([0.0; 2])),
        );
        let transform = if transform.is_finite() { transform } else { Affine2::IDENTITY };
        let (nearest, uv_set) = (sampler["magFilter"] == NEAREST, uv_set_of(slot));
        Ok(self.images.decoded(source as usize, role).map(|image| Texture {
            image,
            wrap,
            nearest,
            uv_set,
            transform,
        }))
    }

    fn source(&mut self, mut json: Value, as_read: Material) -> SourceMaterial {
        if let Some(Value::Object(extensions)) = json.get_mut("extensions") {
            extensions.retain(|name, _| {
                let is_linked = LINKED_EXTENSIONS.iter().any(|start| name.starts_with(start));
                self.left_out.extend(is_linked.then(|| format!("the extension {name}")));
                !is_linked
            });
        }
        let mut textures = BTreeMap::new();
        retain_texture_slots(&mut json, &mut |slot: &mut Value| {
            let texture = slot["index"].as_u64().and_then(|index| Some((index, self.source_texture(index)?)));
            let is_read = texture.is_some();
            self.left_out
                .extend((!is_read).then(|| format!("texture {}, which cannot be read", slot["index"])));
            textures.extend(texture);
            is_read
        });
        SourceMaterial { as_read, json, textures }
    }

    fn source_texture(&mut self, index: u64) -> Option<SourceTexture> {
        let document = &self.gltf.document;
        let json = document.textures.get(index as usize).filter(|json| json.is_object())?;
        let sampler = json["sampler"].as_u64().and_then(|index| document.samplers.get(index as usize));
        let extensions = json["extensions"].as_object().into_iter().flat_map(|all| all.keys());
        let pointers = ["/source".to_owned()]
            .into_iter()
            .chain(extensions.map(|name| format!("/extensions/{name}/source")));
        let sources = pointers.filter_map(|pointer| Some((json.pointer(&pointer)?.as_u64()?, pointer)));
        let images: Option<Vec<_>> =
            sources.map(|(image, pointer)| Some((pointer, self.images.encoded(image as usize)?))).collect();
        let images = images.filter(|images| !images.is_empty())?;
        Some(SourceTexture { json: json.clone(), sampler: sampler.cloned(), images })
    }
}

pub(super) fn entry<'a>(list: &'a Value, kind: &str, index: usize) -> Result<&'a Value> {
    item(list.as_array().map_or(&[], Vec::as_slice), kind, index)
}

pub(super) fn field<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    Option::deserialize(&object[key]).map_err(|error| Error::input(error.to_string()).at(key))
}
