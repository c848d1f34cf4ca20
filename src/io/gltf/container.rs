//! Telling binary glTF from JSON, and taking it apart.

use crate::error::{Error, Result};

const HEADER_BYTES: usize = 12;

/// The JSON text of a file and, if it is binary, its binary chunk.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (text, binary) = if bytes.starts_with(b"glTF") { split_binary(bytes)? } else { (bytes, None) };
    let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text).trim_ascii_start();
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    match text {
        [b'{', ..] => Ok((text, binary)),
        _ if bytes.is_empty() => Err(Error::input("is empty")),
        _ if text.starts_with(b"version https://git-lfs") => {
            Err(Error::input("is a Git LFS pointer, not the file itself; run `git lfs pull`"))
        }
        _ => Err(Error::input("is not glTF: it holds neither binary glTF nor a JSON object in UTF-8")),
    }
}

fn split_binary(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let cut_short = |wanted: usize| {
        Error::input(format!("is cut short: it has {} bytes and needs {wanted}", bytes.len()))
    };
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| cut_short(HEADER_BYTES))?;
    if version != 2 {
        return Err(Error::input(format!("is binary glTF version {version}, and only version 2 is read")));
    }
    if length > bytes.len() {
        return Err(cut_short(length));
    }
    let (mut text, mut binary, mut at) = (None, None, HEADER_BYTES);
    while at + 8 <= length {
        let end = (at + 8).saturating_add(word(at).unwrap_or(usize::MAX));
        let chunk = bytes.get(at + 8..end).ok_or_else(|| cut_short(end).at(format!("chunk at byte {at}")))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    Ok((text.ok_or_else(|| Error::input("is binary glTF with no JSON chunk"))?, binary))
}
