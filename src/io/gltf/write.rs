//! Writing glTF. The binary data waits in a temporary file, so a large one takes little memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use base64::Engine;
use glam::Vec3;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::io::{AtomicFile, StagedFile, extension_of};

/// A binary file states its length in 32 bits.
pub(crate) const MAX_GLB_BYTES: u64 = u32::MAX as u64;
/// A multiple of 3, so that each piece can be put into base64 alone.
const PIECE_BYTES: u64 = 3 << 18;
/// The file's header and those of its two chunks.
const HEADER_BYTES: u64 = 28;

// The codes of OpenGL, which glTF uses.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// What an accessor is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Positions,
    Attribute,
    Joints,
    Indices,
    Times,
    /// Keys and matrices.
    Data,
}

/// Errors from its methods name the file.
pub(crate) struct GltfWriter {
    file: AtomicFile,
    is_binary: bool,
    data: BufWriter<File>,
    data_bytes: u64,
    /// The document's lists, each as its length and its items' JSON.
    lists: BTreeMap<&'static str, (usize, String)>,
    /// The document's own extensions.
    pub(crate) extensions: Map<String, Value>,
    /// Those that are used elsewhere, and whether they are required.
    pub(crate) other_extensions: BTreeSet<(String, bool)>,
}

impl GltfWriter {
    /// A path that ends in `.gltf` gets JSON with its data inside it, and any other gets binary glTF.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        let (lists, extensions, other_extensions) = Default::default();
        let (data, is_binary) = (BufWriter::new(file.scratch()?), extension_of(path) != "gltf");
        Ok(Self { file, is_binary, data, data_bytes: 0, lists, extensions, other_extensions })
    }

    /// The size of the file so far, or a little under.
    pub(crate) fn bytes(&self) -> u64 {
        self.data_bytes + self.lists.values().map(|list| list.1.len() as u64).sum::<u64>()
    }

    /// The index that the next item of a list will have.
    pub(crate) fn count(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, |list| list.0)
    }

    /// Adds JSON to a list such as `nodes`, and gives its index.
    pub(crate) fn push(&mut self, list: &'static str, item: impl std::fmt::Display) -> usize {
        let (count, text) = self.lists.entry(list).or_default();
        text.push_str(&format!("{}{item}", if *count == 0 { "" } else { "," }));
        *count += 1;
        *count - 1
    }

    pub(crate) fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> Result<usize> {
        let mut view = json!({"buffer": 0, "byteOffset": self.data_bytes, "byteLength": bytes.len()});
        target.into_iter().for_each(|target| view["target"] = target.into());
        let padding = &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()];
        let written = self.data.write_all(bytes).and_then(|()| self.data.write_all(padding));
        written.map_err(|error| self.file.failure(&error))?;
        self.data_bytes += (bytes.len() + padding.len()) as u64;
        Ok(self.push("bufferViews", view))
    }

    /// `elements` are of `f32`, or of `u16` for joints, or they are triangles of `u32`. There is at least one.
    pub(crate) fn add_accessor<T: bytemuck::Pod>(&mut self, elements: &[T], purpose: Use) -> Result<usize> {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        let (component, width, count, target) = match purpose {
            Use::Indices => (UNSIGNED_INT, 1, bytes.len() / 4, Some(ELEMENT_ARRAY_BUFFER)),
            Use::Joints => (UNSIGNED_SHORT, 4, elements.len(), Some(ARRAY_BUFFER)),
            Use::Positions | Use::Attribute => {
                (FLOAT, size_of::<T>() / 4, elements.len(), Some(ARRAY_BUFFER))
            }
            Use::Times | Use::Data => (FLOAT, size_of::<T>() / 4, elements.len(), None),
        };
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.add_view(bytes, target)?;
        let mut accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
        if matches!(purpose, Use::Positions | Use::Times) {
            let column =
                |axis: usize| bytemuck::cast_slice::<T, f32>(elements)[axis..].iter().step_by(width).copied();
            accessor["min"] = (0..width).map(|axis| column(axis).fold(f32::MAX, f32::min)).collect();
            accessor["max"] = (0..width).map(|axis| column(axis).fold(f32::MIN, f32::max)).collect();
        }
        Ok(self.push("accessors", accessor))
    }

    /// A vertex attribute of 1 to 4 components.
    pub(crate) fn add_attribute(&mut self, values: &[f32], width: usize) -> Result<usize> {
        match width {
            1 => self.add_accessor(values, Use::Attribute),
            2 => self.add_accessor(values.as_chunks::<2>().0, Use::Attribute),
            3 => self.add_accessor(values.as_chunks::<3>().0, Use::Attribute),
            _ => self.add_accessor(values.as_chunks::<4>().0, Use::Attribute),
        }
    }

    /// `count` vectors, which are zero but for those given, in rising order of their indices.
    pub(crate) fn add_sparse(&mut self, count: usize, given: &[(u32, Vec3)]) -> Result<usize> {
        // Some readers need an accessor to have data.
        let given = if given.is_empty() { &[(0, Vec3::ZERO)] } else { given };
        let (indices, values): (Vec<u32>, Vec<Vec3>) = given.iter().copied().unzip();
        let all = values.iter().copied().chain((given.len() < count).then_some(Vec3::ZERO));
        let [low, high] = all.fold([Vec3::MAX, Vec3::MIN], |[low, high], own| [low.min(own), high.max(own)]);
        let sparse = json!({
            "count": given.len(),
            "indices": {"bufferView": self.add_view(bytemuck::cast_slice(&indices), None)?, "componentType": UNSIGNED_INT},
            "values": {"bufferView": self.add_view(bytemuck::cast_slice(&values), None)?},
        });
        let accessor = json!({
            "componentType": FLOAT, "count": count, "type": "VEC3",
            "min": low.to_array(), "max": high.to_array(), "sparse": sparse,
        });
        Ok(self.push("accessors", accessor))
    }

    /// `roots` are the nodes of the scene.
    pub(crate) fn stage(mut self, roots: &[usize]) -> Result<StagedFile> {
        self.push("scenes", if roots.is_empty() { json!({}) } else { json!({"nodes": roots}) });
        let mut text = self.open_json();
        if self.data_bytes > 0 {
            text.push_str(&format!(",\n\"buffers\":[{{\"byteLength\":{}", self.data_bytes));
            text.push_str(if self.is_binary {
                "}]"
            } else {
                ",\"uri\":\"data:application/octet-stream;base64,"
            });
        }
        if self.is_binary {
            text.push('}');
            self.write_binary(text)?;
        } else {
            self.file.write(text.as_bytes())?;
            self.copy_data(|piece| base64::prelude::BASE64_STANDARD.encode(piece).into_bytes())?;
            self.file.write(if self.data_bytes > 0 { b"\"}]}\n" } else { b"}\n" })?;
        }
        self.file.stage()
    }

    /// All but the buffers and the last brace.
    fn open_json(&mut self) -> String {
        let generator = concat!("throng ", env!("CARGO_PKG_VERSION"));
        let mut text =
            format!("{{\"asset\":{},\n\"scene\":0", json!({"version": "2.0", "generator": generator}));
        let own = self.extensions.keys().map(|name| (name.as_str(), false));
        let all: BTreeMap<&str, bool> = own
            .chain(self.other_extensions.iter().map(|(name, is_required)| (&**name, *is_required)))
            .collect();
        let required: Vec<&&str> = all.iter().filter(|entry| *entry.1).map(|entry| entry.0).collect();
        let entries = [
            ("extensionsUsed", json!(Vec::from_iter(all.keys())), all.len()),
            ("extensionsRequired", json!(required), required.len()),
            ("extensions", json!(self.extensions), self.extensions.len()),
        ];
        for (key, value, _) in entries.into_iter().filter(|entry| entry.2 > 0) {
            text.push_str(&format!(",\n\"{key}\":{value}"));
        }
        for (key, (_, items)) in std::mem::take(&mut self.lists) {
            text.extend([",\n\"", key, "\":[", &items, "]"]);
        }
        text
    }

    fn write_binary(&mut self, mut text: String) -> Result<()> {
        text.push_str(&"   "[..text.len().next_multiple_of(4) - text.len()]);
        let has_data = self.data_bytes > 0;
        let length = HEADER_BYTES + text.len() as u64 + self.data_bytes - if has_data { 0 } else { 8 };
        if length > MAX_GLB_BYTES {
            return Err(self
                .file
                .failure(&io::Error::other("it would pass the 4 GiB that binary glTF can hold")));
        }
        let word = |value: u64| (value as u32).to_le_bytes();
        self.file.write(&[*b"glTF", word(2), word(length), word(text.len() as u64), *b"JSON"].concat())?;
        self.file.write(text.as_bytes())?;
        if has_data {
            self.file.write(&[word(self.data_bytes), *b"BIN\0"].concat())?;
        }
        self.copy_data(|piece| piece)
    }

    fn copy_data(&mut self, encode: impl Fn(Vec<u8>) -> Vec<u8>) -> Result<()> {
        let fail = |file: &AtomicFile, error: io::Error| -> Error { file.failure(&error) };
        self.data.rewind().map_err(|error| fail(&self.file, error))?;
        for _ in 0..self.data_bytes.div_ceil(PIECE_BYTES) {
            let mut piece = Vec::new();
            let read = self.data.get_ref().take(PIECE_BYTES).read_to_end(&mut piece);
            read.map_err(|error| fail(&self.file, error))?;
            self.file.write(&encode(piece))?;
        }
        Ok(())
    }
}
