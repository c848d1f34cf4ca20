//! Streams poses to a NumPy file: float32 `[frames, ragdolls, bodies, 7]`.

use std::path::Path;

use crate::io::{AtomicFile, Result};
use crate::sim::World;

/// NumPy wants the data to start at a multiple of this.
const HEADER_ALIGNMENT: usize = 64;
pub(super) const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

pub(crate) struct PoseFile {
    file: AtomicFile,
    bodies: usize,
}

impl PoseFile {
    /// The caller is to add exactly `frames` frames.
    pub(crate) fn create(path: &Path, world: &World, frames: u32) -> Result<Self> {
        let (ragdolls, bodies) = (world.ragdoll_count(), world.most_bodies());
        let fields = format!(
            "{{'descr': '<f4', 'fortran_order': False, 'shape': ({frames}, {ragdolls}, {bodies}, 7), }}"
        );
        let before = MAGIC.len() + size_of::<u16>();
        let length = (before + fields.len() + 1).next_multiple_of(HEADER_ALIGNMENT) - before;
        let mut file = AtomicFile::create(path)?;
        file.write(MAGIC)?;
        file.write(&(length as u16).to_le_bytes())?;
        file.write(format!("{fields:<0$}\n", length - 1).as_bytes())?;
        Ok(Self { file, bodies })
    }

    /// An absent ragdoll, and the bodies that a smaller rig lacks, are zeros.
    pub(crate) fn add_frame(&mut self, world: &mut World) -> Result<()> {
        let mut row: Vec<u8> = Vec::new();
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

    pub(crate) fn finish(self) -> Result<()> {
        self.file.commit()
    }
}
