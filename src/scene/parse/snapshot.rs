//! A scene that starts from a snapshot. The snapshot holds the scene's text, and its characters' rigs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::{SceneSource, read_bytes};
use crate::rig::{Rig, RigFile, RigTexts};
use crate::sim::Snapshot;

pub(super) const EXTENSION: &str = "snap";
pub(crate) const RIG_NAME: &str = "(the recorded rig).rdl";

#[derive(Serialize, Deserialize)]
pub(crate) struct SnapshotSource {
    pub scene: SceneSource,
    /// The two files of each character's rig, which a later version might fit otherwise.
    pub rigs: Vec<[String; 2]>,
    /// Whether its world has what the viewer adds for pokes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub poked: bool,
}

#[derive(Debug)]
pub(crate) struct Resumed {
    pub file: PathBuf,
    pub snapshot: Arc<Snapshot>,
    pub rigs: Vec<Rig>,
    pub poked: bool,
}

impl Resumed {
    /// Also returns the scene that the snapshot was taken of.
    pub(super) fn open(path: &Path) -> Result<(Self, SceneSource)> {
        let snapshot = Snapshot::from_bytes(read_bytes(path)?)?;
        let SnapshotSource { scene, rigs, poked } =
            SnapshotSource::deserialize(snapshot.source()).map_err(|_| {
                Error::input("holds no scene: a program took it, and only `World::restore` can use it")
            })?;
        let rig = |[rdl, rlx]: [String; 2]| Ok(RigFile::from_texts(&RigTexts { rdl, rlx }, RIG_NAME)?.rig);
        let file = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resumed = Self {
            file,
            poked,
            rigs: rigs.into_iter().map(rig).collect::<Result<_>>()?,
            snapshot: Arc::new(snapshot),
        };
        Ok((resumed, scene))
    }
}
