//! Reading whole files within a size limit.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::inputs::Inputs;
use crate::error::{Error, Result};

/// Far above any real character, and small enough to hold in memory.
const MAX_FILE_BYTES: u64 = 2 << 30;
const MAX_TEXT_BYTES: u64 = 64 << 20;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_BYTES)
}

/// Reads UTF-8 or, with a byte-order mark, UTF-16 text. The mark is removed.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, MAX_TEXT_BYTES)?;
    decode_text(&bytes).map_err(|error| error.in_file(path))
}

/// Opens a regular file, and gives its length. Devices and pipes are refused, because reading them may never end.
/// All input goes through here, so that it is among the job's [`Inputs`].
pub(crate) fn open_file(path: &Path) -> Result<(fs::File, u64)> {
    let metadata = fs::metadata(path).map_err(|error| read_failure(path, &error))?;
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "is a folder, not a file" } else { "is not a regular file" };
        return Err(Error::input(cause).in_file(path));
    }
    Inputs::note(path);
    Ok((fs::File::open(path).map_err(|error| read_failure(path, &error))?, metadata.len()))
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (mut file, length) = open_file(path)?;
    if length > limit {
        let cause = format!("is {} MiB, and the limit is {} MiB", length >> 20, limit >> 20);
        return Err(Error::input(cause).in_file(path));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| read_failure(path, &error))?;
    Ok(bytes)
}

/// The first bytes of a file, to identify it before overwriting it. Empty if unreadable, and not recorded as an input.
pub(crate) fn start_of(path: &Path, bytes: u64) -> String {
    let mut start = Vec::new();
    if path.is_file() {
        _ = fs::File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut start));
    }
    String::from_utf8_lossy(&start).into_owned()
}

fn read_failure(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file".into(),
        _ => format!("cannot be read: {error}"),
    };
    Error::input(cause).in_file(path)
}

fn decode_text(bytes: &[u8]) -> Result<String> {
    match UTF_8.decode(bytes) {
        (text, _, false) if text.trim_end_matches('\0').contains('\0') => Err(Error::input(
            "has zero bytes, as UTF-16 with no byte-order mark does; save the file as UTF-8",
        )),
        (text, _, false) => Ok(text.trim_end_matches('\0').to_owned()),
        (text, encoding, true) if encoding == UTF_8 => {
            let valid = text.chars().take_while(|&letter| letter != char::REPLACEMENT_CHARACTER);
            let line = 1 + valid.filter(|&letter| letter == '\n').count();
            Err(Error::input("is not UTF-8 text; save the file as UTF-8").at(format!("line {line}")))
        }
        _ => Err(Error::input("is not valid UTF-16 text")),
    }
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    const TEXT: &str = "a = 1\nb = 'é'\n";

    fn utf16(unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{TEXT}").encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn a_byte_order_mark_selects_the_encoding_and_is_removed() {
        let marked = format!("\u{feff}{TEXT}").into_bytes();
        for bytes in [TEXT.into(), marked, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(decode_text(&bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn undecodable_bytes_are_an_error() {
        let message = |bytes: &[u8]| decode_text(bytes).unwrap_err().to_string();
        assert_eq!(message(b"a = 1\nb = '\xE9'\n"), "line 2: is not UTF-8 text; save the file as UTF-8");
        assert_eq!(message(&utf16(u16::to_le_bytes)[..5]), "is not valid UTF-16 text");
        assert!(message(b"a\0=\0").contains("no byte-order mark"));
    }
}
