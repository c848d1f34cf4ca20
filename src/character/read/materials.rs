//! Materials and their textures. They change no physics, so a fault in one is a warning.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::character::{Alpha, Image, Material, Mesh, Surface, Texture, Wrap};
use crate::error::{Error, Result};
use crate::io::gltf::{Gltf, Primitive, Shading, item, place};

/// What all the images of a file may decode to.
pub(super) const MAX_PIXELS: u64 = 1 << 28;
/// What stands in for a texture that cannot be read.
pub(super) const PLAIN_GREY: Vec4 = Vec4::new(0.5, 0.5, 0.5, 1.0);

// The codes of OpenGL, which glTF uses.
pub(in crate::character) const NEAREST: u64 = 9728;
pub(in crate::character) const CLAMP_TO_EDGE: u64 = 33071;
pub(in crate::character) const MIRRORED_REPEAT: u64 = 33648;

/// A material, and how its texture coordinates are made from a primitive's.
#[derive(Clone)]
struct Mapped {
    material: Arc<Material>,
    uv_set: usize,
    uv_transform: Affine2,
}

/// Reads each material and image once, when it is first used.
pub(super) struct Materials<'a> {
    gltf: &'a Gltf,
    materials: HashMap<usize, Option<Mapped>>,
    images: HashMap<usize, Option<Arc<Image>>>,
    pixels_left: u64,
    pub(super) warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(gltf: &'a Gltf) -> Self {
        let (materials, images, warnings) = Default::default();
        Self { gltf, materials, images, pixels_left: MAX_PIXELS, warnings }
    }

    /// Call before the primitive's positions and triangles are added to the mesh.
    pub(super) fn add_shading(&mut self, mesh: &mut Mesh, primitive: &Primitive) {
        let Shading { material, normals, uv_sets, colours, errors } = &primitive.shading;
        self.warnings
            .extend(errors.iter().map(|error| format!("mesh `{}`: {error}; it is left out", mesh.name)));
        let mapped = material.and_then(|index| self.material(index));
        let (uv_set, transform) =
            mapped.as_ref().map_or((0, Affine2::IDENTITY), |mapped| (mapped.uv_set, mapped.uv_transform));
        let uvs = uv_sets.get(uv_set).into_iter().flatten().map(|&uv| transform.transform_point2(uv));
        let counts = [mesh.positions.len(), primitive.positions.len()];
        append(
            &mut mesh.normals,
            normals.iter().map(|normal| normal.normalize_or_zero()),
            counts,
            Vec3::ZERO,
        );
        append(&mut mesh.uvs, uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }), counts, Vec2::ZERO);
        append(&mut mesh.colours, colours.iter().copied(), counts, Vec4::ONE);
        let triangles = mesh.triangles.len()..mesh.triangles.len() + primitive.triangles.len();
        mesh.surfaces.extend(mapped.map(|mapped| Surface::new(triangles, mapped.material)));
    }

    fn material(&mut self, index: usize) -> Option<Mapped> {
        if !self.materials.contains_key(&index) {
            let read = self.read_material(index).map_err(|error| error.at(format!("material {index}")));
            let read = self.or_warn(read, "a plain colour");
            self.materials.insert(index, read);
        }
        self.materials[&index].clone()
    }

    fn or_warn<T>(&mut self, read: Result<T>, substitute: &str) -> Option<T> {
        read.map_err(|error| self.warnings.push(format!("{error}; {substitute} takes its place"))).ok()
    }

    fn read_material(&mut self, index: usize) -> Result<Mapped> {
        let json = entry(&self.gltf.document.materials, "material", index)?;
        let (pbr, older) =
            (&json["pbrMetallicRoughness"], &json["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let (keys, [colour, texture]) = match older.is_object() && pbr["baseColorTexture"].is_null() {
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
        let (slot, moved) = (&keys[texture], &keys[texture]["extensions"]["KHR_texture_transform"]);
        if let Some(texture) = field(slot, "index")? {
            material.texture = self.texture(texture)?;
            material.colour *= if material.texture.is_some() { Vec4::ONE } else { PLAIN_GREY };
        }
        Ok(Mapped {
            material: Arc::new(material),
            uv_set: field(moved, "texCoord")?.or(field(slot, "texCoord")?).unwrap_or(0),
            // V points down, so the angle turns the other way.
            uv_transform: Affine2::from_scale_angle_translation(
                Vec2::from_array(field(moved, "scale")?.unwrap_or([1.0; 2])),
                -field(moved, "rotation")?.unwrap_or(0.0),
                Vec2::from_array(field(moved, "offset")?.unwrap_or([0.0; 2])),
            ),
        })
    }

    fn texture(&mut self, index: usize) -> Result<Option<Texture>> {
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
        let nearest = sampler["magFilter"] == NEAREST;
        Ok(self.image(source as usize).map(|image| Texture { image, wrap, nearest }))
    }

    fn image(&mut self, index: usize) -> Option<Arc<Image>> {
        if !self.images.contains_key(&index) {
            let name = self.gltf.document.images[index]["name"].as_str();
            let read = self.read_image(index).map_err(|error| error.at(place("image", index, name)));
            let read = self.or_warn(read, "grey");
            self.images.insert(index, read.map(Arc::new));
        }
        self.images[&index].clone()
    }

    fn read_image(&mut self, index: usize) -> Result<Image> {
        let json = entry(&self.gltf.document.images, "image", index)?;
        let bytes = self.gltf.image_bytes(json["uri"].as_str(), field(json, "bufferView")?)?;
        decode_within(bytes, &mut self.pixels_left)
    }
}

pub(super) fn decode_within(bytes: Vec<u8>, pixels_left: &mut u64) -> Result<Image> {
    *pixels_left = pixels_left.checked_sub(Image::measure(&bytes)?.1).ok_or_else(|| {
        Error::input(format!("would take the file's images past {} million pixels", MAX_PIXELS / 1_000_000))
    })?;
    Image::decode(bytes)
}

fn entry<'a>(list: &'a Value, kind: &str, index: usize) -> Result<&'a Value> {
    item(list.as_array().map_or(&[], Vec::as_slice), kind, index)
}

fn field<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>> {
    Option::deserialize(&object[key]).map_err(|error| Error::input(error.to_string()).at(key))
}

/// Keeps a list either empty or as long as the vertices. `counts` are those so far and those being added.
fn append<T: Copy>(list: &mut Vec<T>, more: impl Iterator<Item = T>, counts: [usize; 2], default: T) {
    let mut more = more.peekable();
    if more.peek().is_some() || !list.is_empty() {
        list.resize(counts[0], default);
        list.extend(more);
        list.resize(counts[0] + counts[1], default);
    }
}
