//! The glTF container: its JSON, buffers, accessors, node tree and triangles. Nothing here knows of characters.
//!
//! The `gltf` crate's validator refuses compressed files and its readers panic on bad ones, so only the
//! types of `gltf-json` are used, and every index and length is checked where it is followed.

mod accessor;
mod container;
mod detail;
mod document;
#[cfg(feature = "draco")]
mod draco;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod primitive;
mod shading;
mod source;
mod uri;
mod write;

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) use detail::{Detail, Offsets};
pub(crate) use document::{Animation, AnimationSampler, DRACO, Document};
pub(crate) use gltf_json as json;
pub(crate) use nodes::NodeTree;
pub(crate) use primitive::Primitive;
pub(crate) use shading::Shading;
pub(crate) use write::{GltfWriter, MAX_GLB_BYTES, Use};

use super::{Inputs, named_file, read_bytes};
use crate::error::{Error, Result};

/// A file may decode to this many numbers for each of its bytes. Draco reaches about 20.
const NUMBERS_PER_BYTE: u64 = 64;
/// On top of that, so that a small file may still hold sparse accessors and repeated meshes.
const SPARE_NUMBERS: u64 = 4 << 20;

/// An open glTF file. Errors from its methods name the place but not the file.
pub(crate) struct Gltf {
    pub(crate) document: Document,
    buffers: Vec<Rc<Vec<u8>>>,
    /// For each buffer view that is compressed, its bytes once they have been asked for.
    #[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    numbers_left: Cell<u64>,
    /// The same for data that only bakes use, which must not keep the rest from being read.
    optional_numbers_left: Cell<u64>,
    folder: PathBuf,
}

impl Gltf {
    /// Reads a binary or JSON file, whatever its name, and the buffers that it refers to.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path)?;
        Self::parse(&bytes, path.parent().unwrap_or(Path::new(""))).map_err(|error| error.in_file(path))
    }

    fn parse(bytes: &[u8], folder: &Path) -> Result<Self> {
        let (text, binary) = container::split(bytes)?;
        let document = Document::parse(text)?;
        let images = document.images.as_array().into_iter().flatten();
        let uris = images.filter_map(|image| image["uri"].as_str()).filter(|uri| !uri.starts_with("data:"));
        uris.flat_map(|uri| named_file(uri, folder)).for_each(|path| Inputs::note(&path));
        let (buffers, outside_bytes) = uri::load_buffers(&document.buffers, binary, folder)?;
        let numbers = SPARE_NUMBERS + NUMBERS_PER_BYTE * (bytes.len() + outside_bytes) as u64;
        Ok(Self {
            decoded_views: vec![OnceCell::new(); document.buffer_views.len()],
            numbers_left: Cell::new(numbers),
            optional_numbers_left: Cell::new(numbers),
            folder: folder.to_owned(),
            document,
            buffers,
        })
    }

    /// Call before allocating room for `count` numbers: it keeps memory in proportion to the file's size.
    pub(crate) fn reserve(&self, count: u64) -> Result<()> {
        let left = self.numbers_left.get().checked_sub(count).ok_or_else(|| {
            Error::input(format!("asks for {count} more numbers, far more than a file of this size holds"))
        })?;
        self.numbers_left.set(left);
        Ok(())
    }

    /// Reads data that only bakes use, from its own allowance.
    fn read_optional<T>(&self, read: impl FnOnce() -> T) -> T {
        self.numbers_left.swap(&self.optional_numbers_left);
        let result = read();
        self.numbers_left.swap(&self.optional_numbers_left);
        result
    }

    /// The bytes of an image, which lie at a URI or in a buffer view.
    pub(crate) fn image_bytes(&self, uri: Option<&str>, view: Option<usize>) -> Result<Vec<u8>> {
        match (uri, view) {
            (_, Some(view)) => {
                let bytes = self.view(view)?;
                self.reserve(bytes.len() as u64 / 4).map(|()| bytes.to_vec())
            }
            (Some(uri), None) => {
                uri::load(uri, &self.folder, &mut Default::default()).map(Rc::unwrap_or_clone)
            }
            (None, None) => Err(Error::input("has neither a URI nor a buffer view")),
        }
    }

    /// The bytes of a buffer view, decompressed if necessary.
    fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let place = |error: Error| error.at(format!("buffer view {index}"));
        #[cfg(feature = "meshopt")]
        if let Some(compression) = meshopt::compression_of(view) {
            let cell = &self.decoded_views[index];
            if let Some(bytes) = cell.get() {
                return Ok(bytes);
            }
            let bytes = meshopt::decode(self, compression).map_err(place)?;
            return Ok(cell.get_or_init(|| bytes));
        }
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        self.buffer_range(view.buffer.value(), offset, view.byte_length.0).map_err(place)
    }

    fn buffer_range(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        byte_range(item(&self.buffers, "buffer", buffer)?, offset, length, "buffer")
    }
}

/// Follows an index from the file. `kind` is a noun such as "node".
pub(crate) fn item<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    items
        .get(index)
        .ok_or_else(|| Error::input(format!("refers to {kind} {index}, and there are only {}", items.len())))
}

/// A place for an error, such as "node 3 `Hips`".
pub(crate) fn place(kind: &str, index: usize, name: Option<&str>) -> String {
    name.map_or_else(|| format!("{kind} {index}"), |name| format!("{kind} {index} `{name}`"))
}

fn byte_range<'a>(bytes: &'a [u8], offset: u64, length: u64, holder: &str) -> Result<&'a [u8]> {
    let end = offset.saturating_add(length);
    if end > bytes.len() as u64 {
        return Err(Error::input(format!(
            "needs bytes {offset} to {end} of a {holder} that has {}",
            bytes.len()
        )));
    }
    Ok(&bytes[offset as usize..end as usize])
}
