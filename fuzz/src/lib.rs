//! What the fuzz targets share.

use std::fs;
use std::path::{Path, PathBuf};

use throng::character::Character;
use throng::rig::{FitOptions, Rig};

/// Hands the bytes to a reader as a file of this name, alone in its folder.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    read(&path)
}

/// A character that was accepted must be safe to pose, and to fit or to refuse to fit.
pub fn use_character(character: &Character) {
    for clip in character.clips.iter().take(4) {
        let bones = character.skeleton.to_model_space(&clip.sample(&character.skeleton, 0.4 * clip.duration()));
        character.meshes.iter().for_each(|mesh| drop(mesh.skin(&bones)));
    }
    if let Ok(rig) = Rig::fit(character, &FitOptions::default()) {
        rig.validate().unwrap();
    }
}

/// A rig that was accepted must be valid, and safe to check.
pub fn use_rig(rig: &Rig) {
    rig.validate().unwrap();
    drop(rig.problems(None));
}
