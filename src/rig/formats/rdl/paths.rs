//! The paths of the two files, and the relative path from them to the character.

use std::path::{Component, Path, PathBuf, absolute};

use crate::io::{is_built_in, resolve_path};

/// The `.rdl` and the `.rlx`. The one that is not given is in whichever case it exists in.
pub(super) fn pair_of(path: &Path) -> [PathBuf; 2] {
    ["rdl", "rlx"].map(|extension| {
        if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            return path.to_owned();
        }
        let [lower, upper] = [extension, &extension.to_uppercase()].map(|case| path.with_extension(case));
        if !lower.exists() && upper.exists() { upper } else { lower }
    })
}

/// The character that a file in `folder` names. The name may have been written on Windows.
pub(super) fn character_path(name: &str, folder: &Path) -> PathBuf {
    if is_built_in(name) {
        return name.into();
    }
    resolve_path(name, folder)
}

/// How a file in `folder` names a character: by a relative path with forward slashes, if there is one.
pub(super) fn character_name(character: &Path, folder: &Path) -> String {
    if let Some(name) = character.to_str().filter(|name| is_built_in(name)) {
        return name.to_owned();
    }
    let path: PathBuf = match character.strip_prefix(folder) {
        Ok(inside) if inside.components().all(|part| matches!(part, Component::Normal(_))) => {
            inside.to_owned()
        }
        _ => relative_path(&resolved(folder), &resolved(folder_of(character)))
            .join(character.file_name().unwrap_or_default()),
    };
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path to a folder, without links as far as it exists.
fn resolved(folder: &Path) -> PathBuf {
    let folder = absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned());
    let through = |above: &Path| Some(above.canonicalize().ok()?.join(folder.strip_prefix(above).ok()?));
    folder.ancestors().find_map(through).unwrap_or_else(|| folder.clone())
}

fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // They are on different drives.
        return to.to_owned();
    }
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
