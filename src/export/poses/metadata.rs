//! The JSON file beside a pose file, which says what its rows and columns are.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::io::{AtomicFile, SceneSource, start_of};
use crate::rig::Rig;
use crate::sim::World;

const FORMAT: &str = "throng poses";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct PoseMetadata {
    format: String,
    pub(crate) version: u32,
    pub(crate) step_hz: f32,
    /// The step after which the first frame was taken.
    pub(crate) first_step: u32,
    /// The steps between frames.
    pub(crate) pose_every: u32,
    pub(crate) rigs: Vec<RigMetadata>,
    /// The index in `rigs` of each ragdoll's.
    pub(crate) ragdolls: Vec<usize>,
    /// The scene that was run; none for a benchmark's workload.
    pub(crate) scene: Option<SceneSource>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RigMetadata {
    /// Each body's bone.
    pub(crate) bones: Vec<String>,
    /// The rig whose bodies a ragdoll has once it is dead, if that is another.
    pub(crate) dead_rig: Option<usize>,
    /// Whether it has the reference humanoid's shape, which is what the judge measures against. Older files do not say.
    pub(crate) reference: Option<bool>,
}

/// `OUT.json`, or `OUT.names.json` where that is some other file, as after `--json > OUT.json`.
pub(crate) fn metadata_path(poses: &Path) -> PathBuf {
    let [usual, other] = ["json", "names.json"].map(|extension| poses.with_extension(extension));
    let is_taken = usual.exists() && !start_of(&usual, 64).contains(FORMAT);
    if other.exists() || is_taken { other } else { usual }
}

impl PoseMetadata {
    pub(crate) fn read(poses: &Path) -> Result<Self> {
        let path = metadata_path(poses);
        let fail = |cause: String| Error::input(cause).in_file(&path);
        let text = crate::io::read_text(&path)?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| fail(error.to_string()))?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION.into()) {
            return Err(fail(format!(
                "is version {version}, and this throng reads up to {VERSION}; update throng"
            )));
        }
        let names = Self::deserialize(json).map_err(|error| fail(error.to_string()))?;
        if names.ragdolls.iter().any(|&rig| rig >= names.rigs.len()) || !names.seconds_per_frame().is_normal()
        {
            return Err(fail("a ragdoll's rig, or the rate of the frames, is out of range".into()));
        }
        Ok(names)
    }

    pub(crate) fn seconds_per_frame(&self) -> f32 {
        self.pose_every as f32 / self.step_hz.abs()
    }

    /// Writes the file, and returns it for the caller to commit.
    pub(crate) fn stage(
        poses: &Path,
        world: &World,
        every: u32,
        scene: Option<SceneSource>,
    ) -> Result<AtomicFile> {
        let rest_of = |rig: &Rig| -> Vec<Pose> { rig.bodies.iter().map(|body| body.rest).collect() };
        let reference = rest_of(&Rig::reference());
        let names = |rig| RigMetadata {
            bones: world.rig(rig).bodies.iter().map(|body| body.bone.clone()).collect(),
            dead_rig: None,
            reference: Some(rest_of(world.rig(rig)) == reference),
        };
        let mut rigs: Vec<RigMetadata> = world.rig_ids().map(names).collect();
        let rig_of = |(living, dead): (crate::RigId, Option<crate::RigId>)| {
            rigs[living.index()].dead_rig = dead.map(crate::RigId::index);
            living.index()
        };
        let ragdolls = (0..world.ragdoll_count()).map(|ragdoll| world.rigs_of(ragdoll)).map(rig_of).collect();
        let names = Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            step_hz: world.settings().step_hz,
            first_step: (world.steps() + 1).next_multiple_of(every),
            pose_every: every,
            rigs,
            ragdolls,
            scene,
        };
        let mut file = AtomicFile::create(&metadata_path(poses))?;
        file.write(&serde_json::to_vec(&names).map_err(|error| Error::input(error.to_string()))?)?;
        file.write(b"\n")?;
        file.sync().map(|()| file)
    }
}
