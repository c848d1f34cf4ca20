//! A scene's ties to the disk: the files that it reads, and a form of it that can be kept beside a result.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
#[cfg(feature = "cli")]
use toml::Value;

use super::Scene;
#[cfg(feature = "cli")]
use super::cast::{is_rig_file, resolve};
use super::document::Document;
use crate::error::Result;

/// A scene with all that was set over it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// The absolute path of the folder that its paths start from.
    folder: String,
    toml: String,
}

#[cfg(feature = "cli")]
impl Document {
    /// Each of its texts as a path, since any may name a file.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let (mut paths, mut values): (Vec<PathBuf>, Vec<&Value>) =
            (Vec::new(), self.table.values().collect());
        while let Some(value) = values.pop() {
            match value {
                Value::Table(table) => values.extend(table.values()),
                Value::Array(list) => values.extend(list),
                Value::String(name) => match resolve(name, self.folder()) {
                    path if is_rig_file(&path) => {
                        paths.extend(["rdl", "rlx"].map(|half| path.with_extension(half)))
                    }
                    path => paths.push(path),
                },
                _ => {}
            }
        }
        paths
    }
}

impl Scene {
    /// Its own file, and those that it names.
    #[cfg(feature = "window")]
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let named = self.document.paths().into_iter().filter(|path| path.extension().is_some());
        let mut files: Vec<PathBuf> =
            self.document.file().map(PathBuf::from).into_iter().chain(named).collect();
        files.sort();
        files.dedup();
        files
    }

    pub(crate) fn recipe(&self) -> Recipe {
        let folder = std::env::current_dir().unwrap_or_default().join(self.document.folder());
        Recipe { folder: folder.to_string_lossy().into_owned(), toml: self.document.table.to_string() }
    }

    pub(crate) fn from_recipe(Recipe { folder, toml }: &Recipe) -> Result<Self> {
        let document = Document::parse(toml, Some(&PathBuf::from(folder).join("(the recorded scene)")))?;
        Ok(Self { is_recorded: true, ..Self::from_document(document)? })
    }

    /// The first crowd's rig file or else its character, with the metres in a unit of the character's file.
    #[cfg(feature = "window")]
    pub(crate) fn first_rig_or_character(&self) -> Option<(PathBuf, Option<f32>)> {
        let crowd = self.file.crowd.first()?;
        let rig = self.document.table.get("crowd").and_then(|crowds| crowds.get(0)?.get("rig")?.as_str());
        let name = rig.unwrap_or(crowd.character());
        let path =
            if super::cast::is_built_in(name) { name.into() } else { resolve(name, self.document.folder()) };
        Some((path, crowd.unit_scale.map(f32::from)))
    }

    /// Its file, if that has no keys.
    pub(crate) fn empty_file(&self) -> Option<&std::path::Path> {
        self.document.empty_file()
    }

    /// The number of ragdolls in its crowds.
    pub(crate) fn count(&self) -> u64 {
        self.file.crowd.iter().map(|crowd| crowd.count()).sum()
    }
}

impl Recipe {
    /// If its folder is gone, as when it has come from another machine, its paths start beside `file` instead.
    pub(crate) fn or_beside(mut self, file: &std::path::Path) -> Self {
        if let Some(folder) = file.parent().filter(|_| !PathBuf::from(&self.folder).is_dir()) {
            self.folder = folder.to_string_lossy().into_owned();
        }
        self
    }
}
