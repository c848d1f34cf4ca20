//! `throng run`: simulates a scene.

use std::path::PathBuf;

use super::bake_flags::BakeFlags;
use super::compare::{open_page, write_page};
use super::console::Console;
use super::flags::{GpuFlags, OutputFlags, SceneFlags, check_extension};
use super::status::Status;
use super::summary;
use super::sweep::{self, Named, SweepFlags};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::run::{MemberFilter, Outputs, Report, check_columns, interrupt, run};
use crate::scene::{Scene, Variant, protect_scene_inputs};

const EXAMPLES: &str = "Examples:
  throng run --video blast.gif                             a film of the built-in scene
  throng run knight.glb --count 10000 --image pile.png     a crowd of your own character
  throng run battle.toml --report run.html --bake run.glb  a report, and animation for Blender
  throng run battle.toml --sweep seed=1,2,3 --column dead  a table of several runs
  throng run trials.toml --only contorted --video bad.gif  a film of the trials that ended badly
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
    /// Run only these members of an isolated crowd: 3,10-19, a flag such as stuck, a test such as 'x_m>2', or
    /// most:gap_mm:5; repeat it to narrow the choice
    #[arg(long, value_name = "WHO", conflicts_with = "sweep", help_heading = "Scene")]
    only: Vec<MemberFilter>,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    sweep: SweepFlags,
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
    let mut scene = match console.call.and_then(|call| call.scene) {
        Some(scene) => scene.clone(),
        None => arguments.input.as_ref().map_or_else(Scene::demo, Scene::open)?,
    };
    arguments.seconds.map(|seconds| scene.set_value("seconds", seconds)).transpose()?;
    arguments.seed.map(|seed| scene.set_value("seed", seed)).transpose()?;
    arguments.snapshot.as_ref().map(|path| check_extension(path, "--snapshot", "snap")).transpose()?;
    let (snapshot, snapshot_at) = (arguments.snapshot.clone(), arguments.snapshot_at);
    let outputs =
        Outputs { snapshot, snapshot_at, bake: arguments.bake.bake()?, ..arguments.output.outputs(console)? };
    match arguments.sweep.is_on() {
        true => run_sweep(arguments, &scene, &outputs, console),
        false => run_once(arguments, scene, &outputs, console),
    }
}

fn run_once(arguments: &Arguments, mut scene: Scene, outputs: &Outputs, console: Console) -> Result<Status> {
    arguments.scene.apply(&mut scene)?;
    let mut cast = scene.cast()?;
    console.warn(&cast.warnings());
    outputs.spare(&cast)?;
    let gpu = open_gpu(arguments, console)?;
    let narrowed;
    if !arguments.only.is_empty() {
        let chosen = console.with_progress(|progress| {
            MemberFilter::narrow(&arguments.only, &gpu, &cast, outputs, progress)
        })?;
        let Some(chosen) = chosen else { return Ok(Status::Interrupted) };
        narrowed = chosen;
        cast.scene = &narrowed;
    }
    let report = console.with_progress(|progress| run(&gpu, &cast, outputs, progress))?;
    console.warn(&report.warnings[cast.warnings().len()..]);
    console.result(&report, || summary::of_run(&report, outputs));
    Ok(status_of([&report]))
}

fn run_sweep(arguments: &Arguments, scene: &Scene, outputs: &Outputs, console: Console) -> Result<Status> {
    let variants = arguments.sweep.variants(&Outputs { report: None, ..outputs.clone() })?;
    let named = [("seconds", arguments.seconds.is_some()), ("seed", arguments.seed.is_some())];
    let vary = |variant: &Variant| {
        sweep::check_not_set(variant, |key| named.contains(&(key, true)) || arguments.scene.sets(key))?;
        sweep::varied(scene.clone(), variant, &arguments.scene)
    };
    let scenes = variants.iter().map(vary).collect::<Result<Vec<Scene>>>()?;
    protect_scene_inputs(&outputs.targets()?, scenes.iter().map(Ok))?;
    let (page, gpu) = (open_page(outputs.report.as_ref())?, open_gpu(arguments, console)?);
    check_columns(&serde_json::json!(Report::blank(&gpu, &scenes[0])), &arguments.sweep.column)?;

    let name = arguments.input.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
    let (mut runs, mut warned): (Vec<Named<Report>>, Vec<String>) = Default::default();
    for (variant, scene) in variants.iter().zip(&scenes) {
        let in_variant = |error: Error| error.at(variant.label());
        let cast = scene.cast().map_err(in_variant)?;
        let result = console
            .with_progress(|progress| run(&gpu, &cast, &Outputs::default(), progress))
            .map_err(in_variant)?;
        let new: Vec<String> =
            result.warnings.iter().filter(|&warning| !warned.contains(warning)).cloned().collect();
        console.warn(&new);
        warned.extend(new);
        runs.push(Named { workload: &name, variant: variant.label(), result });
        if runs[runs.len() - 1].result.interrupted {
            break;
        }
    }
    let (all, entries) = arguments.sweep.results(&name, &runs)?;
    write_page(page, &entries, console)?;
    console
        .result(&all, || sweep::text(&entries, runs.iter().map(|run| (&run.variant, &run.result)), outputs));
    Ok(status_of(runs.iter().map(|run| &run.result)))
}

fn open_gpu(arguments: &Arguments, console: Console) -> Result<Gpu> {
    let gpu = arguments.gpu.open(console)?;
    if console.call.is_some() {
        return Ok(gpu);
    }
    // A second Ctrl-C does not wait. Without a handler, the first does not either.
    let _ = ctrlc::set_handler(|| {
        if interrupt() {
            std::process::exit(Status::Interrupted as i32);
        }
    });
    Ok(gpu)
}

fn status_of<'a>(reports: impl IntoIterator<Item = &'a Report>) -> Status {
    let mut status = Status::Done;
    for report in reports {
        if report.interrupted {
            return Status::Interrupted;
        }
        if !report.passed() {
            status = Status::ExpectationFailed;
        }
    }
    status
}
