//! Poses in a temporary file: for each recorded step and each instance, a status and then every bone's transform.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use glam::{Quat, Vec3};

use crate::character::Transform;
use crate::error::Result;
use crate::io::AtomicFile;

type Row = [f32; 10];

/// The state of an instance at one step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Absent,
    Awake,
    Asleep,
}

pub(super) struct PoseSpool {
    file: BufWriter<File>,
    /// The row at which each instance starts within a step, and then the rows of a whole step.
    starts: Vec<u64>,
    /// The steps recorded so far.
    pub(super) steps: Vec<u32>,
}

impl PoseSpool {
    /// `bones` is how many each instance has.
    pub(super) fn new(beside: &AtomicFile, bones: impl Iterator<Item = usize>) -> Result<Self> {
        let mut starts = vec![0];
        bones.for_each(|count| starts.push(starts[starts.len() - 1] + 1 + count as u64));
        Ok(Self { file: BufWriter::new(beside.scratch()?), starts, steps: Vec::new() })
    }

    /// Appends the next instance's pose.
    pub(super) fn add(&mut self, status: Status, pose: &[Transform]) -> io::Result<()> {
        self.file.write_all(bytemuck::bytes_of::<Row>(&[f32::from(status as u8); 10]))?;
        pose.iter().try_for_each(|Transform { translation: t, rotation: r, scale: s }| {
            self.file
                .write_all(bytemuck::bytes_of::<Row>(&[t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]))
        })
    }

    /// An instance's status at each recorded step.
    pub(super) fn statuses(&mut self, instance: usize) -> io::Result<Vec<Status>> {
        let status = |row: &Row| [Status::Absent, Status::Awake, Status::Asleep][row[0] as usize];
        Ok(self.rows(instance, 0..1)?.iter().map(status).collect())
    }

    /// The transforms of some bones, step by step.
    pub(super) fn poses(&mut self, instance: usize, bones: Range<usize>) -> io::Result<Vec<Transform>> {
        let transform = |row: Row| Transform {
            translation: Vec3::from_slice(&row),
            rotation: Quat::from_slice(&row[3..]),
            scale: Vec3::from_slice(&row[7..]),
        };
        Ok(self.rows(instance, bones.start + 1..bones.end + 1)?.into_iter().map(transform).collect())
    }

    fn rows(&mut self, instance: usize, rows: Range<usize>) -> io::Result<Vec<Row>> {
        self.file.flush()?;
        let (mut file, stride) = (self.file.get_ref(), self.starts[self.starts.len() - 1]);
        let mut all = vec![Row::default(); rows.len() * self.steps.len()];
        for (step, some) in (0..).zip(all.chunks_exact_mut(rows.len())) {
            let row = step * stride + self.starts[instance] + rows.start as u64;
            file.seek(SeekFrom::Start(row * size_of::<Row>() as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(some))?;
        }
        Ok(all)
    }
}
