//! Readers that only the command reaches, for the targets in `fuzz/`.

use std::path::Path;

use crate::error::Result;
use crate::export::{PoseMetadata, PoseReader};
use crate::scene::Scene;

/// Reads a pose file and its names as the viewer does.
pub fn read_poses(path: &Path) -> Result<()> {
    let names =
        PoseMetadata::read(path).and_then(|names| names.scene.as_ref().map(Scene::from_source).transpose());
    PoseReader::open(path)?.first_place().and(names).map(drop)
}

/// Reads a snapshot's scene and rigs, and unpacks its buffers.
pub fn read_snapshot(path: &Path) -> Result<()> {
    let unpacked = crate::Snapshot::from_bytes(crate::io::read_bytes(path)?)?.unpack_all();
    Scene::open(path).and(unpacked)
}
