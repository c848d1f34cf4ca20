//! Characters: skeletons, skins and animation clips. No physics.

mod clip;
mod mesh;
mod skeleton;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use mesh::{Influence, Mesh};
pub use skeleton::{Bone, Skeleton, Transform};

/// A skeleton with the meshes that it moves and the clips that move it. Model space is in metres, Y up.
#[derive(Clone, Debug, Default, PartialEq)]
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
}

impl Character {
    /// The index of the clip of this name. The error lists the names that exist.
    pub fn clip_index(&self, name: &str) -> crate::Result<usize> {
        crate::io::find_by_name("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))
    }
}
