//! Reads a pose file a ragdoll at a time.

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};

use super::npy::{Floats, POSE_NUMBERS, read_header};
use crate::error::{Error, Result};
use crate::io::open_file;
use crate::rig::MAX_PARTS;

pub(crate) struct PoseReader {
    path: PathBuf,
    numbers: Floats<BufReader<File>>,
    shape: [usize; 3],
}

impl PoseReader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let fail = |cause: String| Error::input(cause).in_file(path);
        let unreadable = |error: std::io::Error| fail(format!("cannot be read: {error}"));
        let other_kind = |why: String| {
            fail(format!("is not a pose file, a NumPy array of floats [frames, ragdolls, bodies, 7]: {why}"))
        };
        let (file, length) = open_file(path)?;
        let mut file = BufReader::new(file);
        let header = read_header(&mut file).map_err(other_kind)?;
        let shape = match header.shape().iter().map(|&side| side as usize).collect::<Vec<usize>>()[..] {
            [frames, ragdolls, bodies @ ..=MAX_PARTS, POSE_NUMBERS] => [frames, ragdolls, bodies],
            _ => return Err(other_kind(format!("its shape is {:?}", header.shape()))),
        };
        // The file's length would then put no bound on the other sides.
        if shape[1..].contains(&0) {
            return Err(fail("has no ragdolls, or no bodies in them".into()));
        }
        let data_start = file.stream_position().map_err(unreadable)?;
        let pose_bytes = (POSE_NUMBERS * header.dtype().num_bytes().unwrap_or_default()) as u128;
        let needed = shape.iter().fold(pose_bytes, |bytes, &side| bytes.saturating_mul(side as u128));
        if u128::from(length.saturating_sub(data_start)) < needed {
            return Err(fail(format!("is cut short: its {} frames need {needed} bytes", shape[0])));
        }
        Ok(Self { path: path.to_owned(), numbers: Floats::new(header, file), shape })
    }

    /// The frames, ragdolls and bodies.
    pub(crate) fn shape(&self) -> [usize; 3] {
        self.shape
    }

    /// The next ragdoll's numbers as they stand, padding and all.
    pub(crate) fn next_row(&mut self) -> Result<Vec<[f64; POSE_NUMBERS]>> {
        let mut poses = vec![[0.0; POSE_NUMBERS]; self.shape[2]];
        for number in poses.as_flattened_mut() {
            *number = self.numbers.read().map_err(|error| self.failure(&error))?;
        }
        Ok(poses)
    }

    fn failure(&self, error: &std::io::Error) -> Error {
        Error::input(format!("cannot be read: {error}")).in_file(&self.path)
    }
}

#[cfg(any(feature = "window", fuzzing))]
mod playback {
    use glam::{DQuat, DVec3};

    use super::{POSE_NUMBERS, PoseReader};
    use crate::error::Result;
    use crate::sim::BodyState;

    impl PoseReader {
        /// Goes to the first ragdoll of a frame.
        pub(crate) fn seek(&mut self, frame: usize) -> Result<()> {
            let index = frame as u64 * self.shape[1] as u64 * (self.shape[2] * POSE_NUMBERS) as u64;
            self.numbers.seek(index).map_err(|error| self.failure(&error))
        }

        /// Its bodies without the padding: none if it is absent.
        pub(crate) fn next_ragdoll(&mut self) -> Result<Vec<BodyState>> {
            let state = |pose: &[f64; POSE_NUMBERS]| {
                let (position, rotation) = (DVec3::from_slice(pose), DQuat::from_slice(&pose[3..]).as_quat());
                (rotation.length_squared() > 0.25).then(|| BodyState {
                    position,
                    rotation,
                    ..BodyState::default()
                })
            };
            Ok(self.next_row()?.iter().map_while(state).collect())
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
    }
}
