use std::path::PathBuf;

use super::Status;
use super::bake_flags::BakeFlags;
use super::console::Console;
use super::flags::{GpuFlags, OutputFlags, SceneFlags};
use super::summary;
use crate::io::Result;
use crate::run::Outputs;
use crate::scene::Scene;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scene (.toml), a character (.glb, .gltf, .vrm, .fbx), a rig (.rdl), an MJCF model (.xml), builtin:mannequin or builtin:reference [default: the built-in scene]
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
    let outputs = Outputs { bake: arguments.bake.bake()?, ..arguments.output.outputs()? };
    let cast = scene.cast()?;
    console.warn(&cast.warnings());
    let gpu = arguments.gpu.open()?;
    let report = console.with_progress(|progress| crate::run::run(&gpu, &cast, &outputs, progress))?;
    console.warn(&report.warnings[cast.warnings().len()..]);
    console.result(&report, || summary::of_run(&report, &outputs));
    Ok(if report.passed() { Status::Done } else { Status::ExpectationFailed })
}
