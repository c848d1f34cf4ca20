//! Reads a pose file a ragdoll at a time.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use glam::{DVec3, Quat, Vec3};

use super::poses::MAGIC;
use crate::io::{Error, Result};
use crate::rig::MAX_PARTS;
use crate::sim::BodyState;

const POSE_BYTES: usize = 7 * size_of::<f32>();

pub(crate) struct PoseReader {
    path: PathBuf,
    file: BufReader<File>,
    data_start: u64,
    shape: [usize; 3],
}

impl PoseReader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let fail = |cause: String| Error::input(cause).in_file(path);
        if !path.is_file() {
            return Err(fail(if path.exists() { "is not a regular file" } else { "no such file" }.into()));
        }
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), BufReader::new(file))));
        let (length, mut file) = opened.map_err(|error| fail(format!("cannot be read: {error}")))?;
        let (data_start, shape) = header(&mut file).ok_or_else(|| {
            fail("is not a pose file, which is a NumPy array of float32 [frames, ragdolls, bodies, 7]".into())
        })?;
        let needed = shape.iter().fold(POSE_BYTES as u128, |bytes, &side| bytes * side as u128);
        if u128::from(length - data_start) < needed {
            return Err(fail(format!("is cut short: its {} frames need {needed} bytes", shape[0])));
        }
        Ok(Self { path: path.to_owned(), file, data_start, shape })
    }

    /// The frames, ragdolls and bodies.
    pub(crate) fn shape(&self) -> [usize; 3] {
        self.shape
    }

    /// Goes to the first ragdoll of a frame.
    pub(crate) fn seek(&mut self, frame: usize) -> Result<()> {
        let offset = frame as u64 * self.shape[1] as u64 * (self.shape[2] * POSE_BYTES) as u64;
        self.file
            .seek(SeekFrom::Start(self.data_start + offset))
            .map(drop)
            .map_err(|error| self.failure(&error))
    }

    /// Its bodies without the padding: none if it is absent.
    pub(crate) fn next_ragdoll(&mut self) -> Result<Vec<BodyState>> {
        let mut row: Vec<[f32; 7]> = vec![[0.0; 7]; self.shape[2]];
        self.file.read_exact(bytemuck::cast_slice_mut(&mut row)).map_err(|error| self.failure(&error))?;
        let state = |pose: &[f32; 7]| {
            let pose = pose.map(|number| f32::from_bits(u32::from_le(number.to_bits())));
            let (position, rotation) = (Vec3::from_slice(&pose).as_dvec3(), Quat::from_slice(&pose[3..]));
            (rotation.length_squared() > 0.25).then(|| BodyState {
                position,
                rotation,
                ..BodyState::default()
            })
        };
        Ok(row.iter().map_while(state).collect())
    }

    /// Where the first ragdoll of the last frame is, or else the origin.
    pub(crate) fn first_place(&mut self) -> Result<DVec3> {
        self.seek(self.shape[0].saturating_sub(1))?;
        for _ in 0..self.shape[1] {
            if let Some(body) = self.next_ragdoll()?.first().filter(|body| body.position.is_finite()) {
                return Ok(body.position.with_y(0.0));
            }
        }
        Ok(DVec3::ZERO)
    }

    fn failure(&self, error: &std::io::Error) -> Error {
        Error::input(format!("cannot be read: {error}")).in_file(&self.path)
    }
}

/// Where the data starts, and its shape.
fn header(file: &mut impl Read) -> Option<(u64, [usize; 3])> {
    let mut start = [0; MAGIC.len() + size_of::<u16>()];
    file.read_exact(&mut start).ok()?;
    let length = u16::from_le_bytes(start.strip_prefix(MAGIC)?.try_into().ok()?);
    let mut text: Vec<u8> = vec![0; length.into()];
    file.read_exact(&mut text).ok()?;
    let text = String::from_utf8(text).ok()?.replace(' ', "");
    let sides = text.split_once("'shape':(")?.1.split_once(')')?.0.split(',');
    let sides: Vec<u32> = sides.map(|side| side.parse().ok()).collect::<Option<_>>()?;
    let &[frames, ragdolls, bodies, 7] = &sides[..] else { return None };
    (text.contains("'descr':'<f4'") && text.contains("'fortran_order':False") && bodies as usize <= MAX_PARTS)
        .then(|| {
            (start.len() as u64 + u64::from(length), [frames, ragdolls, bodies].map(|side| side as usize))
        })
}
