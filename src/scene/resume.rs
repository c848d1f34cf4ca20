//! A scene that starts from a snapshot. The snapshot holds the scene's text, and its characters' rigs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cast, Recipe, Scene};
use crate::error::{Error, Result};
use crate::io::read_bytes;
use crate::rig::{Rig, RigFile, RigTexts};
use crate::sim::{Snapshot, World};

pub(super) const EXTENSION: &str = "snap";
const RIG_NAME: &str = "(the recorded rig).rdl";

#[derive(Serialize, Deserialize)]
struct Source {
    scene: Recipe,
    /// The two files of each character's rig, which a later version might fit otherwise.
    rigs: Vec<[String; 2]>,
}

#[derive(Debug)]
pub(super) struct Resumed {
    file: PathBuf,
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) rigs: Vec<Rig>,
}

impl Scene {
    pub(super) fn of_snapshot(path: &Path) -> Result<Self> {
        let snapshot = Snapshot::from_bytes(read_bytes(path)?)?;
        let Source { scene, rigs } = Source::deserialize(snapshot.source()).map_err(|_| {
            Error::input("holds no scene: a program took it, and only `World::restore` can use it")
        })?;
        let rig = |[rdl, rlx]: [String; 2]| Ok(RigFile::from_texts(&RigTexts { rdl, rlx }, RIG_NAME)?.rig);
        let file = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resumed = Resumed {
            file,
            rigs: rigs.into_iter().map(rig).collect::<Result<_>>()?,
            snapshot: Arc::new(snapshot),
        };
        Ok(Self { resumed: Some(Arc::new(resumed)), ..Self::from_recipe(&scene.or_beside(path))? })
    }

    /// The snapshot that it goes on from.
    pub(crate) fn resumed_file(&self) -> Option<&Path> {
        self.resumed.as_ref().map(|resumed| resumed.file.as_path())
    }

    /// The steps that its world has taken when it is built: none, unless it is from a snapshot.
    pub fn first_step(&self) -> u32 {
        self.resumed.as_ref().map_or(0, |resumed| resumed.snapshot.steps())
    }
}

impl Cast<'_> {
    /// A snapshot of this scene's world that [`Scene::open`] can go on from, as a `.snap` file.
    pub fn snapshot(&self, world: &mut World) -> Result<Snapshot> {
        let texts = |rig: &Rig| {
            let RigTexts { rdl, rlx } = RigFile::new(rig.clone()).to_texts(RIG_NAME);
            [rdl, rlx]
        };
        let source = Source { scene: self.scene.recipe(), rigs: self.characters_rigs().map(texts).collect() };
        world.snapshot_of(serde_json::json!(source))
    }
}
