//! Writes a recording as glTF nodes and animations, on the characters' own skeletons and in their units.

mod channels;
mod key_reduction;
mod set;

use serde_json::json;

use self::channels::{add_channels, presence};
use self::key_reduction::ErrorBudget;
use self::set::add_cameras;
pub(super) use self::set::{LevelNode, add_level, level_nodes};
use super::baker::{BakeWriter, Written};
use super::instances::Instance;
use super::options::BakeLayout;
use super::recording::Recording;
use crate::character::Transform;
use crate::character::write::{Animation, Materials, WrittenMeshes};
use crate::error::{Error, Result};
use crate::io::gltf::{GltfWriter, MAX_GLB_BYTES};

/// One rotation key and one translation key, each with its time.
const BYTES_PER_KEY: u64 = 36;
/// The JSON of a node, and of a bone's channels.
const BYTES_PER_NODE: u64 = 250;
const BYTES_PER_TRACK: u64 = 900;

pub(super) struct GltfBake {
    writer: GltfWriter,
    /// For each character.
    meshes: Vec<WrittenMeshes>,
    budgets: Vec<Vec<ErrorBudget>>,
    level_nodes: Vec<LevelNode>,
}

impl GltfBake {
    pub(super) fn new(recording: &Recording) -> Result<Self> {
        let (mut writer, mut materials) =
            (GltfWriter::create(&recording.options.path)?, Materials::default());
        let characters = || recording.characters.iter().map(|character| &character.source);
        let meshes = characters()
            .map(|character| WrittenMeshes::write(&mut writer, &mut materials, character))
            .collect::<Result<_>>()?;
        let level_nodes = level_nodes(&mut writer, &mut materials, recording.level_pieces())?;
        check_size(recording, writer.bytes())?;
        Ok(Self { writer, meshes, budgets: characters().map(ErrorBudget::of).collect(), level_nodes })
    }

    fn add_crowd(&mut self, recording: &Recording) -> Result<Vec<usize>> {
        let (writer, is_still) = (&mut self.writer, recording.options.layout == BakeLayout::Poses);
        let (mut animation, mut roots) = (Animation::default(), Vec::new());
        for take in recording.takes() {
            let take = take?;
            let character = &recording.characters[take.character];
            let pose = match is_still {
                true => recording.spool.poses(take.instance, 0..character.bones())?,
                false => character.rest.clone(),
            };
            let top = (take.name.as_str(), take.root.transform());
            let mut nodes =
                self.meshes[take.character].instantiate(writer, top, &character.source.skeleton, &pose);
            nodes.get_mut(nodes.top)["extras"] = json!(take.facts);
            let (first_bone, root) = (nodes.of_bone(0), nodes.finish(writer));
            roots.push(root);
            if !is_still {
                if take.is_present.contains(&false) {
                    animation.add(writer, root, &presence(&take))?;
                }
                add_channels(recording, &take, &self.budgets[take.character], |channel| {
                    animation.add(writer, first_bone + channel.bone, channel)
                })?;
            }
        }
        roots.extend(add_cameras(writer, &mut animation, &recording.camera_tracks())?);
        animation.finish(writer, "simulation");
        Ok(roots)
    }

    fn add_deaths(&mut self, recording: &Recording) -> Result<Vec<usize>> {
        let (writer, mut roots) = (&mut self.writer, Vec::new());
        let mut first_bones: Vec<Option<usize>> = vec![None; recording.characters.len()];
        for take in recording.takes() {
            let take = take?;
            let first_bone = *first_bones[take.character].get_or_insert_with(|| {
                let (name, character) =
                    (format!("character {}", roots.len()), &recording.characters[take.character]);
                let top = (name.as_str(), Transform::IDENTITY);
                let nodes = self.meshes[take.character].instantiate(
                    writer,
                    top,
                    &character.source.skeleton,
                    &character.rest,
                );
                let first_bone = nodes.of_bone(0);
                roots.push(nodes.finish(writer));
                first_bone
            });
            let mut animation = Animation::default();
            animation.extras = Some(json!(take.facts));
            add_channels(recording, &take, &self.budgets[take.character], |channel| {
                animation.add(writer, first_bone + channel.bone, channel)
            })?;
            animation.finish(writer, &take.name);
        }
        Ok(roots)
    }
}

impl BakeWriter for GltfBake {
    fn write(mut self: Box<Self>, recording: &Recording) -> Result<Written> {
        let mut roots = match recording.options.layout {
            BakeLayout::Crowd | BakeLayout::Poses => self.add_crowd(recording)?,
            BakeLayout::Deaths => self.add_deaths(recording)?,
        };
        let Self { mut writer, level_nodes, .. } = *self;
        roots.extend(add_level(&mut writer, level_nodes));
        Ok(Written { files: vec![writer.stage(&roots)?], left_out: Vec::new() })
    }
}

/// `written` is the size of the meshes and materials.
fn check_size(recording: &Recording, written: u64) -> Result<()> {
    let (layout, frames) = (recording.options.layout, recording.planned_frames());
    let track = if layout == BakeLayout::Poses { 0 } else { BYTES_PER_TRACK + BYTES_PER_KEY * frames };
    let of_instance = |instance: &Instance| {
        let character = &recording.characters[instance.character];
        let nodes = if layout == BakeLayout::Deaths {
            0
        } else {
            1 + character.bones() + character.source.meshes.len()
        };
        nodes as u64 * BYTES_PER_NODE
            + character.is_static.iter().filter(|&&still| !still).count() as u64 * track
    };
    let bytes = recording.instances.iter().map(of_instance).fold(written, u64::saturating_add);
    if bytes <= MAX_GLB_BYTES {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} skeletons over {frames} frames could take {:.1} GiB, and glTF holds 4; bake to .usdc, or choose fewer with \
         --bake-ragdolls, --bake-time or --bake-fps",
        recording.instances.len(),
        bytes as f64 / f64::from(1 << 30),
    )))
}
