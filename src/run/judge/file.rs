//! Judges a pose file.

use std::path::Path;

use super::{Judge, Judgement};
use crate::export::{PoseNames, PoseReader};
use crate::io::{Error, Result};

/// In seconds: every 6th step of a workload.
const USUAL_INTERVAL: f64 = 0.1;

/// Scores a NumPy file of floats `[frames, ragdolls, 16, 7]` whose frames are `interval` seconds apart.
///
/// With no interval it takes that of the JSON file that throng writes beside its poses, or else 0.1 s.
pub fn judge(poses: &Path, interval: impl Into<Option<f64>>) -> Result<Judgement> {
    let (given, mut reader) = (interval.into().map(Judge::new).transpose()?, PoseReader::open(poses)?);
    let [frames, ragdolls, bodies] = reader.shape();
    let mut judge = given.map_or_else(|| judge_for(poses, ragdolls), Ok)?;
    let wanted = judge.rig.bodies.len();
    if bodies != wanted {
        let cause = format!("its ragdolls have {bodies} bodies, and the reference humanoid has {wanted}");
        return Err(Error::input(cause).in_file(poses));
    }
    for _ in 0..frames {
        let mut frame: Vec<[f64; 7]> = Vec::new();
        (0..ragdolls).try_for_each(|_| reader.next_row().map(|row| frame.extend(row)))?;
        judge.add_frame(&frame).map_err(|error| error.in_file(poses))?;
    }
    judge.finish().map_err(|error| error.in_file(poses))
}

fn judge_for(poses: &Path, ragdolls: usize) -> Result<Judge> {
    let path = PoseNames::path_beside(poses);
    if !path.exists() {
        return Judge::new(USUAL_INTERVAL);
    }
    let as_named = PoseNames::read(poses).and_then(|names| {
        if names.ragdolls.len() != ragdolls {
            return Err(Error::input("is of a run with another number of ragdolls").in_file(&path));
        }
        let mut judge = Judge::new(f64::from(names.pose_every) / f64::from(names.step_hz))?;
        judge.so_far.every_step = names.pose_every == 1;
        Ok(judge)
    });
    // The poses can be scored without it.
    as_named.or_else(|error| {
        let mut judge = Judge::new(USUAL_INTERVAL)?;
        judge.so_far.warnings.push(format!("{error}; the frames are taken to be {USUAL_INTERVAL} s apart"));
        Ok(judge)
    })
}
