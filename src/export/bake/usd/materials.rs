//! Materials as networks of `UsdPreviewSurface`, and the images that they read.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4, vec2, vec4};

use crate::character::{Alpha, Image, Material, Texture, Wrap};
use crate::error::{Error, Result};
use crate::export::bake::options::Bake;
use crate::export::bake::side_files::SideFile;
use crate::io::usd::value::{asset, float, float2, float3, float4, string, token};
use crate::io::usd::{Prim, Prims};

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

fn add_shader(prims: &mut Prims, material: &Prim, id: &str, name: &str) -> Prim {
    let shader = prims.define(material, "Shader", name);
    prims.attribute(&shader, "uniform token info:id", token(id));
    shader
}

/// Returns its output.
fn add_primvar_reader(prims: &mut Prims, material: &Prim, kind: &str, primvar: &str) -> String {
    let reader = add_shader(prims, material, &format!("UsdPrimvarReader_{kind}"), primvar);
    prims.attribute(&reader, "string inputs:varname", string(primvar));
    prims.output(&reader, &format!("{kind} outputs:result"))
}

impl Materials {
    pub(super) fn new(prims: &mut Prims, options: &Bake) -> Self {
        let (known, images, left_out) = Default::default();
        Self {
            scope: prims.define(&Prim::top(), "Scope", "Materials"),
            options: options.clone(),
            known,
            images,
            left_out,
        }
    }

    pub(super) fn prim_of(
        &mut self,
        prims: &mut Prims,
        material: &Arc<Material>,
        has_colours: bool,
    ) -> Result<Prim> {
        let key = (Arc::as_ptr(material), has_colours);
        if !self.known.contains_key(&key) {
            let prim = self.define(prims, material, has_colours)?;
            self.known.insert(key, (Arc::clone(material), prim));
        }
        Ok(self.known[&key].1.clone())
    }

    fn define(&mut self, prims: &mut Prims, material: &Material, has_colours: bool) -> Result<Prim> {
        let prim = prims.define(
            &self.scope,
            "Material",
            if material.name.is_empty() { "material" } else { &material.name },
        );
        let surface = add_shader(prims, &prim, "UsdPreviewSurface", "surface");
        let output = prims.output(&surface, "token outputs:surface");
        prims.connect(&prim, "token outputs:surface", output);
        self.left_out.extend(
            material
                .source
                .iter()
                .flat_map(|source| source.other_features())
                .map(|own| format!("{own} of material `{}`", material.name)),
        );

        let scaled = |scale: Vec4, is_colour: bool| Decoding { scale, bias: Vec4::ZERO, is_colour };
        // A preview surface allows no other scale for a normal map.
        let of_normals =
            Decoding { bias: vec4(-1.0, -1.0, -1.0, 0.0), ..scaled(vec4(2.0, 2.0, 2.0, 1.0), false) };
        if material.normal_texture.is_some() && material.normal_scale != 1.0 {
            self.left_out.push(format!("the strength of the normal map of material `{}`", material.name));
        }
        let decodings = [
            ("colour", scaled(material.colour, true)),
            ("roughness", scaled(vec4(1.0, material.roughness, material.metallic, 1.0), false)),
            ("normal", of_normals),
            ("emission", scaled(material.emission.extend(1.0), true)),
        ];
        let mut textures: Vec<Option<Prim>> = Vec::new();
        for (texture, (name, decoding)) in material.textures().into_iter().zip(decodings) {
            textures.push(
                texture
                    .map(|texture| self.add_texture(prims, &prim, name, texture, &decoding))
                    .transpose()?,
            );
        }
        // A preview surface cannot multiply two inputs, so vertex colours show only where nothing else gives a colour.
        let takes_colours =
            has_colours && material.texture.is_none() && material.colour.truncate() == Vec3::ONE;
        if takes_colours {
            let colours = add_primvar_reader(prims, &prim, "float3", "displayColor");
            prims.connect(&surface, "color3f inputs:diffuseColor", colours);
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
                (material.alpha != Alpha::Opaque).then_some(float(material.colour.w)),
            ),
            ("float inputs:roughness", 1, "float outputs:g", Some(float(material.roughness))),
            ("float inputs:metallic", 1, "float outputs:b", Some(float(material.metallic))),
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
                (None, Some(value)) => _ = prims.attribute(&surface, input, value),
                (Some(texture), Some(_)) => {
                    let output = prims.output(texture, output);
                    prims.connect(&surface, input, output);
                }
            }
        }
        if let Alpha::Cutoff(cutoff) = material.alpha {
            prims.attribute(&surface, "float inputs:opacityThreshold", float(cutoff));
        }
        Ok(prim)
    }

    fn add_texture(
        &mut self,
        prims: &mut Prims,
        material: &Prim,
        name: &str,
        texture: &Texture,
        decoding: &Decoding,
    ) -> Result<Prim> {
        let mut coordinates = add_primvar_reader(prims, material, "float2", &uv_name(texture.uv_set));
        if texture.transform != Affine2::IDENTITY {
            // The same transform, between coordinates whose V points up.
            let ((scale, angle, _), corner) =
                (texture.scale_angle_offset(), texture.transform.transform_point2(Vec2::Y));
            let moved = add_shader(prims, material, "UsdTransform2d", &format!("{name}_transform"));
            prims.connect(&moved, "float2 inputs:in", coordinates);
            prims.attribute(&moved, "float2 inputs:scale", float2(scale));
            prims.attribute(&moved, "float inputs:rotation", float(-angle.to_degrees()));
            prims.attribute(&moved, "float2 inputs:translation", float2(vec2(corner.x, 1.0 - corner.y)));
            coordinates = prims.output(&moved, "float2 outputs:result");
        }
        let shader = add_shader(prims, material, "UsdUVTexture", name);
        let file = format!("./{}", self.file_of(&texture.image)?.name);
        prims.attribute(&shader, "asset inputs:file", asset(&file));
        prims.connect(&shader, "float2 inputs:st", coordinates);
        for (declaration, wrap) in ["token inputs:wrapS", "token inputs:wrapT"].into_iter().zip(texture.wrap)
        {
            let mode = match wrap {
                Wrap::Repeat => "repeat",
                Wrap::Mirror => "mirror",
                Wrap::Clamp => "clamp",
            };
            prims.attribute(&shader, declaration, token(mode));
        }
        prims.attribute(
            &shader,
            "token inputs:sourceColorSpace",
            token(if decoding.is_colour { "sRGB" } else { "raw" }),
        );
        prims.attribute(&shader, "float4 inputs:scale", float4(decoding.scale));
        prims.attribute(&shader, "float4 inputs:bias", float4(decoding.bias));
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
