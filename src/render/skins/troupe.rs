//! Ragdolls that wear one costume, and the tables that pose them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Affine3A, Mat4, Vec4};

use super::costume::Costume;
use crate::character::{Clip, Skeleton};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, Kernel};
use crate::render::layout::{CASCADES, Showing, Troupe as Contents};
use crate::render::pipelines::Drawing;
use crate::render::stage::{Brush, dispatch};
use crate::sim::layout::{NONE, Row};
use crate::sim::{Puppetry, RigId, pack_clip};

/// The picture, and each layer of the shadow map.
const PASSES: usize = 1 + CASCADES;

/// Each bone can take some 200 of the 65,535 iterations that the lavapipe of Mesa 22 allows.
const DEEPEST_ON_LAVAPIPE: u32 = 300;

/// The arguments of `draw_indexed_indirect`.
type Draw = [u32; 5];

/// What the vertex shaders read: `shaders/render/skins/skinned.wgsl` says what each holds.
pub(super) struct Wearers {
    pub(super) costume: Arc<Costume>,
    pub(super) matrices: Buffer<[Vec4; 3]>,
    shown: Buffer<[u32; 2]>,
    draws: Buffer<Draw>,
    showings: Vec<Buffer<Showing>>,
}

pub(super) fn rows_of(matrix: Affine3A) -> [Vec4; 3] {
    std::array::from_fn(|row| Mat4::from(matrix).row(row))
}

impl Wearers {
    pub(super) fn new(gpu: &Gpu, costume: Arc<Costume>, count: usize) -> Result<Self> {
        let bindings = costume.bindings.len();
        let showing = |pass: usize| {
            let showing =
                Showing { first_shown: (pass * count) as u32, bindings: bindings as u32, highlight: NONE };
            Buffer::with(gpu, "skins", &[showing])
        };
        Ok(Self {
            matrices: Buffer::new(gpu, "skins' bones", count * bindings)?,
            shown: Buffer::new(gpu, "skins in view", PASSES * count)?,
            draws: Buffer::new(gpu, "skins' draws", PASSES * costume.runs.len())?,
            showings: (0..PASSES).map(showing).collect::<Result<_>>()?,
            costume,
        })
    }

    /// Makes every pass draw this many.
    pub(super) fn show(&self, gpu: &Gpu, count: u32) {
        let runs =
            self.costume.runs.iter().map(|(indices, _)| [indices.len() as u32, count, indices.start, 0, 0]);
        self.draws.write(gpu, 0, &runs.collect::<Vec<Draw>>().repeat(PASSES));
    }

    pub(super) fn highlight(&self, gpu: &Gpu, mesh: Option<usize>) {
        let (bindings, highlight) =
            (self.costume.bindings.len() as u32, mesh.map_or(NONE, |mesh| mesh as u32));
        self.showings[0].write(gpu, 0, &[Showing { first_shown: 0, bindings, highlight }]);
    }

    pub(super) fn draw(&self, brush: &mut Brush, coats: &wgpu::Buffer) {
        let Costume { vertices, indices, runs, .. } = &*self.costume;
        let number = brush.number;
        brush.pass.set_vertex_buffer(0, vertices.slice(..));
        brush.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for (index, (_, finish)) in runs.iter().enumerate() {
            if index == 0 || finish.sides != runs[index - 1].1.sides {
                brush.pick(Drawing::Skins(finish.sides), |name| match name {
                    "showing" => &self.showings[number].raw,
                    "matrices" => &self.matrices.raw,
                    "shown" => &self.shown.raw,
                    _ => coats,
                });
            }
            brush.pass.set_bind_group(1, &finish.group, &[]);
            let offset = (number * runs.len() + index) * size_of::<Draw>();
            brush.pass.draw_indexed_indirect(&self.draws.raw, offset as u64);
        }
    }
}

/// As many of a rig's ragdolls as one buffer holds the bones of.
pub(super) struct Troupe {
    pub(super) wearers: Wearers,
    contents: Buffer<Contents>,
    tables: wgpu::Buffer,
}

impl Troupe {
    pub(super) fn all_of(
        gpu: &Gpu,
        rig: RigId,
        puppetry: Puppetry,
        costume: Costume,
        members: &[u32],
    ) -> Result<Vec<Self>> {
        check_depth(gpu, &puppetry.character.skeleton)?;
        let (mut rows, contents) = tables(rig, puppetry, &costume);
        let most = (Buffer::<[Vec4; 3]>::most(gpu) / costume.bindings.len()).max(1);
        let with_members = |members: &[u32]| Contents {
            members: members.len() as u32,
            member_row: add_words(&mut rows, members),
            ..contents
        };
        let all: Vec<Contents> = members.chunks(most).map(with_members).collect();
        let (tables, costume) = (Buffer::with(gpu, "skins' clips", &rows)?, Arc::new(costume));
        let troupe = |contents: Contents| {
            Ok(Self {
                wearers: Wearers::new(gpu, Arc::clone(&costume), contents.members as usize)?,
                contents: Buffer::with(gpu, "troupe", &[contents])?,
                tables: tables.raw.clone(),
            })
        };
        all.into_iter().map(troupe).collect()
    }

    pub(super) fn pose<'a>(
        &'a self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        kernel: &Kernel,
        buffer: impl Fn(&str) -> &'a wgpu::Buffer,
    ) {
        let wearers = &self.wearers;
        wearers.show(gpu, 0);
        dispatch(gpu, pass, kernel, wearers.matrices.len(), |name| match name {
            "troupe" => &self.contents.raw,
            "clips" => &self.tables,
            "matrices" => &wearers.matrices.raw,
            "shown" => &wearers.shown.raw,
            "draws" => &wearers.draws.raw,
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
fn tables(rig: RigId, puppetry: Puppetry, costume: &Costume) -> (Vec<Row>, Contents) {
    let skeleton = &puppetry.character.skeleton;
    let bone_row = |(bone, &leader): (&crate::character::Bone, &usize)| {
        [bone.parent.map_or(NONE, |parent| parent as u32), leader as u32, puppetry.bones[leader] as u32, 0]
    };
    let mut rows: Vec<Row> = skeleton.bones.iter().zip(puppetry.leaders).map(bone_row).collect();
    let binding_row = rows.len() as u32;
    for &(bone, matrix) in &costume.bindings {
        rows.push([bone as u32, 0, 0, 0]);
        rows.extend(rows_of(matrix).map(bytemuck::cast::<Vec4, Row>));
    }
    let (at_rest, bones) = (Clip::default(), (0..skeleton.bones.len()).collect::<Vec<usize>>());
    let clips =
        [&at_rest].into_iter().chain(puppetry.character.clips.iter().filter(|_| puppetry.plays_clips));
    let clips: Vec<u32> = clips.map(|clip| pack_clip(&mut rows, clip, skeleton, &bones)).collect();
    let contents = Contents {
        rig: rig.index() as u32,
        bindings: costume.bindings.len() as u32,
        draws_per_pass: costume.runs.len() as u32,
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
