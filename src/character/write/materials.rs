//! Materials and their images, each written once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;
use serde_json::json;

use crate::character::read::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use crate::character::{Alpha, Image, Material, Texture, Wrap};
use crate::error::Result;
use crate::io::gltf::GltfWriter;

const REPEAT: u64 = 10497;
const WEBP: &str = "EXT_texture_webp";
/// A character's materials say nothing of gloss, so they are written matt.
const ROUGHNESS: f32 = 0.75;

#[derive(Default)]
pub(super) struct Materials {
    /// For each material, with its texture or without.
    materials: HashMap<(*const Material, bool), usize>,
    images: HashMap<*const Image, usize>,
}

impl Materials {
    pub(super) fn index(
        &mut self,
        writer: &mut GltfWriter,
        material: &Arc<Material>,
        has_uvs: bool,
    ) -> Result<usize> {
        let key = (Arc::as_ptr(material), has_uvs);
        if let Some(&index) = self.materials.get(&key) {
            return Ok(index);
        }
        let colour = material.colour.clamp(Vec4::ZERO, Vec4::ONE).to_array();
        let mut pbr = json!({"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": ROUGHNESS});
        if let Some(texture) = material.texture.as_ref().filter(|_| has_uvs) {
            pbr["baseColorTexture"] = json!({"index": self.add_texture(writer, texture)?});
        }
        let mut json =
            json!({"name": material.name, "pbrMetallicRoughness": pbr, "doubleSided": material.double_sided});
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Cutoff(cutoff) => {
                (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        }
        Ok(*self.materials.entry(key).or_insert(writer.push("materials", json)))
    }

    fn add_texture(&mut self, writer: &mut GltfWriter, texture: &Texture) -> Result<usize> {
        let image = &texture.image;
        let source = match self.images.get(&Arc::as_ptr(image)) {
            Some(&source) => source,
            None => {
                let view = writer.add_view(image.encoded(), None)?;
                writer.push("images", json!({"bufferView": view, "mimeType": image.mime_type()}))
            }
        };
        self.images.insert(Arc::as_ptr(image), source);
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let mut sampler = json!({"wrapS": across, "wrapT": down});
        if texture.nearest {
            sampler["magFilter"] = NEAREST.into();
        }
        let mut json = json!({"sampler": writer.push("samplers", sampler)});
        if image.mime_type() == "image/webp" {
            writer.other_extensions.insert((WEBP, true));
            json["extensions"] = json!({WEBP: {"source": source}});
        } else {
            json["source"] = source.into();
        }
        Ok(writer.push("textures", json))
    }
}
