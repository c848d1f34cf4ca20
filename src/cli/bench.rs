//! `throng bench`: times a workload or a scene.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::compare::{open_page, write_page};
use super::console::Console;
use super::flags::{GpuFlags, OutputFlags, SceneFlags, check_extension, parse_count};
use super::status::Status;
use super::summary;
use super::sweep::{self, Named, SweepFlags};
use crate::error::{Error, Result, find_by_name};
use crate::gpu::Gpu;
use crate::rig::Rig;
use crate::run::{BenchOptions, BenchReport, Outputs, bench};
use crate::scene::{Scene, Variant, Workload, protect_scene_inputs};
use crate::sim::{Solver, WorldBuilder, check_fit};

const DEFAULT_COUNT: u64 = 1024;

const EXAMPLES: &str = "Examples:
  throng bench crowd --count 4096
  throng bench heap --quality high --repeat 3
  throng bench heap --count 256 --export heap.json    for another engine; see also `throng judge`";

/// The flags that conflict with `--export`, which runs nothing.
const RUN_FLAGS: [&str; 14] = [
    "repeat",
    "sweep",
    "quality",
    "set",
    "unit_scale",
    "figure",
    "image",
    "video",
    "outcomes",
    "report",
    "poses",
    "adapter",
    "shader_checks",
    "gpu_timeout",
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// field, crowd, heap or battle (1,024 ragdolls unless --count says otherwise); or a scene or character, as for `run`
    workload: PathBuf,
    /// Steps in each run
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = parse_count::<u32>)]
    steps: u32,
    /// Timed runs, after the one that warms up and measures quality
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_count::<u32>)]
    repeat: u32,
    /// Run nothing, and write the workload's humanoid, start states and settings for another engine
    #[arg(long, value_name = "OUT.json", conflicts_with_all = RUN_FLAGS)]
    export: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    sweep: SweepFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

/// What one run times.
enum Subject {
    Scene(Box<Scene>),
    Workload(Workload, u64, Solver),
}

impl Subject {
    fn scene(&self) -> Option<&Scene> {
        if let Self::Scene(scene) = self { Some(scene) } else { None }
    }
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let mut outputs = arguments.output.outputs(console)?;
    if let Some(path) = &arguments.export {
        return export(arguments, path, console);
    }
    let targets = outputs.targets()?;
    let page_path = outputs.report.take();
    let variants = arguments.sweep.variants(&outputs)?;
    let page = open_page(page_path.as_ref())?;
    let subjects =
        variants.iter().map(|variant| subject_of(arguments, variant)).collect::<Result<Vec<_>>>()?;
    protect_scene_inputs(&targets, subjects.iter().filter_map(Subject::scene).map(Ok))?;

    let (name, mut gpu) = (arguments.workload.to_string_lossy(), None);
    let options = BenchOptions { steps: arguments.steps, repeat: arguments.repeat, outputs };
    let mut runs: Vec<Named<BenchReport>> = Vec::new();
    for (variant, subject) in variants.iter().zip(&subjects) {
        let (builder, warnings) = builder_of(subject, arguments, &mut gpu, console)?;
        let gpu = opened(&mut gpu, arguments, console)?;
        let mut result = console.with_progress(|progress| bench(gpu, &builder, &options, progress))?;
        subject.scene().map(|scene| result.report.judge_faults(scene)).transpose()?;
        console.warn(&result.report.warnings);
        result.report.warnings.splice(0..0, warnings);
        runs.push(Named { workload: &name, variant: variant.label(), result });
        // A mistaken column should not cost every run.
        arguments.sweep.results(&name, &runs[..1])?;
    }
    let (all, entries) = arguments.sweep.results(&name, &runs)?;
    write_page(page, &entries, console)?;
    let (outputs, reports) = (
        Outputs { report: page_path, ..options.outputs },
        runs.iter().map(|run| (&run.variant, &run.result.report)),
    );
    match arguments.sweep.is_on() {
        false => console.result(&runs[0], || summary::of_bench(&name, &runs[0].result, &outputs)),
        true => console.result(&all, || sweep::text(&entries, reports, &outputs)),
    }
    Ok(if runs.iter().all(|run| run.result.report.passed()) {
        Status::Done
    } else {
        Status::ExpectationFailed
    })
}

fn export(arguments: &Arguments, path: &Path, console: Console) -> Result<Status> {
    check_extension(path, "--export", "json")?;
    let workload = workload_named(&arguments.workload.to_string_lossy())
        .and_then(|workload| {
            workload.ok_or_else(|| {
                Error::input("`battle` is of throng's own animation, which no other engine has")
            })
        })
        .map_err(|error| error.at("--export"))?;
    let count = arguments.scene.count.unwrap_or(DEFAULT_COUNT);
    workload.export(count.try_into().unwrap_or(usize::MAX), arguments.steps, path)?;
    let written = json!({ "workload": workload.name(), "ragdolls": count, "file": path.to_string_lossy() });
    console.result(&written, || format!("wrote {}", path.display()));
    Ok(Status::Done)
}

/// None for `battle`, which is a scene.
fn workload_named(name: &str) -> Result<Option<Workload>> {
    let names = Workload::ALL.iter().map(|each| each.name()).chain([Scene::BATTLE]);
    Ok(Workload::ALL.get(find_by_name("workload", name, names)?).copied())
}

fn opened<'a>(gpu: &'a mut Option<Gpu>, arguments: &Arguments, console: Console) -> Result<&'a Gpu> {
    let open = gpu.take().map_or_else(|| arguments.gpu.open(console), Ok)?;
    Ok(gpu.insert(open))
}

/// Also returns the scene's warnings. Characters are loaded before the GPU is opened, so that bad files fail at once.
fn builder_of(
    subject: &Subject,
    arguments: &Arguments,
    gpu: &mut Option<Gpu>,
    console: Console,
) -> Result<(WorldBuilder, Vec<String>)> {
    match subject {
        Subject::Scene(scene) => {
            let cast = scene.cast()?;
            console.warn(&cast.warnings());
            Ok((cast.builder(opened(gpu, arguments, console)?)?, cast.warnings()))
        }
        &Subject::Workload(workload, count, solver) => {
            check_fit(opened(gpu, arguments, console)?, &[(&Rig::reference(), count)])?;
            Ok((workload.builder(count as usize, solver)?, Vec::new()))
        }
    }
}

fn subject_of(arguments: &Arguments, variant: &Variant) -> Result<Subject> {
    let (name, flags) = (arguments.workload.to_string_lossy(), &arguments.scene);
    sweep::check_not_set(variant, |key| flags.sets(key))?;
    let apply = |scene: Scene| sweep::varied(scene, variant, flags);
    if crate::io::is_built_in(&name) || arguments.workload.extension().is_some() {
        return Ok(Subject::Scene(Box::new(apply(Scene::open(&arguments.workload)?)?)));
    }
    let workload = workload_named(&name)?;
    let keys =
        flags.set.iter().map(|(key, _)| key.as_str()).chain(variant.keys().map(|(key, _)| key.as_str()));
    if let Some(key) = keys
        .chain(flags.character.keys().map(|key| -> &str { key }))
        .find(|key| key.split('.').next() != Some("solver"))
    {
        let cause = format!(
            "`{name}` is fixed so that results compare; only `solver` keys can be set. Bench a scene to vary the rest"
        );
        return Err(Error::input(cause).at(format!("setting `{key}`")));
    }
    let count = variant.count()?.or(flags.count).unwrap_or(DEFAULT_COUNT);
    Ok(match workload {
        Some(workload) => Subject::Workload(workload, count, apply(Scene::parse("")?)?.settings().solver),
        None => Subject::Scene(Box::new(apply(Scene::battle(count)?)?)),
    })
}
