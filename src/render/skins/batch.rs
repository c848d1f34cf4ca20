//! Ragdolls that wear one skinned mesh, and the tables that pose them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat4, Vec4};

use super::mesh::SkinnedMesh;
use crate::character::{Clip, Skeleton};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::render::frame::{PassEncoder, dispatch};
use crate::render::layout::{CASCADES, PassInstances, SkinBatch as Contents};
use crate::render::pipelines::Geometry;
use crate::sim::layout::{NONE, Row};
use crate::sim::{RigId, SkinBinding, pack_clip};

/// The picture, and each layer of the shadow map.
const PASSES: usize = 1 + CASCADES;

/// Each bone can take some 200 of the 65,535 iterations that the lavapipe of Mesa 22 allows.
const DEEPEST_ON_LAVAPIPE: u32 = 300;

/// The arguments of `draw_indexed_indirect`.
type Draw = [u32; 5];

/// What the vertex shaders read: `shaders/render/skins/skinned.wgsl` says what each holds.
pub(super) struct SkinInstances {
    pub(super) skinned_mesh: Arc<SkinnedMesh>,
    pub(super) matrices: Buffer<[Vec4; 3]>,
    shown: Buffer<[u32; 2]>,
    draws: Buffer<Draw>,
    passes: Vec<Buffer<PassInstances>>,
}

pub(super) fn rows_of(matrix: Affine3A) -> [Vec4; 3] {
    std::array::from_fn(|row| Mat4::from(matrix).row(row))
}

impl SkinInstances {
    pub(super) fn new(gpu: &Gpu, skinned_mesh: Arc<SkinnedMesh>, count: usize) -> Result<Self> {
        let bindings = skinned_mesh.bindings.len();
        let pass_instances = |pass: usize| {
            let pass_instances = PassInstances {
                first_shown: (pass * count) as u32,
                bindings: bindings as u32,
                highlight: NONE,
            };
            Buffer::with(gpu, "skins", &[pass_instances])
        };
        Ok(Self {
            matrices: Buffer::new(gpu, "skins' bones", count * bindings)?,
            shown: Buffer::new(gpu, "skins in view", PASSES * count)?,
            draws: Buffer::new(gpu, "skins' draws", PASSES * skinned_mesh.runs.len())?,
            passes: (0..PASSES).map(pass_instances).collect::<Result<_>>()?,
            skinned_mesh,
        })
    }

    /// Makes every pass draw this many.
    pub(super) fn show(&self, gpu: &Gpu, count: u32) {
        let runs = self
            .skinned_mesh
            .runs
            .iter()
            .map(|(indices, _)| [indices.len() as u32, count, indices.start, 0, 0]);
        self.draws.write(gpu, 0, &runs.collect::<Vec<Draw>>().repeat(PASSES));
    }

    pub(super) fn highlight(&self, gpu: &Gpu, mesh: Option<usize>) {
        let (bindings, highlight) =
            (self.skinned_mesh.bindings.len() as u32, mesh.map_or(NONE, |mesh| mesh as u32));
        self.passes[0].write(gpu, 0, &[PassInstances { first_shown: 0, bindings, highlight }]);
    }

    pub(super) fn draw(&self, pass: &mut PassEncoder, instance_flags: &wgpu::Buffer) {
        let SkinnedMesh { vertices, indices, runs, .. } = &*self.skinned_mesh;
        let number = pass.number;
        pass.raw.set_vertex_buffer(0, vertices.slice(..));
        pass.raw.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (index, (_, finish)) in runs.iter().enumerate() {
            if index == 0 || finish.sides != runs[index - 1].1.sides {
                pass.set_pipeline(Geometry::Skins(finish.sides), |name| match name {
                    "pass_instances" => &self.passes[number].raw,
                    "matrices" => &self.matrices.raw,
                    "shown" => &self.shown.raw,
                    _ => instance_flags,
                });
            }
            pass.raw.set_bind_group(1, &finish.group, &[]);
            let offset = (number * runs.len() + index) * size_of::<Draw>();
            pass.raw.draw_indexed_indirect(&self.draws.raw, offset as u64);
        }
    }
}

/// As many of a rig's ragdolls as one buffer holds the bones of.
pub(super) struct SkinBatch {
    pub(super) instances: SkinInstances,
    contents: Buffer<Contents>,
    tables: wgpu::Buffer,
}

impl SkinBatch {
    pub(super) fn all_of(
        gpu: &Gpu,
        rig: RigId,
        skin: SkinBinding,
        skinned_mesh: SkinnedMesh,
        members: &[u32],
    ) -> Result<Vec<Self>> {
        check_depth(gpu, &skin.character.skeleton)?;
        let (mut rows, contents) = tables(rig, skin, &skinned_mesh);
        let most = (Buffer::<[Vec4; 3]>::max_len(gpu) / skinned_mesh.bindings.len()).max(1);
        let with_members = |members: &[u32]| Contents {
            members: members.len() as u32,
            member_row: add_words(&mut rows, members),
            ..contents
        };
        let all: Vec<Contents> = members.chunks(most).map(with_members).collect();
        let (tables, skinned_mesh) = (Buffer::with(gpu, "skins' clips", &rows)?, Arc::new(skinned_mesh));
        let batch = |contents: Contents| {
            Ok(Self {
                instances: SkinInstances::new(gpu, Arc::clone(&skinned_mesh), contents.members as usize)?,
                contents: Buffer::with(gpu, "batch", &[contents])?,
                tables: tables.raw.clone(),
            })
        };
        all.into_iter().map(batch).collect()
    }

    pub(super) fn pose<'a>(
        &'a self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        kernel: &Kernel,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer,
    ) {
        let instances = &self.instances;
        instances.show(gpu, 0);
        dispatch(gpu, pass, kernel, instances.matrices.len(), |name| match name {
            "batch" => &self.contents.raw,
            "clips" => &self.tables,
            "matrices" => &instances.matrices.raw,
            "shown" => &instances.shown.raw,
            "draws" => &instances.draws.raw,
            _ => buffer(name),
        });
    }
}

/// The kernel that poses skins has no binding left with which to report a loop that was cut short.
fn check_depth(gpu: &Gpu, skeleton: &Skeleton) -> Result<()> {
    match skeleton.depths().into_iter().max() {
        Some(depth) if depth > DEEPEST_ON_LAVAPIPE && gpu.info().name.starts_with("llvmpipe") => {
            Err(Error::gpu(format!(
                "a skeleton is {depth} bones deep, and lavapipe's loops pose a skin on at most \
                 {DEEPEST_ON_LAVAPIPE}; draw its colliders, or use another adapter"
            )))
        }
        _ => Ok(()),
    }
}

/// All but the members.
fn tables(rig: RigId, skin: SkinBinding, skinned_mesh: &SkinnedMesh) -> (Vec<Row>, Contents) {
    let skeleton = &skin.character.skeleton;
    let bone_row = |(bone, &carrier): (&crate::character::Bone, &usize)| {
        [bone.parent.map_or(NONE, |parent| parent as u32), carrier as u32, skin.bones[carrier] as u32, 0]
    };
    let mut rows: Vec<Row> = skeleton.bones.iter().zip(skin.carriers).map(bone_row).collect();
    let binding_row = rows.len() as u32;
    for &(bone, matrix) in &skinned_mesh.bindings {
        rows.push([bone as u32, 0, 0, 0]);
        rows.extend(rows_of(matrix).map(bytemuck::cast::<Vec4, Row>));
    }
    let (at_rest, bones) = (Clip::default(), (0..skeleton.bones.len()).collect::<Vec<usize>>());
    let clips = [&at_rest].into_iter().chain(skin.character.clips.iter().filter(|_| skin.plays_clips));
    let clips: Vec<u32> = clips.map(|clip| pack_clip(&mut rows, clip, skeleton, &bones)).collect();
    let contents = Contents {
        rig: rig.index() as u32,
        bindings: skinned_mesh.bindings.len() as u32,
        draws_per_pass: skinned_mesh.runs.len() as u32,
        binding_row,
        clip_row: add_words(&mut rows, &clips),
        last_clip: clips.len() as u32 - 1,
        ..Contents::zeroed()
    };
    (rows, contents)
}

/// Returns their first row.
fn add_words(rows: &mut Vec<Row>, words: &[u32]) -> u32 {
    let first = rows.len() as u32;
    rows.extend(
        words.chunks(4).map(|four| std::array::from_fn(|index| four.get(index).copied().unwrap_or(0))),
    );
    first
}
