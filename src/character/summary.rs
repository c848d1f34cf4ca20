//! What a character or a file holds, in figures.

use glam::Vec3;

use super::{Bone, Character, Gait};

/// The size and contents of a character or a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The extent along X, Y and Z at rest, in metres.
    pub size: Vec3,
    /// See [`Character::forward`].
    pub forward: Option<Vec3>,
    /// See [`Character::unit_scale`].
    pub unit_scale: f32,
    /// Empty if the file has no skeleton.
    pub bones: Vec<Bone>,
    /// The meshes.
    pub meshes: Vec<MeshSummary>,
    /// The clips.
    pub clips: Vec<ClipSummary>,
    /// See [`Character::warnings`].
    pub warnings: Vec<String>,
}

/// A mesh in a [`Summary`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshSummary {
    /// Its name.
    pub name: String,
    /// How many vertices it has.
    pub vertices: usize,
    /// How many triangles it has.
    pub triangles: usize,
    /// Whether it has no skin.
    pub rigid: bool,
}

/// A clip in a [`Summary`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipSummary {
    /// Its name.
    pub name: String,
    /// In seconds.
    pub duration: f32,
    /// How it covers ground.
    pub gait: Gait,
}

impl Character {
    /// The lowest and highest corner of the box around the meshes at rest or, with no mesh, around the bones.
    pub fn rest_bounds(&self) -> (Vec3, Vec3) {
        let rest = self.skeleton.rest_in_model_space();
        let mut points: Vec<Vec3> = self.meshes.iter().flat_map(|mesh| mesh.skin(&rest)).collect();
        if points.is_empty() {
            points.extend(rest.iter().map(|bone| Vec3::from(bone.translation)));
        }
        let first = points.first().copied().unwrap_or_default();
        points.into_iter().fold((first, first), |(low, high), point| (low.min(point), high.max(point)))
    }

    /// Its size and contents.
    pub fn summary(&self) -> Summary {
        let (low, high) = self.rest_bounds();
        let meshes = self.meshes.iter().map(|mesh| MeshSummary {
            name: mesh.name.clone(),
            vertices: mesh.positions.len(),
            triangles: mesh.triangles.len(),
            rigid: mesh.rigid,
        });
        let clips = (self.clips.iter().zip(self.gaits())).map(|(clip, gait)| ClipSummary {
            name: clip.name.clone(),
            duration: clip.duration(),
            gait,
        });
        Summary {
            size: high - low,
            forward: self.forward,
            unit_scale: self.unit_scale,
            bones: self.skeleton.bones.clone(),
            meshes: meshes.collect(),
            clips: clips.collect(),
            warnings: self.warnings.clone(),
        }
    }
}
