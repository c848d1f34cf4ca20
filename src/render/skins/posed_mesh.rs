//! One character that the CPU poses.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec4};

use super::batch::{SkinInstances, rows_of};
use super::materials::Materials;
use super::mesh::SkinnedMesh;
use crate::character::Character;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu};
use crate::render::frame::PassEncoder;

/// For what has no colour of its own: a pale blue, as 0xBBGGRR.
const COLOUR: u32 = 0xd1_b4_58;
/// In metres: the least size that the light is scaled to, and that of a character with no mesh.
const SMALLEST: f32 = 1e-3;
const PERSON_SIZE: f32 = 1.8;

/// A character in a pose.
pub(crate) struct PosedCharacter<'a> {
    /// Its meshes are uploaded again whenever this is another `Arc`.
    pub(crate) character: &'a Arc<Character>,
    /// Each bone's transform in the scene.
    pub(crate) bones: &'a [Affine3A],
    /// The index of a mesh to pick out.
    pub(crate) highlight: Option<usize>,
    pub(crate) ground: bool,
}

pub(in crate::render) struct PosedMesh {
    character: Arc<Character>,
    instance: Option<SkinInstances>,
    flags_word: Buffer<u32>,
}

impl PosedMesh {
    pub(in crate::render) fn new(gpu: &Gpu, character: &Arc<Character>) -> Result<Self> {
        let carriers = vec![0; character.skeleton.bones.len()];
        let rest = character.skeleton.rest_in_model_space();
        let skinned_mesh = SkinnedMesh::new(&mut Materials::new(gpu), &character.meshes, &rest, &carriers)?;
        let instance = skinned_mesh
            .map(|skinned_mesh| SkinInstances::new(gpu, Arc::new(skinned_mesh), 1))
            .transpose()?;
        instance.iter().for_each(|instance| instance.show(gpu, 1));
        Ok(Self {
            character: Arc::clone(character),
            instance,
            flags_word: Buffer::with(gpu, "colour", &[COLOUR])?,
        })
    }

    pub(in crate::render) fn is_of(&self, character: &Arc<Character>) -> bool {
        Arc::ptr_eq(&self.character, character)
    }

    /// Returns its size.
    pub(in crate::render) fn pose(&self, gpu: &Gpu, model: &PosedCharacter, eye: DVec3) -> Result<f32> {
        let skeleton = &self.character.skeleton;
        if model.bones.len() != skeleton.bones.len() {
            return Err(Error::input("a model needs a transform for each of its bones"));
        }
        let Some(instance) = &self.instance else { return Ok(PERSON_SIZE) };
        let from_eye = Affine3A::from_translation(-eye.as_vec3());
        let matrix = |&(bone, to_bone): &(usize, Affine3A)| rows_of(from_eye * model.bones[bone] * to_bone);
        instance.matrices.write(
            gpu,
            0,
            &instance.skinned_mesh.bindings.iter().map(matrix).collect::<Vec<[Vec4; 3]>>(),
        );
        instance.highlight(gpu, model.highlight);
        let scale = model.bones[0].x_axis.length() / skeleton.bones[0].rest.scale.x.abs();
        let size = instance.skinned_mesh.size() * scale;
        Ok(if size.is_finite() { size.max(SMALLEST) } else { PERSON_SIZE })
    }

    pub(in crate::render) fn draw(&self, pass: &mut PassEncoder) {
        self.instance.iter().for_each(|instance| instance.draw(pass, &self.flags_word.raw));
    }
}
