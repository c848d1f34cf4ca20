//! Streams poses to a NumPy file: float32 `[frames, ragdolls, bodies, 7]`.

use std::path::Path;

use crate::error::Result;
use crate::io::AtomicFile;
use crate::sim::World;

/// NumPy wants the data to start at a multiple of this.
const HEADER_ALIGNMENT: usize = 64;
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

pub(crate) struct PoseFile {
    file: AtomicFile,
    frames: u32,
    ragdolls: usize,
    bodies: usize,
}

impl PoseFile {
    pub(crate) fn create(path: &Path, world: &World) -> Result<Self> {
        let (ragdolls, bodies) = (world.ragdoll_count(), world.most_bodies());
        let mut poses = Self { file: AtomicFile::create(path)?, frames: 0, ragdolls, bodies };
        poses.file.write(&poses.header())?;
        Ok(poses)
    }

    /// Its length is the same for any number of frames, so it can be written over when they are known.
    fn header(&self) -> Vec<u8> {
        let Self { ragdolls, bodies, .. } = self;
        let fields = |frames: u32| {
            format!(
                "{{'descr': '<f4', 'fortran_order': False, 'shape': ({frames}, {ragdolls}, {bodies}, 7), }}"
            )
        };
        let before = MAGIC.len() + size_of::<u16>();
        let length = (before + fields(u32::MAX).len() + 1).next_multiple_of(HEADER_ALIGNMENT) - before;
        let text = format!("{:<1$}\n", fields(self.frames), length - 1);
        [MAGIC, &(length as u16).to_le_bytes(), text.as_bytes()].concat()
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
            row.resize(self.bodies * 7 * size_of::<f32>(), 0);
            self.file.write(&row)
        })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.file.rewrite_start(&self.header())?;
        self.file.commit()
    }
}
