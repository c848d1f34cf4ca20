//! Poses in a temporary file: for each recorded step and each instance, a status and then every bone's transform.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};

use crate::character::Transform;
use crate::error::{Error, Result};
use crate::io::{AtomicFile, write_failure};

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
    /// The bake's, which errors name.
    path: PathBuf,
    /// The row at which each instance starts within a step, and then the rows of a whole step.
    starts: Vec<u64>,
    /// The steps recorded so far.
    pub(super) steps: Vec<u32>,
}

impl PoseSpool {
    /// `bones` is how many each instance has.
    pub(super) fn new(beside: &Path, bones: impl Iterator<Item = usize>) -> Result<Self> {
        let mut starts = vec![0];
        bones.for_each(|count| starts.push(starts[starts.len() - 1] + 1 + count as u64));
        let file = BufWriter::new(AtomicFile::create(beside)?.scratch()?);
        Ok(Self { file, path: beside.to_owned(), starts, steps: Vec::new() })
    }

    /// Appends the next instance's pose.
    pub(super) fn add(&mut self, status: Status, pose: &[Transform]) -> Result<()> {
        let bones = pose.iter().map(|Transform { translation: t, rotation: r, scale: s }| {
            [t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
        });
        let rows: Vec<Row> = [[f32::from(status as u8); 10]].into_iter().chain(bones).collect();
        self.file.write_all(bytemuck::cast_slice(&rows)).map_err(|error| self.failure(&error))
    }

    /// Call between the last pose that is added and the first that is read.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.file.flush().map_err(|error| self.failure(&error))
    }

    /// An instance's status at each recorded step.
    pub(super) fn statuses(&self, instance: usize) -> Result<Vec<Status>> {
        let status = |row: &Row| [Status::Absent, Status::Awake, Status::Asleep][row[0] as usize];
        Ok(self.rows(instance, 0..1)?.iter().map(status).collect())
    }

    /// The transforms of some bones, step by step.
    pub(super) fn poses(&self, instance: usize, bones: Range<usize>) -> Result<Vec<Transform>> {
        let transform = |row: Row| Transform {
            translation: Vec3::from_slice(&row),
            rotation: Quat::from_slice(&row[3..]),
            scale: Vec3::from_slice(&row[7..]),
        };
        Ok(self.rows(instance, bones.start + 1..bones.end + 1)?.into_iter().map(transform).collect())
    }

    fn rows(&self, instance: usize, rows: Range<usize>) -> Result<Vec<Row>> {
        let (mut file, stride) = (self.file.get_ref(), self.starts[self.starts.len() - 1]);
        let mut all = vec![Row::default(); rows.len() * self.steps.len()];
        for (step, some) in (0..).zip(all.chunks_exact_mut(rows.len())) {
            let row = step * stride + self.starts[instance] + rows.start as u64;
            let sought = file.seek(SeekFrom::Start(row * size_of::<Row>() as u64));
            sought
                .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(some)))
                .map_err(|error| self.failure(&error))?;
        }
        Ok(all)
    }

    fn failure(&self, error: &io::Error) -> Error {
        write_failure(&self.path, error)
    }
}
