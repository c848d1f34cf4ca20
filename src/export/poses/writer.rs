//! Streams poses to a NumPy file: float32 `[frames, ragdolls, bodies, 7]`.

use std::path::Path;

use super::npy::{self, POSE_NUMBERS};
use crate::error::Result;
use crate::io::AtomicFile;
use crate::sim::World;

pub(crate) struct PoseWriter {
    file: AtomicFile,
    frames: u32,
    ragdolls: usize,
    bodies: usize,
}

impl PoseWriter {
    pub(crate) fn create(path: &Path, world: &World) -> Result<Self> {
        let (ragdolls, bodies) = (world.ragdoll_count(), world.most_bodies());
        let mut poses = Self { file: AtomicFile::create(path)?, frames: 0, ragdolls, bodies };
        poses.file.write(&poses.header())?;
        Ok(poses)
    }

    /// Its length is the same for any number of frames, so it can be written over when they are known.
    fn header(&self) -> Vec<u8> {
        npy::header(&[self.frames as usize, self.ragdolls, self.bodies, POSE_NUMBERS].map(|side| side as u64))
    }

    /// An absent ragdoll, and the bodies that a smaller rig lacks, are zeros.
    pub(crate) fn add_frame(&mut self, world: &mut World) -> Result<()> {
        let mut row: Vec<u8> = Vec::new();
        self.frames += 1;
        world.visit_states(|ragdoll| {
            row.clear();
            for body in &ragdoll.bodies {
                let numbers = body.position.as_vec3().to_array().into_iter().chain(body.rotation.to_array());
                row.extend(numbers.flat_map(f32::to_le_bytes));
            }
            row.resize(self.bodies * POSE_NUMBERS * size_of::<f32>(), 0);
            self.file.write(&row)
        })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.file.rewrite_start(&self.header())?;
        self.file.commit()
    }
}
