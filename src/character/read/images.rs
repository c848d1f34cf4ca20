//! A glTF file's images. Each is read and decoded once, when it is first used, and a fault in one is a warning.

use std::collections::HashMap;
use std::sync::Arc;

use super::materials::{entry, field};
use crate::character::Image;
use crate::character::source_material::SourceImage;
use crate::error::{Error, Result};
use crate::io::gltf::{Gltf, place};

/// What all the colour textures of a file may decode to, and all its other textures again.
const MAX_PIXELS: u64 = 1 << 28;

/// What a texture is for. Colour has an allowance of its own, so that other maps never crowd it out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Colour,
    Other,
}

/// The pixels that a file's images may still decode to.
pub(super) struct Allowance([u64; 2]);

pub(super) struct Images<'a> {
    gltf: &'a Gltf,
    files: HashMap<usize, Option<Arc<[u8]>>>,
    decoded: HashMap<usize, Option<Arc<Image>>>,
    allowance: Allowance,
    pub(super) warnings: Vec<String>,
}

impl Role {
    /// The end of a warning about an image that cannot be used.
    pub(super) fn remedy(self) -> &'static str {
        if self == Self::Colour { "grey takes its place" } else { "it is left out" }
    }
}

impl Allowance {
    pub(super) fn new() -> Self {
        Self([MAX_PIXELS; 2])
    }

    pub(super) fn decode(&mut self, bytes: Arc<[u8]>, role: Role) -> Result<Image> {
        let left = &mut self.0[role as usize];
        *left = left.checked_sub(Image::measure(&bytes)?.1).ok_or_else(|| {
            Error::input(format!(
                "would take the file's images past {} million pixels",
                MAX_PIXELS / 1_000_000
            ))
        })?;
        Image::decode(bytes)
    }
}

impl<'a> Images<'a> {
    pub(super) fn new(gltf: &'a Gltf) -> Self {
        let (files, decoded, warnings) = Default::default();
        Self { gltf, files, decoded, allowance: Allowance::new(), warnings }
    }

    pub(super) fn decoded(&mut self, index: usize, role: Role) -> Option<Arc<Image>> {
        if !self.decoded.contains_key(&index) {
            let image = self.bytes(index, role).map(|bytes| self.allowance.decode(bytes, role));
            let image = image.and_then(|image| self.or_warn(image, index, role));
            self.decoded.insert(index, image.map(Arc::new));
        }
        self.decoded[&index].clone()
    }

    /// An image of any format that can be named, whether or not it can be decoded.
    pub(super) fn encoded(&mut self, index: usize) -> Option<SourceImage> {
        let (bytes, json) = (self.bytes(index, Role::Other)?, &self.gltf.document.images[index]);
        let mime_type = match image::guess_format(&bytes) {
            Ok(format) => format.to_mime_type(),
            Err(_) if bytes.starts_with(b"\xABKTX 20") => "image/ktx2",
            Err(_) => json["mimeType"].as_str()?,
        };
        Some(SourceImage {
            name: json["name"].as_str().map(String::from),
            mime_type: mime_type.into(),
            bytes,
        })
    }

    fn bytes(&mut self, index: usize, role: Role) -> Option<Arc<[u8]>> {
        if !self.files.contains_key(&index) {
            let bytes = entry(&self.gltf.document.images, "image", index)
                .and_then(|json| self.gltf.image_bytes(json["uri"].as_str(), field(json, "bufferView")?));
            let bytes = self.or_warn(bytes, index, role);
            self.files.insert(index, bytes.map(Arc::from));
        }
        self.files[&index].clone()
    }

    fn or_warn<T>(&mut self, read: Result<T>, index: usize, role: Role) -> Option<T> {
        let place = place("image", index, self.gltf.document.images[index]["name"].as_str());
        read.map_err(|error| self.warnings.push(format!("{}; {}", error.at(place), role.remedy()))).ok()
    }
}
