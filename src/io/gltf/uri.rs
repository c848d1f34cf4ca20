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
use crate::io::{Error, Result, read_bytes};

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
    load_file(&resolve(uri, folder)?, files)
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

fn resolve(uri: &str, folder: &Path) -> Result<PathBuf> {
    let beside = |path: &str| {
        let path = path.replace('\\', "/");
        // A colon marks a scheme or a drive.
        let is_relative = !path.starts_with('/') && !path.contains(':');
        is_relative.then(|| folder.join(path))
    };
    let decoded = beside(&percent_decode_str(uri).decode_utf8_lossy()).ok_or_else(|| {
        Error::input(format!("its URI `{uri}` is not a relative path; only those and data URIs are read"))
    })?;
    // Some exporters do not encode a percent sign in a file's name.
    Ok(beside(uri).filter(|literal| !decoded.exists() && literal.exists()).unwrap_or(decoded))
}

fn load_file(path: &Path, files: &mut HashMap<PathBuf, Bytes>) -> Result<Bytes> {
    let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if let Some(bytes) = files.get(&identity) {
        return Ok(bytes.clone());
    }
    // The kernel's pseudo-files pass for empty regular ones, and reading one may never end.
    if fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
        return Err(Error::input("is empty").in_file(path));
    }
    let bytes = Rc::new(read_bytes(path)?);
    files.insert(identity, bytes.clone());
    Ok(bytes)
}
