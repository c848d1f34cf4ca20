//! `throng run`: simulates a scene.

use std::path::PathBuf;

use super::bake_flags::BakeFlags;
use super::console::Console;
use super::flags::{GpuFlags, OutputFlags, SceneFlags, check_extension};
use super::status::Status;
use super::summary;
use crate::error::Result;
use crate::run::{Outputs, interrupt};
use crate::scene::Scene;

const EXAMPLES: &str = "Examples:
  throng run --video blast.gif                             a film of the built-in scene
  throng run knight.glb --count 10000 --image pile.png     a crowd of your own character
  throng run battle.toml --report run.html --bake run.glb  a report, and animation for Blender
  throng run battle.toml --seconds 2 --snapshot two.snap   stop, and then
  throng run two.snap --seconds 10                         go on";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A scene (.toml), a character (.glb, .gltf, .vrm, .fbx), a rig (.rdl), an MJCF model (.xml), a snapshot (.snap),
    /// builtin:mannequin or builtin:reference [default: the built-in scene]
    input: Option<PathBuf>,
    /// Simulated time, in place of the scene's
    #[arg(long, value_name = "S", help_heading = "Scene")]
    seconds: Option<f64>,
    /// The seed of everything random
    #[arg(long, value_name = "N", help_heading = "Scene")]
    seed: Option<i64>,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Save the whole state, which `run` and `view` can go on from
    #[arg(long, value_name = "OUT.snap", help_heading = "Output")]
    snapshot: Option<PathBuf>,
    /// The time to save it at [default: the end, or on Ctrl-C]
    #[arg(long, value_name = "S", requires = "snapshot", help_heading = "Output")]
    snapshot_at: Option<f32>,
    #[command(flatten)]
    bake: BakeFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let mut scene = arguments.input.as_ref().map_or_else(Scene::demo, Scene::open)?;
    arguments.seconds.map(|seconds| scene.set_value("seconds", seconds)).transpose()?;
    arguments.seed.map(|seed| scene.set_value("seed", seed)).transpose()?;
    arguments.scene.apply(&mut scene)?;
    arguments.snapshot.as_ref().map(|path| check_extension(path, "--snapshot", "snap")).transpose()?;
    let (snapshot, snapshot_at) = (arguments.snapshot.clone(), arguments.snapshot_at);
    let outputs =
        Outputs { snapshot, snapshot_at, bake: arguments.bake.bake()?, ..arguments.output.outputs()? };
    let cast = scene.cast()?;
    console.warn(&cast.warnings());
    outputs.spare(&cast)?;
    let gpu = arguments.gpu.open()?;
    // A second Ctrl-C does not wait. Without a handler, the first does not either.
    let _ = ctrlc::set_handler(|| {
        if interrupt() {
            std::process::exit(Status::Interrupted as i32);
        }
    });
    let report = console.with_progress(|progress| crate::run::run(&gpu, &cast, &outputs, progress))?;
    console.warn(&report.warnings[cast.warnings().len()..]);
    console.result(&report, || summary::of_run(&report, &outputs));
    if report.interrupted {
        return Ok(Status::Interrupted);
    }
    Ok(if report.passed() { Status::Done } else { Status::ExpectationFailed })
}
