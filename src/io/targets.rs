//! Keeps a job from overwriting the files that it has read.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use file_id::{FileId, get_file_id};

use super::inputs::Inputs;
use super::paths::extension_of;
use super::read::start_of;
use crate::error::{Error, Result};

/// The files that a job is to write.
pub(crate) struct Targets {
    /// Those that exist already.
    existing: HashMap<FileId, PathBuf>,
}

impl Targets {
    /// Fails if two paths name the same file.
    pub(crate) fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Self> {
        let (mut existing, mut new) = (HashMap::new(), HashSet::new());
        for path in paths.into_iter().map(Into::into) {
            let is_taken = match get_file_id(&path) {
                Ok(id) => existing.insert(id, path.clone()).is_some(),
                Err(_) => !new.insert(canonical_path(&path)),
            };
            if is_taken {
                let cause = "is the file of two outputs, and one would be lost; give another name";
                return Err(Error::input(cause).in_file(path));
            }
        }
        Ok(Self { existing })
    }

    /// Whether writing them replaces any file.
    #[cfg(feature = "cli")]
    pub(crate) fn any_exists(&self) -> bool {
        !self.existing.is_empty()
    }

    /// Allows a target to overwrite this input, of which it is a newer version.
    pub(crate) fn allow_in_place(&mut self, path: &Path) {
        if let Ok(id) = get_file_id(path) {
            self.existing.remove(&id);
        }
    }

    /// Fails if a target is one of the inputs, by any name or link, or is a model that another program wrote. The
    /// second guards against `--bake knight.glb` where that was meant to be the input.
    pub(crate) fn protect(&self, inputs: &Inputs) -> Result<()> {
        let target_of = |input: &Path| self.existing.get(&get_file_id(input).ok()?);
        if let Some((input, target)) = inputs.paths().find_map(|input| Some((input, target_of(input)?))) {
            let cause = format!("is the input {}, which would be lost; give another name", input.display());
            return Err(Error::input(cause).in_file(target));
        }
        let cause =
            "is a model that throng did not write, which would be lost; give another name, or remove it";
        let model = self.existing.values().find(|path| is_foreign_model(path));
        model.map_or(Ok(()), |path| Err(Error::input(cause).in_file(path)))
    }
}

/// Whether it is glTF from another program. Ours name their generator first.
fn is_foreign_model(path: &Path) -> bool {
    if !matches!(extension_of(path).as_str(), "glb" | "gltf") {
        return false;
    }
    let start = start_of(path, 128);
    start.contains('{') && !start.contains("\"generator\":\"throng ")
}

/// Where a file that does not exist yet would be made.
fn canonical_path(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path).with_file_name("").canonicalize();
    folder.map_or_else(|_| path.to_owned(), |folder| folder.join(path.file_name().unwrap_or_default()))
}
