//! Buffers: the binary chunk, data URIs, and files named relative to the glTF file. Nothing else is opened.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::document::MESHOPT;
use super::json;
use crate::error::{Error, Result};
use crate::io::{named_file, read_bytes};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

type Bytes = Rc<Vec<u8>>;

/// Each buffer's bytes, and how many bytes came from other files.
pub(super) fn load_buffers(
    buffers: &[json::Buffer],
    mut binary: Option<&[u8]>,
    folder: &Path,
) -> Result<(Vec<Bytes>, usize)> {
    // Shared, so that naming one large file many times costs nothing.
    let mut files: HashMap<PathBuf, Bytes> = HashMap::new();
    let mut load_buffer = |buffer: &json::Buffer| -> Result<Bytes> {
        let wanted = buffer.byte_length.0;
        let bytes = match buffer.uri.as_deref() {
            _ if is_unneeded_fallback(buffer) => return Ok(Bytes::default()),
            None => binary
                .take()
                .map(|chunk| Rc::new(chunk.to_vec()))
                .ok_or_else(|| Error::input("has no URI, and the file has no binary chunk for it"))?,
            Some(uri) => load(uri, folder, &mut files)?,
        };
        if (bytes.len() as u64) < wanted {
            return Err(Error::input(format!(
                "is cut short: it has {} bytes and needs {wanted}",
                bytes.len()
            )));
        }
        Ok(bytes)
    };
    let loaded = (buffers.iter().enumerate())
        .map(|(index, buffer)| load_buffer(buffer).map_err(|error| error.at(format!("buffer {index}"))))
        .collect::<Result<_>>()?;
    Ok((loaded, files.values().map(|bytes| bytes.len()).sum()))
}

/// `files` are those that have been read already.
pub(super) fn load(uri: &str, folder: &Path, files: &mut HashMap<PathBuf, Bytes>) -> Result<Bytes> {
    if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
        return decode_data(uri).map(Rc::new);
    }
    load_file(&named_file(uri, folder)?, files)
}

/// Whether a buffer only stands in for what meshopt decodes.
fn is_unneeded_fallback(buffer: &json::Buffer) -> bool {
    let mut extensions = buffer.extensions.iter().flat_map(|extensions| &extensions.others);
    cfg!(feature = "meshopt")
        && extensions.any(|(name, value)| MESHOPT.contains(&name.as_str()) && value["fallback"] == true)
}

fn decode_data(uri: &str) -> Result<Vec<u8>> {
    let (kind, data) = uri.split_once(',').ok_or_else(|| Error::input("its data URI has no comma"))?;
    let data: Vec<u8> = percent_decode_str(data).collect();
    if !kind.ends_with(";base64") {
        return Ok(data);
    }
    BASE64.decode(data).map_err(|error| Error::input(format!("its data URI is not base64: {error}")))
}

fn load_file(path: &Path, files: &mut HashMap<PathBuf, Bytes>) -> Result<Bytes> {
    let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if let Some(bytes) = files.get(&identity) {
        return Ok(bytes.clone());
    }
    let bytes = Rc::new(read_bytes(path)?);
    files.insert(identity, bytes.clone());
    Ok(bytes)
}
