//! What a surface looks like: glTF's metallic-roughness model, with its textures.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use image::{ImageFormat, ImageReader};

use super::source_material::SourceMaterial;
use crate::error::{Error, Result};

/// An image of more pixels is not decoded.
const MAX_PIXELS: u64 = 8192 * 8192;
/// Decoded pixels are halved until no side is longer. A member of a crowd seldom shows more.
const LONGEST_KEPT_SIDE: u32 = 2048;
const PLAIN_ROUGHNESS: f32 = 0.75;

/// The look of some of a mesh's triangles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// As in the file; it may be empty.
    pub name: String,
    /// Red, green, blue and alpha, in linear light. It multiplies the texture and the vertices' colours.
    pub colour: Vec4,
    /// Its base colour texture.
    pub texture: Option<Texture>,
    /// What its alpha means.
    pub alpha: Alpha,
    /// Whether its triangles show from behind.
    pub double_sided: bool,
    /// In a crowd, each ragdoll's own colour takes the place of `colour`.
    pub varies: bool,
    /// From 0 for a mirror to 1 for matt.
    pub roughness: f32,
    /// From 0 to 1.
    pub metallic: f32,
    /// Its green multiplies `roughness`, and its blue `metallic`.
    pub roughness_texture: Option<Texture>,
    /// Normals in tangent space, with green toward the top of the image.
    pub normal_texture: Option<Texture>,
    /// Multiplies their tilt.
    pub normal_scale: f32,
    /// The light that it gives off, in linear light.
    pub emission: Vec3,
    /// It multiplies `emission`.
    pub emission_texture: Option<Texture>,
    /// The glTF material that it was read from.
    pub(crate) source: Option<Arc<SourceMaterial>>,
}

impl Material {
    /// Opaque, nearly matt, and of one colour in linear light.
    pub fn plain(name: impl Into<String>, colour: Vec4) -> Self {
        Self {
            name: name.into(),
            colour,
            texture: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            varies: false,
            roughness: PLAIN_ROUGHNESS,
            metallic: 0.0,
            roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            emission: Vec3::ZERO,
            emission_texture: None,
            source: None,
        }
    }

    /// Of its colour, roughness, normals and emission.
    pub(crate) fn textures(&self) -> [Option<&Texture>; 4] {
        [&self.texture, &self.roughness_texture, &self.normal_texture, &self.emission_texture]
            .map(Option::as_ref)
    }

    /// Its source, unless it has been changed since it was read.
    pub(crate) fn unchanged_source(&self) -> Option<&SourceMaterial> {
        self.source.as_deref().filter(|source| source.as_read == Self { source: None, ..self.clone() })
    }
}

/// What a material's alpha means, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// The surface is cut away where it is under this.
    Cutoff(f32),
    /// The surface is see-through. Pictures cut it away under a half.
    Blend,
}

/// What a texture does outside the range 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// It tiles.
    Repeat,
    /// It tiles, with every other tile mirrored.
    Mirror,
    /// The edge pixels are extended.
    Clamp,
}

/// An image, and how it is laid on a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Materials may share one.
    pub image: Arc<Image>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// Whether its pixels stay square when magnified.
    pub nearest: bool,
    /// The set of texture coordinates that it uses. Set 0 is [`Mesh::uvs`](super::Mesh::uvs).
    pub uv_set: usize,
    /// Takes those to a place in the image.
    pub transform: Affine2,
}

impl Texture {
    /// Tiled and smooth.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], nearest: false, uv_set: 0, transform: Affine2::IDENTITY }
    }

    /// Its transform, of which any shear is lost.
    pub(crate) fn scale_angle_offset(&self) -> (Vec2, f32, Vec2) {
        let (across, down) = (self.transform.x_axis, self.transform.y_axis);
        let direction = across.normalize_or(Vec2::X);
        (
            Vec2::new(across.length(), direction.perp_dot(down)),
            direction.to_angle(),
            self.transform.translation,
        )
    }
}

/// A PNG, JPEG or WebP image: the bytes of its file, and its pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    encoded: Arc<[u8]>,
    format: ImageFormat,
    pixels: Pixels,
}

/// With alpha, row by row from the top left.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Pixels {
    pub(crate) size: [u32; 2],
    pub(crate) rgba: Vec<u8>,
}

impl Image {
    /// Reads the bytes of a file of at most 8,192 x 8,192 pixels. The format is told from the content.
    pub fn decode(encoded: impl Into<Arc<[u8]>>) -> Result<Self> {
        let encoded: Arc<[u8]> = encoded.into();
        let (format, _) = Self::measure(&encoded)?;
        let decoded = image::load_from_memory_with_format(&encoded, format).map_err(damaged)?.into_rgba8();
        let mut pixels = Pixels { size: decoded.dimensions().into(), rgba: decoded.into_raw() };
        while pixels.size.iter().any(|&side| side > LONGEST_KEPT_SIDE) {
            pixels = pixels.halved();
        }
        Ok(Self { encoded, format, pixels })
    }

    /// The format and the number of pixels, from the header alone.
    pub(crate) fn measure(encoded: &[u8]) -> Result<(ImageFormat, u64)> {
        let format = (image::guess_format(encoded).ok())
            .filter(|format| [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].contains(format))
            .ok_or_else(|| Error::input("is not a PNG, JPEG or WebP image"))?;
        let (width, height) =
            ImageReader::with_format(Cursor::new(encoded), format).into_dimensions().map_err(damaged)?;
        let pixels = u64::from(width) * u64::from(height);
        if !(1..=MAX_PIXELS).contains(&pixels) {
            return Err(Error::input(format!("is {width}x{height} pixels, and the limit is 8192x8192")));
        }
        Ok((format, pixels))
    }

    /// The bytes that it was read from.
    pub fn encoded(&self) -> &[u8] {
        &self.encoded
    }

    /// `image/png`, `image/jpeg` or `image/webp`.
    pub fn mime_type(&self) -> &'static str {
        self.format.to_mime_type()
    }

    pub(crate) fn pixels(&self) -> &Pixels {
        &self.pixels
    }
}

fn damaged(error: image::ImageError) -> Error {
    Error::input(format!("is damaged: {error}"))
}

impl Pixels {
    /// Each pixel is the mean of four.
    pub(crate) fn halved(&self) -> Self {
        let [width, height] = self.size.map(|side| side as usize);
        let size = self.size.map(|side| (side / 2).max(1));
        let mut rgba: Vec<u8> = Vec::with_capacity(4 * (size[0] * size[1]) as usize);
        for y in 0..size[1] as usize {
            let [upper, lower] =
                [2 * y, (2 * y + 1).min(height - 1)].map(|row| &self.rgba[4 * width * row..]);
            for x in 0..size[0] as usize {
                let (left, right) = (8 * x, 4 * (2 * x + 1).min(width - 1));
                let mean = |channel: usize| {
                    let pair = |row: &[u8]| u16::from(row[left + channel]) + u16::from(row[right + channel]);
                    ((pair(upper) + pair(lower) + 2) / 4) as u8
                };
                rgba.extend_from_slice(&[mean(0), mean(1), mean(2), mean(3)]);
            }
        }
        Self { size, rgba }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}, {} bytes)", self.mime_type(), self.encoded.len())
    }
}
