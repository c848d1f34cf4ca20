//! `throng view`: opens the viewer.

use std::path::PathBuf;

use super::console::Console;
use super::flags::{GpuFlags, SceneFlags, StyleFlags};
use super::status::Status;
use crate::app::{self, Request, Viewer};
use crate::error::Result;

const WINDOW_SIZE: [u32; 2] = [1280, 800];
const INSTEAD: &str = "`throng run` needs none, and its --image and --video show the crowd";

const EXAMPLES: &str = "Examples:
  throng view                           the built-in scene
  throng view knight.glb --count 2000   a crowd of your own character
  throng view fall.npy                  what `run --poses` wrote";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// What `run` takes, or a pose file (.npy) that it wrote [default: the built-in scene]
    input: Option<PathBuf>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Simulated time after which it pauses, in place of the scene's
    #[arg(long, value_name = "S", help_heading = "Scene")]
    seconds: Option<f64>,
    /// The seed of everything random
    #[arg(long, value_name = "N", help_heading = "Scene")]
    seed: Option<i64>,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    style: StyleFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    console.refuse_json()?;
    let mut request = Request::new(arguments.input.clone());
    let (seconds, seed, flags) = (arguments.seconds, arguments.seed, arguments.scene.clone());
    if seconds.is_some() || seed.is_some() || flags != SceneFlags::default() {
        request = request.with(move |scene| {
            seconds.map(|seconds| scene.set_value("seconds", seconds)).transpose()?;
            seed.map(|seed| scene.set_value("seed", seed)).transpose()?;
            flags.apply(scene)
        });
    }
    let make = |gpu: &_| Ok(Viewer::new(gpu, request, arguments.style.style(), arguments.paused));
    let summary = app::show(&arguments.gpu.options(), WINDOW_SIZE, INSTEAD, make)?.summary()?;
    console.result(&(), || summary);
    Ok(Status::Done)
}
