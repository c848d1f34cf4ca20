use std::path::PathBuf;

use serde::Serialize;

use super::Status;
use super::console::Console;
use super::flags::{GpuFlags, OutputFlags, SceneFlags, parse_count};
use super::summary;
use crate::gpu::Gpu;
use crate::io::{Error, Result, find_by_name};
use crate::rig::Rig;
use crate::run::{BenchOptions, BenchReport, bench};
use crate::scene::{Scene, Workload, cast};
use crate::sim::{WorldBuilder, check_fit};

const USUAL_COUNT: u64 = 1024;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// field, crowd or heap (1,024 ragdolls unless --count says otherwise); or a scene or character, as for `run`
    workload: PathBuf,
    /// Steps in each run
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = parse_count::<u32>)]
    steps: u32,
    /// Timed runs, after the one that warms up and measures quality
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_count::<u32>)]
    repeat: u32,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

#[derive(Serialize)]
struct Named<'a> {
    workload: &'a str,
    #[serde(flatten)]
    result: &'a BenchReport,
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let options = BenchOptions {
        steps: arguments.steps,
        repeat: arguments.repeat,
        outputs: arguments.output.outputs()?,
    };
    let name = arguments.workload.to_string_lossy();
    let mut warnings: Vec<String> = Vec::new();
    let (gpu, builder) = if cast::is_built_in(&name) || arguments.workload.extension().is_some() {
        let mut scene = Scene::open(&arguments.workload)?;
        arguments.scene.apply(&mut scene)?;
        let cast = scene.cast()?;
        warnings = cast.warnings();
        console.warn(&warnings);
        let gpu = arguments.gpu.open()?;
        cast.builder(&gpu).map(|builder| (gpu, builder))?
    } else {
        from_workload(
            Workload::ALL[find_by_name("workload", &name, Workload::ALL.iter().map(|each| each.name()))?],
            arguments,
        )?
    };
    let mut result = console.with_progress(|progress| bench(&gpu, &builder, &options, progress))?;
    console.warn(&result.report.warnings);
    result.report.warnings.splice(0..0, warnings);
    console.result(&Named { workload: &name, result: &result }, || {
        summary::of_bench(&name, &result, &options.outputs)
    });
    Ok(Status::Done)
}

fn from_workload(workload: Workload, arguments: &Arguments) -> Result<(Gpu, WorldBuilder)> {
    let flags = &arguments.scene;
    let keys = flags.set.iter().map(|(key, _)| key.as_str()).chain(flags.unit_scale.map(|_| "unit_scale"));
    if let Some(key) = keys.into_iter().find(|key| key.split('.').next() != Some("solver")) {
        let cause = format!(
            "`{}` is fixed so that results compare; only `solver` keys can be set. Bench a scene to vary the rest",
            workload.name()
        );
        return Err(Error::input(cause).at(format!("setting `{key}`")));
    }
    let mut scene = Scene::parse("")?;
    flags.apply(&mut scene)?;
    let count = flags.count.unwrap_or(USUAL_COUNT);
    let gpu = arguments.gpu.open()?;
    check_fit(&gpu, &[(&Rig::reference(), count)])?;
    Ok((gpu, workload.builder(count as usize, scene.settings().solver)?))
}
