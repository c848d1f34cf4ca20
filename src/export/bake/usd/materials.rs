//! Materials as networks of `UsdPreviewSurface`, and the images that they read.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4, vec2, vec4};
use openusd::sdf::{AssetPath, Path, Value};

use super::layer::{Layer, Prim};
use super::values::{float2, float3, float4, token};
use crate::character::{Alpha, Image, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::export::bake::options::Bake;
use crate::export::bake::side_files::SideFile;

pub(super) struct Materials {
    scope: Prim,
    options: Bake,
    /// By its address, and whether vertex colours tint it. Holding each keeps the address from being used again.
    known: HashMap<(*const Material, bool), (Arc<Material>, Prim)>,
    pub(super) images: Vec<ImageFile>,
    /// What materials and meshes have that USD's cannot hold.
    pub(super) left_out: Vec<String>,
}

pub(super) struct ImageFile {
    source: Arc<Image>,
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

/// What a texture's values are multiplied by and then added to, and whether they are sRGB colours.
struct Decoding {
    scale: Vec4,
    bias: Vec4,
    is_colour: bool,
}

/// The primvar of a set of texture coordinates.
pub(super) fn uv_name(set: usize) -> String {
    if set == 0 { "st".into() } else { format!("st{set}") }
}

fn add_shader(layer: &mut Layer, material: &Prim, id: &str, name: &str) -> Prim {
    let shader = layer.define(material, "Shader", name);
    layer.attribute(&shader, "uniform token info:id", token(id));
    shader
}

/// Returns its output.
fn add_primvar_reader(layer: &mut Layer, material: &Prim, kind: &str, primvar: &str) -> Path {
    let reader = add_shader(layer, material, &format!("UsdPrimvarReader_{kind}"), primvar);
    layer.attribute(&reader, "string inputs:varname", Value::String(primvar.into()));
    layer.declare(&reader, &format!("{kind} outputs:result"))
}

impl Materials {
    pub(super) fn new(layer: &mut Layer, world: &Prim, options: &Bake) -> Self {
        let (known, images, left_out) = Default::default();
        Self {
            scope: layer.define(world, "Scope", "Materials"),
            options: options.clone(),
            known,
            images,
            left_out,
        }
    }

    pub(super) fn prim_of(
        &mut self,
        layer: &mut Layer,
        material: &Arc<Material>,
        has_colours: bool,
    ) -> Result<Prim> {
        let key = (Arc::as_ptr(material), has_colours);
        if !self.known.contains_key(&key) {
            let prim = self.define(layer, material, has_colours)?;
            self.known.insert(key, (Arc::clone(material), prim));
        }
        Ok(self.known[&key].1.clone())
    }

    fn define(&mut self, layer: &mut Layer, material: &Material, has_colours: bool) -> Result<Prim> {
        let prim = layer.define(
            &self.scope,
            "Material",
            if material.name.is_empty() { "material" } else { &material.name },
        );
        let surface = add_shader(layer, &prim, "UsdPreviewSurface", "surface");
        let output = layer.declare(&surface, "token outputs:surface");
        layer.connect(&prim, "token outputs:surface", output);
        self.left_out.extend(material.source.iter().flat_map(|source| source.other_features()));

        let scaled = |scale: Vec4, is_colour: bool| Decoding { scale, bias: Vec4::ZERO, is_colour };
        let tilt = material.normal_scale;
        let decodings = [
            ("colour", scaled(material.colour, true)),
            ("roughness", scaled(vec4(1.0, material.roughness, material.metallic, 1.0), false)),
            (
                "normal",
                Decoding {
                    bias: vec4(-tilt, -tilt, -1.0, 0.0),
                    ..scaled(vec4(2.0 * tilt, 2.0 * tilt, 2.0, 1.0), false)
                },
            ),
            ("emission", scaled(material.emission.extend(1.0), true)),
        ];
        let mut textures: Vec<Option<Prim>> = Vec::new();
        for (texture, (name, decoding)) in material.textures().into_iter().zip(decodings) {
            textures.push(
                texture
                    .map(|texture| self.add_texture(layer, &prim, name, texture, &decoding))
                    .transpose()?,
            );
        }
        // A preview surface cannot multiply two inputs, so vertex colours show only where nothing else gives a colour.
        let takes_colours =
            has_colours && material.texture.is_none() && material.colour.truncate() == Vec3::ONE;
        if takes_colours {
            let colours = add_primvar_reader(layer, &prim, "float3", "displayColor");
            layer.connect(&surface, "color3f inputs:diffuseColor", colours);
        } else if has_colours {
            self.left_out.push(format!("the tint that vertex colours give material `{}`", material.name));
        }
        let inputs = [
            (
                "color3f inputs:diffuseColor",
                0,
                "float3 outputs:rgb",
                (!takes_colours).then(|| float3(material.colour.truncate())),
            ),
            (
                "float inputs:opacity",
                0,
                "float outputs:a",
                (material.alpha != Alpha::Opaque).then_some(Value::Float(material.colour.w)),
            ),
            ("float inputs:roughness", 1, "float outputs:g", Some(Value::Float(material.roughness))),
            ("float inputs:metallic", 1, "float outputs:b", Some(Value::Float(material.metallic))),
            (
                "normal3f inputs:normal",
                2,
                "float3 outputs:rgb",
                textures[2].as_ref().map(|_| float3(Vec3::Z)),
            ),
            (
                "color3f inputs:emissiveColor",
                3,
                "float3 outputs:rgb",
                (material.emission != Vec3::ZERO).then(|| float3(material.emission)),
            ),
        ];
        for (input, texture, output, value) in inputs {
            match (&textures[texture], value) {
                (_, None) => {}
                (None, Some(value)) => _ = layer.attribute(&surface, input, value),
                (Some(texture), Some(_)) => {
                    let output = layer.declare(texture, output);
                    layer.connect(&surface, input, output);
                }
            }
        }
        if let Alpha::Cutoff(cutoff) = material.alpha {
            layer.attribute(&surface, "float inputs:opacityThreshold", Value::Float(cutoff));
        }
        Ok(prim)
    }

    fn add_texture(
        &mut self,
        layer: &mut Layer,
        material: &Prim,
        name: &str,
        texture: &Texture,
        decoding: &Decoding,
    ) -> Result<Prim> {
        let mut coordinates = add_primvar_reader(layer, material, "float2", &uv_name(texture.uv_set));
        if texture.transform != Affine2::IDENTITY {
            // The same transform, between coordinates whose V points up.
            let ((scale, angle, _), corner) =
                (texture.scale_angle_offset(), texture.transform.transform_point2(Vec2::Y));
            let moved = add_shader(layer, material, "UsdTransform2d", &format!("{name}_transform"));
            layer.connect(&moved, "float2 inputs:in", coordinates);
            layer.attribute(&moved, "float2 inputs:scale", float2(scale));
            layer.attribute(&moved, "float inputs:rotation", Value::Float(-angle.to_degrees()));
            layer.attribute(&moved, "float2 inputs:translation", float2(vec2(corner.x, 1.0 - corner.y)));
            coordinates = layer.declare(&moved, "float2 outputs:result");
        }
        let shader = add_shader(layer, material, "UsdUVTexture", name);
        let file = format!("./{}", self.file_of(&texture.image)?.name);
        layer.attribute(&shader, "asset inputs:file", Value::AssetPath(AssetPath::new(file)));
        layer.connect(&shader, "float2 inputs:st", coordinates);
        for (declaration, wrap) in ["token inputs:wrapS", "token inputs:wrapT"].into_iter().zip(texture.wrap)
        {
            let mode = match wrap {
                Wrap::Repeat => "repeat",
                Wrap::Mirror => "mirror",
                Wrap::Clamp => "clamp",
            };
            layer.attribute(&shader, declaration, token(mode));
        }
        layer.attribute(
            &shader,
            "token inputs:sourceColorSpace",
            token(if decoding.is_colour { "sRGB" } else { "raw" }),
        );
        layer.attribute(&shader, "float4 inputs:scale", float4(decoding.scale));
        layer.attribute(&shader, "float4 inputs:bias", float4(decoding.bias));
        Ok(shader)
    }

    fn file_of(&mut self, image: &Arc<Image>) -> Result<&ImageFile> {
        if let Some(index) = self.images.iter().position(|file| file.source == *image) {
            return Ok(&self.images[index]);
        }
        let (extension, bytes) = match image.mime_type() {
            "image/jpeg" => ("jpg", image.encoded().to_vec()),
            "image/png" => ("png", image.encoded().to_vec()),
            _ => (
                "png",
                to_png(image)
                    .map_err(|error| Error::input(format!("a texture cannot be made a PNG: {error}")))?,
            ),
        };
        let file = SideFile::Image(self.images.len(), extension);
        let (name, path) = (self.options.name_of(file), self.options.path_of(file));
        self.images.push(ImageFile { source: Arc::clone(image), name, path, bytes });
        Ok(&self.images[self.images.len() - 1])
    }
}

/// USD takes no WebP.
fn to_png(image: &Image) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image::load_from_memory(image.encoded())?.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}
