//! Judges a pose file.

use std::path::Path;

use super::scoring::{Judge, Judgement};
use crate::error::{Error, Result};
use crate::export::{PoseMetadata, PoseReader, metadata_path};

/// In seconds: every 6th step of a workload.
const DEFAULT_INTERVAL: f64 = 0.1;

/// Scores a NumPy file of floats `[frames, ragdolls, 16, 7]` whose frames are `interval` seconds apart.
///
/// With no interval it takes that of the JSON file that throng writes beside its poses, or else 0.1 s.
pub fn judge(poses: &Path, interval: impl Into<Option<f64>>) -> Result<Judgement> {
    let interval = interval.into();
    let (mut judge, mut reader) =
        (Judge::new(interval.unwrap_or(DEFAULT_INTERVAL))?, PoseReader::open(poses)?);
    let [frames, ragdolls, bodies] = reader.shape();
    let wanted = judge.rig.bodies.len();
    if bodies != wanted {
        let cause = format!("its ragdolls have {bodies} bodies, and the reference humanoid has {wanted}");
        return Err(Error::input(cause).in_file(poses));
    }
    match read_metadata(poses, ragdolls) {
        Ok(None) => {}
        Ok(Some(metadata)) => judge = judge_for(&metadata, interval).map_err(|error| error.in_file(poses))?,
        // The poses can be scored without it.
        Err(error) => judge.judgement.warnings.extend(
            interval
                .is_none()
                .then(|| format!("{error}; the frames are taken to be {DEFAULT_INTERVAL} s apart")),
        ),
    }
    for _ in 0..frames {
        let mut frame: Vec<[f64; 7]> = Vec::new();
        (0..ragdolls).try_for_each(|_| reader.next_row().map(|row| frame.extend(row)))?;
        judge.add_frame(&frame).map_err(|error| error.in_file(poses))?;
    }
    judge.finish().map_err(|error| error.in_file(poses))
}

fn read_metadata(poses: &Path, ragdolls: usize) -> Result<Option<PoseMetadata>> {
    let path = metadata_path(poses);
    match path.exists().then(|| PoseMetadata::read(poses)).transpose()? {
        Some(metadata) if metadata.ragdolls.len() != ragdolls => {
            Err(Error::input("is of a run with another number of ragdolls").in_file(path))
        }
        metadata => Ok(metadata),
    }
}

fn judge_for(metadata: &PoseMetadata, interval: Option<f64>) -> Result<Judge> {
    if metadata.ragdolls.iter().any(|&rig| metadata.rigs[rig].reference == Some(false)) {
        return Err(Error::input(
            "its ragdolls are not the reference humanoid, which is all that the judge knows; \
             record a workload or `builtin:reference`",
        ));
    }
    let mut judge =
        Judge::new(interval.unwrap_or(f64::from(metadata.pose_every) / f64::from(metadata.step_hz)))?;
    judge.judgement.every_step = metadata.pose_every == 1;
    Ok(judge)
}
