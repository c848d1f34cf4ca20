//! Paths, and the files that scenes, rigs and models refer to.

use std::fs;
use std::path::{Path, PathBuf};

use file_id::get_file_id;
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};

/// In lower case.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    get_file_id(a).is_ok_and(|a| get_file_id(b).is_ok_and(|b| a == b))
}

pub(crate) fn is_built_in(name: &str) -> bool {
    name.starts_with("builtin:")
}

/// Resolves a path in a scene or a rig file, which is trusted, and may have been written on Windows.
pub(crate) fn resolve_path(name: &str, folder: &Path) -> PathBuf {
    let as_written = folder.join(name);
    if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
}

/// Resolves a path in a model, which may come from anyone, so it must be relative and lead to a regular file.
/// It may be percent-encoded or have backslashes.
pub(crate) fn named_file(name: &str, folder: &Path) -> Result<PathBuf> {
    let beside = |path: &str| {
        let path = path.replace('\\', "/");
        // A colon marks a scheme or a drive.
        let is_relative = !path.starts_with('/') && !path.contains(':');
        is_relative.then(|| folder.join(path))
    };
    let decoded = beside(&percent_decode_str(name).decode_utf8_lossy()).ok_or_else(|| {
        Error::input(format!("`{name}` is not a relative path; a model can only name files by those"))
    })?;
    // Some exporters do not encode a percent sign in a file's name.
    let path = beside(name).filter(|literal| !decoded.exists() && literal.exists()).unwrap_or(decoded);
    let cause = match fs::metadata(&path) {
        // The kernel's pseudo-files pass for empty regular ones, and reading one may never end.
        Ok(metadata) if metadata.is_file() && metadata.len() == 0 => "is empty",
        Ok(metadata) if metadata.is_file() => return Ok(path),
        Ok(metadata) if metadata.is_dir() => "is a folder, not a file",
        Ok(_) => "is not a regular file",
        Err(_) => "no such file",
    };
    Err(Error::input(cause).in_file(path))
}
