//! The text of a scene, as pose files and snapshots embed it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A scene's TOML with all its overrides applied.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SceneSource {
    /// The absolute path of the folder that the scene's paths are relative to.
    pub(crate) folder: String,
    pub(crate) toml: String,
}

impl SceneSource {
    /// If the folder no longer exists, as on another machine, resolves paths beside `file` instead.
    pub(crate) fn or_beside(mut self, file: &Path) -> Self {
        if let Some(folder) = file.parent().filter(|_| !PathBuf::from(&self.folder).is_dir()) {
            self.folder = folder.to_string_lossy().into_owned();
        }
        self
    }
}
