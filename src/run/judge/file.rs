//! Judges a pose file.

use std::path::Path;

use super::{Judge, Judgement};
use crate::error::{Error, Result};
use crate::export::{PoseNames, PoseReader};

/// In seconds: every 6th step of a workload.
const USUAL_INTERVAL: f64 = 0.1;

/// Scores a NumPy file of floats `[frames, ragdolls, 16, 7]` whose frames are `interval` seconds apart.
///
/// With no interval it takes that of the JSON file that throng writes beside its poses, or else 0.1 s.
pub fn judge(poses: &Path, interval: impl Into<Option<f64>>) -> Result<Judgement> {
    let interval = interval.into();
    let (mut judge, mut reader) = (Judge::new(interval.unwrap_or(USUAL_INTERVAL))?, PoseReader::open(poses)?);
    let [frames, ragdolls, bodies] = reader.shape();
    let wanted = judge.rig.bodies.len();
    if bodies != wanted {
        let cause = format!("its ragdolls have {bodies} bodies, and the reference humanoid has {wanted}");
        return Err(Error::input(cause).in_file(poses));
    }
    match names_of(poses, ragdolls) {
        Ok(None) => {}
        Ok(Some(names)) => judge = judge_for(&names, interval).map_err(|error| error.in_file(poses))?,
        // The poses can be scored without it.
        Err(error) => judge.so_far.warnings.extend(
            interval
                .is_none()
                .then(|| format!("{error}; the frames are taken to be {USUAL_INTERVAL} s apart")),
        ),
    }
    for _ in 0..frames {
        let mut frame: Vec<[f64; 7]> = Vec::new();
        (0..ragdolls).try_for_each(|_| reader.next_row().map(|row| frame.extend(row)))?;
        judge.add_frame(&frame).map_err(|error| error.in_file(poses))?;
    }
    judge.finish().map_err(|error| error.in_file(poses))
}

fn names_of(poses: &Path, ragdolls: usize) -> Result<Option<PoseNames>> {
    let path = PoseNames::path_beside(poses);
    match path.exists().then(|| PoseNames::read(poses)).transpose()? {
        Some(names) if names.ragdolls.len() != ragdolls => {
            Err(Error::input("is of a run with another number of ragdolls").in_file(path))
        }
        names => Ok(names),
    }
}

fn judge_for(names: &PoseNames, interval: Option<f64>) -> Result<Judge> {
    if names.ragdolls.iter().any(|&rig| names.rigs[rig].reference == Some(false)) {
        return Err(Error::input(
            "its ragdolls are not the reference humanoid, which is all that the judge knows; \
             record a workload or `builtin:reference`",
        ));
    }
    let mut judge = Judge::new(interval.unwrap_or(f64::from(names.pose_every) / f64::from(names.step_hz)))?;
    judge.so_far.every_step = names.pose_every == 1;
    Ok(judge)
}
