//! Characters' own meshes. A kernel turns the solver's bodies into a matrix for each bone, and the vertex shader
//! skins with those.

mod batch;
mod level_meshes;
mod materials;
mod mesh;
mod posed_mesh;

use std::sync::Arc;

use glam::Vec3;

pub(super) use level_meshes::LevelMeshes;
pub(crate) use posed_mesh::PosedCharacter;
pub(super) use posed_mesh::PosedMesh;

use self::batch::SkinBatch;
use self::materials::Materials;
use self::mesh::SkinnedMesh;
use super::frame::PassEncoder;
use super::layout;
use crate::error::Result;
use crate::gpu::{Gpu, Kernel};
use crate::sim::World;

/// Bones with no body can swing a skin out by this much more than it reaches at rest.
const SWING: f32 = 1.5;

/// The skins of one world.
pub(super) struct Skins {
    batches: Vec<SkinBatch>,
    pose_kernel: Option<Arc<Kernel>>,
    /// For each rig: see `shaders/render/classify.wgsl`.
    pub(super) reaches: Vec<f32>,
    /// The most that any of those is of its rig's size.
    pub(super) relative_reach: f32,
    /// Whether every rig has a skin.
    pub(super) cover_all: bool,
}

impl Skins {
    pub(super) fn new(world: &World) -> Result<Self> {
        let gpu = world.gpu();
        let mut members: Vec<Vec<u32>> = world.rig_ids().map(|_| Vec::new()).collect();
        for ragdoll in 0..world.ragdoll_count() {
            let (living, dead) = world.rigs_of(ragdoll);
            [living].into_iter().chain(dead).for_each(|rig| members[rig.index()].push(ragdoll as u32));
        }
        let (mut batches, mut reaches, mut materials) = (Vec::new(), Vec::new(), Materials::new(gpu));
        for (rig, members) in world.rig_ids().zip(&members) {
            let skin = world.skin_binding(rig);
            let (meshes, rest) = (&skin.character.meshes, skin.character.skeleton.rest_in_model_space());
            let Some(skinned_mesh) = SkinnedMesh::new(&mut materials, meshes, &rest, skin.carriers)? else {
                reaches.push(0.0);
                continue;
            };
            let centre = |body: &crate::rig::Body| body.rest.transform_point(body.mass_frame().position);
            let centres: Vec<Vec3> = world.rig(rig).bodies.iter().map(centre).collect();
            reaches.push(SWING * skinned_mesh.reach_from(&centres));
            batches.extend(SkinBatch::all_of(gpu, rig, skin, skinned_mesh, members)?);
        }
        let size = |[low, high]: [Vec3; 2]| (high - low).max_element();
        let shares = world.rig_ids().zip(&reaches).map(|(rig, reach)| reach / size(world.rig(rig).bounds()));
        let relative_reach = shares.fold(0.0, f32::max);
        let pose_kernel = (!batches.is_empty())
            .then(|| gpu.kernel("render/skins/pose", &layout::constants(world.gpu_state().plan.body_split)));
        Ok(Self {
            batches,
            pose_kernel: pose_kernel.transpose()?,
            cover_all: !reaches.contains(&0.0),
            reaches,
            relative_reach,
        })
    }

    pub(super) fn pose<'a>(
        &'a self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer + Copy,
    ) {
        if let Some(kernel) = &self.pose_kernel {
            self.batches.iter().for_each(|batch| batch.pose(gpu, pass, kernel, buffer));
        }
    }

    pub(super) fn draw(&self, pass: &mut PassEncoder, instance_flags: &wgpu::Buffer) {
        self.batches.iter().for_each(|batch| batch.instances.draw(pass, instance_flags));
    }
}
