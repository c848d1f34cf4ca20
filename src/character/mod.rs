//! Characters: skeletons, skins and animation clips. No physics.

pub(crate) mod anatomy;
mod clip;
mod feet;
mod gait;
mod mannequin;
pub(crate) mod markers;
mod material;
mod mesh;
mod mesh_detail;
mod names;
mod prepare;
mod read;
mod retarget;
mod scenery;
mod skeleton;
mod source_material;
mod summary;
mod usual_clips;
mod validate;
pub(crate) mod write;

use std::collections::BTreeMap;

use glam::Vec3;

use crate::geometry::Pose;
use crate::io::Inputs;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use gait::{FootPlants, Gait};
pub(crate) use material::Pixels;
pub use material::{Alpha, Image, Material, Texture, Wrap};
pub use mesh::{Influence, Mesh, Surface};
pub(crate) use mesh_detail::{Attribute, MorphTarget};
pub(crate) use names::{listed, unique_names, words};
pub use read::LoadOptions;
pub(crate) use read::is_gltf;
pub use retarget::BoneMap;
pub(crate) use scenery::Scenery;
pub use skeleton::{Bone, Skeleton, Transform};
pub use summary::{ClipSummary, MeshSummary, Summary};
pub(crate) use usual_clips::UsualClip;
pub(crate) use validate::checked_rest;

/// A skeleton with the meshes that it moves and the clips that move it. Model space is in metres, Y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The bones.
    pub skeleton: Skeleton,
    /// Skinned meshes, and rigid ones that hang from a bone.
    pub meshes: Vec<Mesh>,
    /// Clips, with unique names.
    pub clips: Vec<Clip>,
    /// What was odd in the file, and what was done about it.
    pub warnings: Vec<String>,
    /// Metres for each unit of the file. The root bones' transforms and channels include it already.
    pub unit_scale: f32,
    /// The way that the character faces at rest, if its anatomy or its format says.
    pub forward: Option<Vec3>,
    /// How it has been moved from its file, once in metres. The root bones include that too.
    pub(crate) placement: Pose,
    /// What the file has for the bones whose rest pose has been changed besides.
    pub(crate) saved_rests: BTreeMap<String, Transform>,
    /// The nodes on which physics is authored.
    pub(crate) markers: Vec<markers::Marker>,
    /// The files that it was read from, which outputs must not overwrite.
    pub(crate) inputs: Inputs,
    /// What its file has and it does not, for a bake to warn of.
    pub(crate) left_out: Vec<String>,
}

impl Default for Character {
    fn default() -> Self {
        let (meshes, clips, warnings, markers) = Default::default();
        Self {
            skeleton: Skeleton::default(),
            meshes,
            clips,
            warnings,
            markers,
            unit_scale: 1.0,
            forward: None,
            placement: Pose::IDENTITY,
            saved_rests: BTreeMap::new(),
            inputs: Inputs::default(),
            left_out: Vec::new(),
        }
    }
}

impl Character {
    /// A skeleton alone, from each bone's name, parent and pose in model space. Parents come first.
    pub(crate) fn of_poses(bones: Vec<(String, Option<usize>, Pose)>) -> Self {
        let bone = |(name, parent, pose): &(String, Option<usize>, Pose)| {
            let local = parent.map_or(Pose::IDENTITY, |parent| bones[parent].2.inverse()) * *pose;
            Bone::new(
                name,
                *parent,
                Transform { translation: local.position, rotation: local.rotation, scale: Vec3::ONE },
            )
        };
        Self { skeleton: Skeleton { bones: bones.iter().map(bone).collect() }, ..Self::default() }
    }

    /// Whether it has no skin to give it a bind pose, and was saved in a frame of one of its clips.
    pub(crate) fn rests_in_a_frame(&self) -> bool {
        let saved = self.saved_pose();
        let passes_through = |clip: &Clip| {
            let below_roots =
                clip.channels.iter().filter(|own| self.skeleton.bones[own.bone].parent.is_some());
            let turns: Vec<&Channel> = below_roots.filter(|own| own.property == Property::Rotation).collect();
            let is_saved = |&time: &f32| {
                turns.iter().all(|own| own.sample(time).dot(saved[own.bone].rotation.into()).abs() > 0.9999)
            };
            turns.iter().max_by_key(|own| own.times.len()).is_some_and(|most| most.times.iter().any(is_saved))
        };
        self.meshes.iter().all(|mesh| mesh.rigid) && self.clips.iter().any(passes_through)
    }

    /// The index of the clip of this name. The error lists the names that exist.
    pub fn clip_index(&self, name: &str) -> crate::Result<usize> {
        crate::error::find_by_name("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))
    }
}
