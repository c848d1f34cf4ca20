//! Takes snapshots that hold their scene.

use super::cast::Cast;
use crate::error::Result;
use crate::rig::{Rig, RigFile, RigTexts};
use crate::scene::parse::{RIG_NAME, SnapshotSource};
use crate::sim::{Bulk, Snapshot, World};

impl Cast<'_> {
    /// A snapshot of this scene's world that [`Scene::open`](crate::scene::Scene::open) can go on from, as a `.snap` file.
    pub fn snapshot(&self, world: &mut World) -> Result<Snapshot> {
        world.snapshot_of(self.snapshot_source(self.is_poked()))
    }

    /// Whether it resumes a snapshot of a world that was poked in the viewer.
    pub(crate) fn is_poked(&self) -> bool {
        self.scene.resumed.as_ref().is_some_and(|resumed| resumed.poked)
    }

    /// That of its first crowd.
    pub(crate) fn bulk(&self) -> Bulk {
        self.rig(0)
            .filter(|_| self.scene.count() > 0)
            .map_or(Bulk::PERSON, |rig| Bulk::of(rig, self.groups[0].scale))
    }

    pub(crate) fn snapshot_source(&self, poked: bool) -> serde_json::Value {
        let texts = |rig: &Rig| {
            let RigTexts { rdl, rlx } = RigFile::new(rig.clone()).to_texts(RIG_NAME);
            [rdl, rlx]
        };
        let source = SnapshotSource {
            scene: self.scene.source(),
            rigs: self.characters_rigs().map(texts).collect(),
            poked,
        };
        serde_json::json!(source)
    }
}
