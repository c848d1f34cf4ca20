//! Takes snapshots that hold their scene.

use super::cast::Cast;
use crate::error::Result;
use crate::rig::{Rig, RigFile, RigTexts};
use crate::scene::parse::{RIG_NAME, SnapshotSource};
use crate::sim::{Snapshot, World};

impl Cast<'_> {
    /// A snapshot of this scene's world that [`Scene::open`](crate::scene::Scene::open) can go on from, as a `.snap` file.
    pub fn snapshot(&self, world: &mut World) -> Result<Snapshot> {
        world.snapshot_of(self.snapshot_source())
    }

    pub(crate) fn snapshot_source(&self) -> serde_json::Value {
        let texts = |rig: &Rig| {
            let RigTexts { rdl, rlx } = RigFile::new(rig.clone()).to_texts(RIG_NAME);
            [rdl, rlx]
        };
        let source =
            SnapshotSource { scene: self.scene.source(), rigs: self.characters_rigs().map(texts).collect() };
        serde_json::json!(source)
    }
}
