//! The parts of the JSON that are read. Materials and textures stay untyped, so that errors in them are not fatal.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::json;
use crate::error::{Error, Result};

/// Beginnings of the names of extensions that are understood, or that change neither shape nor motion.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "KHR_mesh_quantization",
    "VRM",
    "KHR_materials_",
    "KHR_texture_",
    "KHR_technique",
    "KHR_lights_",
    "KHR_xmp",
    "KHR_audio",
    "EXT_texture_",
    "EXT_lights_",
    "MSFT_texture_",
    "MSFT_packing_",
    "ADOBE_materials_",
    "OMI_",
    "GODOT_single_root",
];
/// Each takes up to a few hundred bytes once it is parsed, so they are counted first.
const MAX_OBJECTS: usize = 2_000_000;
const MAX_VALUES: usize = 8_000_000;
pub(crate) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    pub(crate) accessors: Vec<json::Accessor>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) buffers: Vec<json::Buffer>,
    pub(crate) buffer_views: Vec<json::buffer::View>,
    pub(crate) extensions: Map<String, Value>,
    pub(crate) images: Value,
    pub(crate) materials: Value,
    pub(crate) meshes: Vec<json::Mesh>,
    pub(crate) nodes: Vec<json::Node>,
    pub(crate) samplers: Value,
    pub(crate) scene: Option<usize>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) skins: Vec<json::Skin>,
    pub(crate) textures: Value,
    /// Every attribute that a morph target changes. The types of `gltf-json` hold only three.
    #[serde(skip)]
    pub(crate) morphed_attributes: BTreeSet<String>,
}

/// Read first, because another version or an unknown extension may give the rest another shape.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    asset: Map<String, Value>,
    extensions_required: Vec<String>,
}

/// Every index that the types of `gltf-json` hold. Those types truncate an index to 32 bits without an error, so this
/// is parsed first to refuse one that is too large.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Links {
    accessors: Vec<Links>,
    buffer_views: Vec<Links>,
    meshes: Vec<Links>,
    nodes: Vec<Links>,
    primitives: Vec<Links>,
    skins: Vec<Links>,
    sparse: Option<Box<SparseLinks>>,
    attributes: BTreeMap<String, u32>,
    targets: Option<Vec<BTreeMap<String, u32>>>,
    children: Option<Vec<u32>>,
    joints: Vec<u32>,
    buffer: Option<u32>,
    buffer_view: Option<u32>,
    indices: Option<u32>,
    inverse_bind_matrices: Option<u32>,
    mesh: Option<u32>,
    skin: Option<u32>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only parsed")]
struct SparseLinks {
    indices: Links,
    values: Links,
}

// The scenes and animations of `gltf-json` insist on keys that the format lets a file leave out.

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Scene {
    pub(crate) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Animation {
    pub(crate) name: Option<String>,
    pub(crate) channels: Vec<AnimationChannel>,
    pub(crate) samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub(crate) struct AnimationChannel {
    pub(crate) sampler: usize,
    pub(crate) target: AnimationTarget,
}

#[derive(Deserialize)]
pub(crate) struct AnimationTarget {
    pub(crate) node: Option<usize>,
    pub(crate) path: String,
}

#[derive(Deserialize)]
pub(crate) struct AnimationSampler {
    pub(crate) input: usize,
    pub(crate) output: usize,
    pub(crate) interpolation: Option<String>,
}

impl Document {
    pub(super) fn parse(text: &[u8]) -> Result<Self> {
        for (kind, mark, most) in [("objects", b'{', MAX_OBJECTS), ("values", b',', MAX_VALUES)] {
            if text.iter().filter(|&&byte| byte == mark).count() > most {
                return Err(Error::input(format!("its JSON has over {most} {kind}, which is the limit")));
            }
        }
        let header: Header = from_json(text)?;
        match header.asset.get("version").map(|version| version.to_string().replace('"', "")) {
            Some(version) if version.starts_with("2.") => {}
            Some(version) => {
                return Err(Error::input(format!("is glTF version {version}, and only version 2 is read")));
            }
            None => return Err(Error::input("is not glTF: its JSON has no `asset.version`")),
        }
        header.extensions_required.iter().try_for_each(|name| check_required_extension(name))?;
        let primitives = from_json::<Links>(text)?.meshes.into_iter().flat_map(|mesh| mesh.primitives);
        let targets = primitives.flat_map(|primitive| primitive.targets).flatten();
        let morphed_attributes = targets.flat_map(BTreeMap::into_keys).collect();
        Ok(Self { morphed_attributes, ..from_json(text)? })
    }
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Result<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(text)).map_err(|error| {
        let cause = error.inner();
        let is_cut = cause.is_eof() || cause.is_syntax() && !text.trim_ascii_end().ends_with(b"}");
        let kind = if is_cut { "the JSON is cut short" } else { "bad JSON" };
        let failure = Error::input(format!("{kind}: {cause}"));
        if error.path().iter().len() == 0 { failure } else { failure.at(error.path()) }
    })
}

fn check_required_extension(name: &str) -> Result<()> {
    let needs_feature = |feature: &str, built: bool| match built {
        true => Ok(()),
        false => Err(Error::input(format!(
            "requires the extension {name}, and this build of throng lacks the `{feature}` feature"
        ))),
    };
    if name == DRACO {
        needs_feature("draco", cfg!(feature = "draco"))
    } else if MESHOPT.contains(&name) {
        needs_feature("meshopt", cfg!(feature = "meshopt"))
    } else if HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start)) {
        Ok(())
    } else {
        Err(Error::input(format!("requires the extension {name}, which is not supported; export without it")))
    }
}
