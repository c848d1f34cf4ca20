//! The files that the viewer watches for a scene, and the one that the editor opens.

use std::path::PathBuf;

use super::scene::Scene;
use crate::character::LoadOptions;
use crate::io::{is_built_in, resolve_path};

impl Scene {
    /// Its own file, and those that it names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let named = self.document.paths().into_iter().filter(|path| path.extension().is_some());
        let mut files: Vec<PathBuf> =
            self.document.file().map(PathBuf::from).into_iter().chain(named).collect();
        files.sort();
        files.dedup();
        files
    }

    /// A crowd's rig file or else its character, and how the character is read.
    pub(crate) fn rig_or_character(&self, index: usize) -> Option<(PathBuf, LoadOptions)> {
        let crowd = self.file.crowd.get(index)?;
        let rig = self.document.table.get("crowd").and_then(|crowds| crowds.get(index)?.get("rig")?.as_str());
        let name = rig.unwrap_or(crowd.character());
        let path = if is_built_in(name) { name.into() } else { resolve_path(name, self.document.folder()) };
        Some((path, crowd.load_options()))
    }
}
