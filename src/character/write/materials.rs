//! Materials and their images, each written once. One that came from glTF is written as it was.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::character::read::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use crate::character::source_material::{
    SourceImage, SourceMaterial, SourceTexture, extensions_in, retain_texture_slots, uv_set_of,
};
use crate::character::{Alpha, Material, Texture, Wrap};
use crate::error::Result;
use crate::io::gltf::GltfWriter;

const REPEAT: u64 = 10497;
const WEBP: &str = "EXT_texture_webp";

/// The materials that a file has so far.
#[derive(Default)]
pub(crate) struct Materials {
    /// Holding each keeps its address from being used again.
    known: HashMap<(*const Material, usize), (Arc<Material>, usize)>,
    images: HashMap<Arc<[u8]>, usize>,
    /// By their JSON.
    items: HashMap<(&'static str, String), usize>,
}

impl Materials {
    /// For a primitive with this many sets of texture coordinates. A texture that needs another is left out.
    pub(super) fn index(
        &mut self,
        writer: &mut GltfWriter,
        material: &Arc<Material>,
        uv_sets: usize,
    ) -> Result<usize> {
        let key = (Arc::as_ptr(material), uv_sets);
        if let Some(&(_, index)) = self.known.get(&key) {
            return Ok(index);
        }
        let index = match material.unchanged_source() {
            Some(source) => self.add(writer, source, uv_sets)?,
            None => self.add(writer, &describe(material), uv_sets)?,
        };
        self.known.insert(key, (Arc::clone(material), index));
        Ok(index)
    }

    fn add(&mut self, writer: &mut GltfWriter, source: &SourceMaterial, uv_sets: usize) -> Result<usize> {
        let mut indices: BTreeMap<u64, usize> = BTreeMap::new();
        for (&old, texture) in &source.textures {
            indices.insert(old, self.add_texture(writer, texture)?);
        }
        let mut json = if source.json.is_object() { source.json.clone() } else { json!({}) };
        retain_texture_slots(&mut json, &mut |slot: &mut Value| {
            slot["index"] = json!(slot["index"].as_u64().and_then(|old| indices.get(&old)));
            uv_set_of(slot) < uv_sets
        });
        writer.other_extensions.extend(extensions_in(&json).into_iter().map(|name| (name, false)));
        Ok(self.item(writer, "materials", &json))
    }

    fn add_texture(&mut self, writer: &mut GltfWriter, texture: &SourceTexture) -> Result<usize> {
        let mut json = texture.json.clone();
        for (pointer, image) in &texture.images {
            let index = self.add_image(writer, image)?;
            json.pointer_mut(pointer).into_iter().for_each(|source| *source = index.into());
        }
        match &texture.sampler {
            Some(sampler) => json["sampler"] = self.item(writer, "samplers", sampler).into(),
            None => _ = json.as_object_mut().map(|object| object.remove("sampler")),
        }
        let has_no_fallback = json["source"].is_null();
        writer.other_extensions.extend(extensions_in(&json).into_iter().map(|name| (name, has_no_fallback)));
        Ok(self.item(writer, "textures", &json))
    }

    fn add_image(&mut self, writer: &mut GltfWriter, image: &SourceImage) -> Result<usize> {
        if let Some(&index) = self.images.get(&image.bytes) {
            return Ok(index);
        }
        let mut json =
            json!({"bufferView": writer.add_view(&image.bytes, None)?, "mimeType": image.mime_type});
        image.name.iter().for_each(|name| json["name"] = name.as_str().into());
        Ok(*self.images.entry(Arc::clone(&image.bytes)).or_insert(writer.push("images", json)))
    }

    fn item(&mut self, writer: &mut GltfWriter, list: &'static str, json: &Value) -> usize {
        *self.items.entry((list, json.to_string())).or_insert_with(|| writer.push(list, json))
    }
}

/// A material that did not come from glTF, as if it had.
fn describe(material: &Material) -> SourceMaterial {
    let pbr = json!({
        "baseColorFactor": material.colour.clamp(Vec4::ZERO, Vec4::ONE).to_array(),
        "metallicFactor": material.metallic.clamp(0.0, 1.0),
        "roughnessFactor": material.roughness.clamp(0.0, 1.0),
    });
    let mut json =
        json!({"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": material.double_sided});
    match material.alpha {
        Alpha::Opaque => {}
        Alpha::Cutoff(cutoff) => (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
        Alpha::Blend => json["alphaMode"] = "BLEND".into(),
    }
    let strength = material.emission.max_element().max(1.0);
    if material.emission != Vec3::ZERO {
        json["emissiveFactor"] = json!((material.emission / strength).max(Vec3::ZERO).to_array());
    }
    if strength > 1.0 {
        json["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": strength}});
    }
    let mut textures = BTreeMap::new();
    for (index, texture) in (0..).zip(material.textures()).filter_map(|(index, own)| Some((index, own?))) {
        let mut slot = slot_of(texture, index);
        match index {
            0 => json["pbrMetallicRoughness"]["baseColorTexture"] = slot,
            1 => json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = slot,
            2 => {
                slot["scale"] = material.normal_scale.into();
                json["normalTexture"] = slot;
            }
            _ => json["emissiveTexture"] = slot,
        }
        textures.insert(index, describe_texture(texture));
    }
    SourceMaterial { as_read: material.clone(), json, textures }
}

fn slot_of(texture: &Texture, index: u64) -> Value {
    let mut slot = json!({"index": index, "texCoord": texture.uv_set});
    if texture.transform != Affine2::IDENTITY {
        let (scale, angle, offset) = texture.scale_angle_offset();
        let moved = json!({"scale": scale.to_array(), "rotation": -angle, "offset": offset.to_array()});
        slot["extensions"] = json!({"KHR_texture_transform": moved});
    }
    slot
}

fn describe_texture(texture: &Texture) -> SourceTexture {
    let [across, down] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Mirror => MIRRORED_REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
    });
    let mut sampler = json!({"wrapS": across, "wrapT": down});
    if texture.nearest {
        sampler["magFilter"] = NEAREST.into();
    }
    let (mime_type, bytes) = (texture.image.mime_type().to_owned(), texture.image.encoded().into());
    let (json, pointer) = match mime_type.as_str() {
        "image/webp" => (json!({"extensions": {WEBP: {"source": 0}}}), format!("/extensions/{WEBP}/source")),
        _ => (json!({"source": 0}), "/source".to_owned()),
    };
    SourceTexture {
        json,
        sampler: Some(sampler),
        images: vec![(pointer, SourceImage { name: None, mime_type, bytes })],
    }
}
