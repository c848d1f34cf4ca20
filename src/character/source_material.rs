//! A glTF material as its file has it, so that it can be written again with nothing lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::Material;

#[derive(Debug, PartialEq)]
pub(crate) struct SourceMaterial {
    /// What was understood of it.
    pub(super) as_read: Material,
    pub(super) json: Value,
    /// By their indices in its file.
    pub(super) textures: BTreeMap<u64, SourceTexture>,
}

#[derive(Debug, PartialEq)]
pub(super) struct SourceTexture {
    pub(super) json: Value,
    pub(super) sampler: Option<Value>,
    /// Each with the JSON pointer of its index. Extensions add images of other formats.
    pub(super) images: Vec<(String, SourceImage)>,
}

#[derive(Clone, PartialEq)]
pub(super) struct SourceImage {
    pub(super) name: Option<String>,
    pub(super) mime_type: String,
    pub(super) bytes: Arc<[u8]>,
}

impl SourceMaterial {
    /// What it has besides the fields of a [`Material`].
    pub(crate) fn other_features(&self) -> impl Iterator<Item = String> {
        let is_read =
            |name: &String| ["KHR_texture_transform", "KHR_materials_emissive_strength"].contains(&&**name);
        let occlusion = self.json.get("occlusionTexture").map(|_| "the occlusion map".to_owned());
        let extensions = extensions_in(&self.json).into_iter().filter(move |name| !is_read(name));
        occlusion.into_iter().chain(extensions.map(|name| format!("the extension {name}")))
    }
}

/// Calls `keep` on each reference to a texture, and removes those for which it returns false. Every extension
/// follows the convention that their keys end in `Texture`.
pub(super) fn retain_texture_slots(json: &mut Value, keep: &mut dyn FnMut(&mut Value) -> bool) {
    let Value::Object(object) = json else { return };
    object.retain(|key, value| {
        if key.ends_with("Texture") && value.is_object() {
            return keep(value);
        }
        if key != "extras" {
            retain_texture_slots(value, keep);
        }
        true
    });
}

/// The set of coordinates that a reference to a texture uses.
pub(super) fn uv_set_of(slot: &Value) -> usize {
    let moved = &slot["extensions"]["KHR_texture_transform"];
    moved["texCoord"].as_u64().or(slot["texCoord"].as_u64()).unwrap_or(0) as usize
}

/// The names of the extensions at any depth.
pub(super) fn extensions_in(json: &Value) -> BTreeSet<String> {
    let own = json["extensions"].as_object().into_iter().flat_map(|all| all.keys().cloned());
    let inner = json.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras");
    own.chain(inner.flat_map(|(_, value)| extensions_in(value))).collect()
}

impl fmt::Debug for SourceImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SourceImage({}, {} bytes)", self.mime_type, self.bytes.len())
    }
}
