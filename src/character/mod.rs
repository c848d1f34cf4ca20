//! Characters: skeletons, skins and animation clips. No physics.

mod clip;
mod mannequin;
pub(crate) mod markers;
mod material;
mod mesh;
mod names;
mod read;
mod retarget;
mod skeleton;
mod summary;
pub(crate) mod write;

use glam::Vec3;

use crate::geometry::Pose;
use crate::io::Inputs;

pub use clip::{Channel, Clip, Interpolation, Property};
pub(crate) use material::Pixels;
pub use material::{Alpha, Image, Material, Texture, Wrap};
pub use mesh::{Influence, Mesh, Surface};
pub(crate) use names::{listed, unique_names, words};
pub use read::LoadOptions;
pub(crate) use read::is_fbx;
pub use skeleton::{Bone, Skeleton, Transform};
pub use summary::{ClipSummary, MeshSummary, Summary};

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
    /// The way that the character faces at rest, if its format says: -Z in VRM 0.x, and +Z in VRM 1.
    pub forward: Option<Vec3>,
    /// The nodes on which physics is authored.
    pub(crate) markers: Vec<markers::Marker>,
    /// The files that it was read from, which outputs must not overwrite.
    pub(crate) inputs: Inputs,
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
            inputs: Inputs::default(),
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

    /// The index of the clip of this name. The error lists the names that exist.
    pub fn clip_index(&self, name: &str) -> crate::Result<usize> {
        crate::error::find_by_name("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))
    }
}
