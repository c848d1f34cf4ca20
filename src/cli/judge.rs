//! `throng judge`: scores any engine's poses.

use std::path::PathBuf;

use super::console::Console;
use super::status::Status;
use super::summary;
use crate::error::Result;
use crate::run::judge;

const EXAMPLES: &str = "Examples:
  throng bench crowd --count 256 --export crowd.json   what another engine is to simulate
  throng judge theirs.npy --interval 0.0166667         how well it did, from a frame for every step
  throng judge ours.npy --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Floats [frames, ragdolls, 16, 7]: the world position and rotation (xyzw) of each bone
    #[arg(value_name = "POSES.npy")]
    poses: PathBuf,
    /// Seconds between its frames [default: as in the POSES.json that throng wrote, or else 0.1]
    #[arg(long, value_name = "S")]
    interval: Option<f64>,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let judgement = judge(&arguments.poses, arguments.interval)?;
    console.warn(&judgement.warnings);
    console
        .result(&judgement, || summary::of_judgement(&judgement, (1e6 * judgement.interval_s).round() / 1e6));
    Ok(Status::Done)
}
