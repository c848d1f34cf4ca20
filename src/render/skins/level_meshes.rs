//! The pieces of a level that have materials of their own, drawn as skins with one bone.

use std::borrow::Cow;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3};

use super::batch::{SkinInstances, rows_of};
use super::materials::Materials;
use super::mesh::SkinnedMesh;
use crate::character::{Mesh, Scenery};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::level::LevelPiece;
use crate::render::frame::PassEncoder;
use crate::render::skin_layout::Vertex;

/// For a part with no material: the grey of other levels, as 0xBBGGRR.
const COLOUR: u32 = 0xb3_b5_b5;

pub(in crate::render) struct LevelMeshes {
    pieces: Vec<(SkinInstances, DAffine3)>,
    /// For each piece of the level, whether it is among those.
    pub(in crate::render) has_meshes: Buffer<u32>,
    flags_word: Buffer<u32>,
}

impl LevelMeshes {
    pub(in crate::render) fn new(gpu: &Gpu, level: &[LevelPiece]) -> Result<Self> {
        let (mut materials, mut pieces, mut has_meshes) =
            (Materials::new(gpu), Vec::new(), vec![0; level.len().max(1)]);
        let mut uploaded: HashMap<(*const Scenery, bool), Option<Arc<SkinnedMesh>>> = HashMap::new();
        for (index, piece) in level.iter().enumerate() {
            let Some(scenery) = piece.scenery().filter(|scenery| fits(gpu, scenery)) else { continue };
            let key = (Arc::as_ptr(scenery), piece.scale.element_product() < 0.0);
            if let Entry::Vacant(entry) = uploaded.entry(key) {
                entry.insert(upload(&mut materials, scenery, key.1)?.map(Arc::new));
            }
            if let Some(mesh) = &uploaded[&key] {
                let instance = SkinInstances::new(gpu, Arc::clone(mesh), 1)?;
                instance.show(gpu, 1);
                pieces.push((instance, piece.transform()));
                has_meshes[index] = 1;
            }
        }
        let (has_meshes, flags_word) =
            (Buffer::with(gpu, "level's meshes", &has_meshes)?, Buffer::with(gpu, "colour", &[COLOUR])?);
        Ok(Self { pieces, has_meshes, flags_word })
    }

    pub(in crate::render) fn place(&self, gpu: &Gpu, eye: DVec3) {
        for (instance, transform) in &self.pieces {
            let from_eye = Affine3A::from_mat3_translation(
                transform.matrix3.as_mat3(),
                (transform.translation - eye).as_vec3(),
            );
            instance.matrices.write(gpu, 0, &[rows_of(from_eye)]);
        }
    }

    pub(in crate::render) fn draw(&self, pass: &mut PassEncoder) {
        self.pieces.iter().for_each(|(instance, _)| instance.draw(pass, &self.flags_word.raw));
    }
}

/// A piece too large for one buffer is drawn plain, from the solver's triangles.
fn fits(gpu: &Gpu, scenery: &Scenery) -> bool {
    let bytes = |mesh: &Mesh| mesh.positions.len() * size_of::<Vertex>() + size_of_val(&mesh.triangles[..]);
    scenery.meshes.iter().map(bytes).sum::<usize>() as u64 <= gpu.limits.max_buffer_size
}

fn upload(materials: &mut Materials, scenery: &Scenery, is_mirrored: bool) -> Result<Option<SkinnedMesh>> {
    let mut meshes = Cow::from(&scenery.meshes);
    if is_mirrored {
        meshes
            .to_mut()
            .iter_mut()
            .flat_map(|mesh| &mut mesh.triangles)
            .for_each(|corners| corners.swap(1, 2));
    }
    SkinnedMesh::new(materials, &meshes, &[Affine3A::IDENTITY], &[0])
}
