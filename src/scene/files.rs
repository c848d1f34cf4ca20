//! A scene's ties to the disk: the files that it reads, and a form of it that can be kept beside a result.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::Scene;
use super::cast::{extension_of, resolve};
use super::document::Document;
use crate::io::Result;

/// A scene with all that was set over it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// The absolute path of the folder that its paths start from.
    folder: String,
    toml: String,
}

impl Scene {
    /// Its own file, and those that it names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.document.file().map(PathBuf::from).into_iter().collect();
        let mut values: Vec<&Value> = self.document.table.values().collect();
        while let Some(value) = values.pop() {
            match value {
                Value::Table(table) => values.extend(table.values()),
                Value::Array(list) => values.extend(list),
                Value::String(name) => {
                    let path = resolve(name, self.document.folder());
                    match extension_of(&path).as_str() {
                        "" => {}
                        "rdl" | "rlx" => files.extend(["rdl", "rlx"].map(|half| path.with_extension(half))),
                        _ => files.push(path),
                    }
                }
                _ => {}
            }
        }
        files.sort();
        files.dedup();
        files
    }

    pub(crate) fn recipe(&self) -> Recipe {
        let folder = std::env::current_dir().unwrap_or_default().join(self.document.folder());
        Recipe { folder: folder.to_string_lossy().into_owned(), toml: self.document.table.to_string() }
    }

    pub(crate) fn from_recipe(Recipe { folder, toml }: &Recipe) -> Result<Self> {
        Self::from_document(Document::parse(toml, Some(&PathBuf::from(folder).join("(the recorded scene)")))?)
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
    #[cfg(feature = "cli")]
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
