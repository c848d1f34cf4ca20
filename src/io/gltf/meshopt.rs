//! Buffer views compressed with meshopt.

use ::meshopt::ffi;
use serde::Deserialize;
use serde_json::Value;

use super::document::MESHOPT;
use super::{Gltf, json};
use crate::error::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub(super) fn compression_of(view: &json::buffer::View) -> Option<&Value> {
    MESHOPT.iter().find_map(|&name| view.extensions.as_ref()?.others.get(name))
}

pub(super) fn decode(gltf: &Gltf, extension: &Value) -> Result<Vec<u8>> {
    let fail = |cause: String| Error::input(cause).at("meshopt");
    let Compression { buffer, byte_offset, byte_length, byte_stride, count, mode, filter } =
        Compression::deserialize(extension).map_err(|error| fail(error.to_string()))?;
    let source = gltf.buffer_range(buffer, byte_offset, byte_length)?;
    let (count, stride) = (count as usize, usize::from(byte_stride));
    if !is_legal(mode, filter, count, stride) {
        return Err(fail(format!(
            "{count} elements of {stride} bytes do not suit mode {mode:?} with filter {filter:?}"
        )));
    }
    let words = (count as u64 * stride as u64).div_ceil(4);
    gltf.reserve(words)?;
    // Words, because the decoders write aligned 16- and 32-bit values.
    let mut decoded = vec![0_u32; words as usize];
    let target = decoded.as_mut_ptr().cast();
    let decoder = match mode {
        Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => ffi::meshopt_decodeIndexSequence,
    };
    // The crate's safe wrappers need the stride at compile time.
    // SAFETY: `target` is aligned and holds `count * stride` bytes, `is_legal` has checked what the decoders
    // assert, and they read no further than `source.len()` whatever the bytes are.
    if unsafe { decoder(target, count, stride, source.as_ptr(), source.len()) } != 0 {
        return Err(fail("the compressed data is damaged".into()));
    }
    let unfilter = match filter {
        Filter::None => None,
        Filter::Octahedral => Some(ffi::meshopt_decodeFilterOct as unsafe extern "C" fn(_, _, _)),
        Filter::Quaternion => Some(ffi::meshopt_decodeFilterQuat as _),
        Filter::Exponential => Some(ffi::meshopt_decodeFilterExp as _),
        Filter::Color => Some(ffi::meshopt_decodeFilterColor as _),
    };
    if let Some(unfilter) = unfilter {
        // SAFETY: as above; the filters work in place on the same bytes.
        unsafe { unfilter(target, count, stride) };
    }
    Ok(bytemuck::cast_slice(&decoded)[..count * stride].to_vec())
}

fn is_legal(mode: Mode, filter: Filter, count: usize, stride: usize) -> bool {
    match (mode, filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => {
            stride.is_multiple_of(4) && (4..=256).contains(&stride)
        }
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        _ => false,
    }
}
