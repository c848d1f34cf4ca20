//! `throng test`: runs scenes against their expectations.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;

use super::console::Console;
use super::flags::{GpuFlags, SceneFlags, check_extension, parse_count};
use super::shell::shell_word;
use super::status::Status;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::{AtomicFile, Inputs, Targets};
use crate::run::suite::{
    Baseline, Case, CaseFilter, CaseResult, CaseStatus, Overrides, Results, Runner, Shard, Tolerances,
    artifact_paths, find_cases,
};
use crate::scene::{Scene, protect_scene_inputs};

const EXAMPLES: &str = "Examples:
  throng test scenes --max-count 64                  a suite, cut down for a machine with no GPU
  throng test scenes --shard 2/4 --results 2.json    a quarter of it
  throng test --merge ?.json --junit all.xml         the quarters as one report
  throng test scenes --baseline last-night.json      has anything got worse?";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Scenes, or folders of them; with --merge, results
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail a case that takes longer, in place of its own timeout [default: 600]
    #[arg(long, value_name = "S", value_parser = parse_amount)]
    timeout: Option<f64>,
    /// Refuse a software adapter
    #[arg(long)]
    require_gpu: bool,
    /// Join the results of all the shards of a suite, and run nothing
    #[arg(long, conflicts_with_all = ["timeout", "require_gpu", "CaseFlags", "OverrideFlags", "SceneFlags", "GpuFlags", "failures"])]
    merge: bool,
    #[command(flatten)]
    selection: CaseFlags,
    #[command(flatten)]
    reporting: ResultFlags,
    #[command(flatten)]
    overrides: OverrideFlags,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    gpu: GpuFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cases")]
struct CaseFlags {
    /// List the cases, and run none
    #[arg(long, conflicts_with = "ResultFlags")]
    list: bool,
    /// Only the cases with this in their name; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Make --filter match whole names
    #[arg(long, requires = "filter")]
    exact: bool,
    /// Leave out the cases with this in their name; may be repeated
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,
    /// Only the cases with this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
    /// Leave out the cases with this tag; may be repeated
    #[arg(long, value_name = "TAG")]
    skip_tag: Vec<String>,
    /// Only part K of N, numbered from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
struct ResultFlags {
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write what --json prints, for --merge, --baseline or `throng compare`
    #[arg(long, value_name = "OUT.json")]
    results: Option<PathBuf>,
    /// Where a failure leaves its picture and snapshot
    #[arg(long, value_name = "FOLDER", default_value = "throng-failures")]
    failures: PathBuf,
    /// Fail a case that is worse than in these earlier results
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The share by which an error may exceed the baseline's
    #[arg(long, value_name = "SHARE", default_value_t = Tolerances::DEFAULT.quality, value_parser = parse_amount, requires = "baseline")]
    tolerance: f64,
    /// The same for the time of a step; inf turns that check off
    #[arg(long, value_name = "SHARE", default_value_t = Tolerances::DEFAULT.time, value_parser = parse_amount, requires = "baseline")]
    time_tolerance: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
struct OverrideFlags {
    /// Simulated time, in place of each scene's
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// The seed of everything random
    #[arg(long, value_name = "N")]
    seed: Option<i64>,
    /// Cut any scene with more ragdolls down to this many
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_count: Option<u64>,
}

fn parse_amount(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|&amount| amount >= 0.0).ok_or("it must be a number, 0 or more")
}

pub(super) fn execute(arguments: &Arguments, console: Console) -> Result<Status> {
    let ResultFlags { junit, results, baseline, tolerance, time_tolerance, .. } = &arguments.reporting;
    results.as_ref().map(|path| check_extension(path, "--results", "json")).transpose()?;
    let is_input = |path: &&PathBuf| crate::io::extension_of(path) == "toml";
    junit.iter().filter(is_input).try_for_each(|path| check_extension(path, "--junit", "xml"))?;
    let written: Vec<PathBuf> = [junit, results].into_iter().flatten().cloned().collect();
    let [junit, stored] = [junit, results].map(|path| path.as_deref().map(AtomicFile::create).transpose());
    let (junit, stored) = (junit?, stored?);
    let tolerances = Tolerances { quality: *tolerance, time: *time_tolerance };
    let (baseline, inputs) =
        Inputs::record(|| baseline.as_ref().map(|path| Baseline::read(path, tolerances)).transpose())?;

    let results = if arguments.merge {
        let (merged, shards) = Inputs::record(|| Results::merge(&arguments.paths))?;
        Targets::new(written)?.protect(&inputs.with(&shards))?;
        arguments.check_baseline(baseline.as_ref(), merged.cases.iter().map(|case| &case.name))?;
        let judged = merged.revised(|case| baseline.iter().for_each(|baseline| drop(baseline.judge(case))));
        judged.cases.iter().for_each(|case| print_case(case, console));
        judged
    } else {
        let all = arguments.cases()?;
        let (found, selection) = (all.len(), &arguments.selection);
        if !selection.list {
            let artifacts =
                all.iter().flat_map(|case| artifact_paths(&arguments.reporting.failures, &case.name));
            protect_inputs(written, artifacts.collect(), &inputs, &all)?;
        }
        let mut cases = selection.filter().keep(all)?;
        arguments.check_baseline(baseline.as_ref(), cases.iter().map(|case| &case.name))?;
        let mut results = Results::new(&cases, selection.shard);
        cases.retain(|case| selection.shard.is_none_or(|shard| shard.has(&case.name)));
        if selection.list {
            return Ok(list(&cases, console));
        }
        results.filtered_out = found - cases.len();
        run(arguments, &cases, baseline.as_ref(), &mut results, console)?;
        results
    };
    for (file, text) in [(junit, results.to_junit()), (stored, format!("{:#}\n", json!(results)))] {
        file.map(|mut file| file.write(text.as_bytes()).and_then(|()| file.commit())).transpose()?;
    }
    console.result(&results, || summary(&results));
    Ok(match results.status() {
        CaseStatus::Passed => Status::Done,
        CaseStatus::Failed => Status::ExpectationFailed,
        CaseStatus::BadInput => Status::BadInput,
        CaseStatus::GpuFailed => Status::GpuFailed,
    })
}

/// Refuses to overwrite any case's inputs, even those of cases that the filters or the shard leave out.
fn protect_inputs(
    written: Vec<PathBuf>,
    artifacts: BTreeSet<PathBuf>,
    inputs: &Inputs,
    all: &[Case],
) -> Result<()> {
    let targets = Targets::new(written.into_iter().chain(artifacts))?;
    targets.protect(inputs)?;
    protect_scene_inputs(
        &targets,
        all.iter().map(|case| case.scene.as_ref().map_err(|_| case.file.as_path())),
    )
}

fn run(
    arguments: &Arguments,
    cases: &[Case],
    baseline: Option<&Baseline>,
    results: &mut Results,
    console: Console,
) -> Result<()> {
    let open_gpu = || arguments.open_gpu(console);
    let gpu = open_gpu()?;
    console.line(&format!("running {} on {}", counted(cases.len()), gpu.info().name));
    let (timeout, failures) =
        (arguments.timeout.map(|seconds| seconds as f32), &arguments.reporting.failures);
    let mut runner = Runner { gpu: Some(gpu), open_gpu: &open_gpu, timeout, baseline, failures };
    for case in cases {
        let mut result =
            console.with_progress(|progress| runner.run(case, arguments.command_for(case), progress));
        result.resume = result.snapshot.as_deref().map(|snapshot| arguments.command_to_resume(snapshot));
        print_case(&result, console);
        results.add(result);
    }
    Ok(())
}

impl CaseFlags {
    fn filter(&self) -> CaseFilter<'_> {
        let Self { filter, exact, skip, tag, skip_tag, .. } = self;
        CaseFilter { names: filter, is_exact: *exact, skipped_names: skip, tags: tag, skipped_tags: skip_tag }
    }
}

impl Arguments {
    fn cases(&self) -> Result<Vec<Case>> {
        let OverrideFlags { seconds, seed, max_count } = self.overrides;
        let apply = |scene: &mut Scene| {
            seconds.map(|seconds| scene.set_value("seconds", seconds)).transpose()?;
            seed.map(|seed| scene.set_value("seed", seed)).transpose()?;
            self.scene.apply(scene)
        };
        let own = [("seconds", seconds.is_some()), ("seed", seed.is_some())];
        let sets = |key: &str| own.contains(&(key, true)) || self.scene.sets(key);
        find_cases(&self.paths, &Overrides { apply: &apply, sets: &sets, max_count })
    }

    /// Refuses a baseline that has none of these cases, since everything would pass against it.
    fn check_baseline<'a>(
        &self,
        baseline: Option<&Baseline>,
        mut names: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        match baseline.zip(self.reporting.baseline.as_ref()) {
            Some((baseline, path)) if names.all(|name| baseline.result_of(name).is_none()) => {
                Err(Error::input("has none of these cases, or no figures for any; their names are paths from the current folder")
                    .in_file(path))
            }
            _ => Ok(()),
        }
    }

    fn open_gpu(&self, console: Console) -> Result<Gpu> {
        let gpu = self.gpu.open(console)?;
        if self.require_gpu && gpu.info().software {
            let name = &gpu.info().name;
            return Err(Error::gpu(format!(
                "{name} is a software adapter, which --require-gpu refuses; see `throng adapters`"
            )));
        }
        Ok(gpu)
    }

    /// The snapshot holds the case's scene with its overrides, so only the GPU flags are needed.
    fn command_to_resume(&self, snapshot: &str) -> String {
        let words = ["throng", "run", snapshot].map(String::from).into_iter().chain(self.gpu.words());
        words.map(|word| shell_word(&word)).collect::<Vec<String>>().join(" ")
    }

    /// The command that repeats a case, with every flag that affects its result.
    fn command_for(&self, case: &Case) -> String {
        let (OverrideFlags { seconds, seed, max_count }, reporting) = (&self.overrides, &self.reporting);
        let unusual = |share: f64, usual: f64| (share != usual).then(|| share.to_string());
        let flags = [
            ("--filter", case.name.ends_with(']').then(|| case.name.clone())),
            ("--seconds", seconds.map(|seconds| seconds.to_string())),
            ("--seed", seed.map(|seed| seed.to_string())),
            ("--max-count", max_count.map(|count| count.to_string())),
            ("--timeout", self.timeout.map(|seconds| seconds.to_string())),
            ("--baseline", reporting.baseline.as_ref().map(|path| path.display().to_string())),
            ("--tolerance", unusual(reporting.tolerance, Tolerances::DEFAULT.quality)),
            ("--time-tolerance", unusual(reporting.time_tolerance, Tolerances::DEFAULT.time)),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        let start = ["throng".into(), "test".into(), case.file.display().to_string()];
        let words = start.into_iter().chain(flags).chain(self.scene.words()).chain(self.gpu.words());
        words.map(|word| shell_word(&word)).collect::<Vec<String>>().join(" ")
    }
}

fn counted(cases: usize) -> String {
    format!("{cases} case{}", if cases == 1 { "" } else { "s" })
}

fn list(cases: &[Case], console: Console) -> Status {
    let errors: Vec<Option<String>> =
        cases.iter().map(|case| case.scene.as_ref().err().map(Error::to_string)).collect();
    let entry = |(case, error): (&Case, &Option<String>)| {
        let count = case.scene.as_ref().ok().map(Scene::count);
        json!({ "name": case.name, "file": case.file.to_string_lossy(), "tags": case.tags, "count": count, "error": error })
    };
    let line = |(case, error): (&Case, &Option<String>)| match error {
        Some(error) => format!("{}: error: {error}\n", case.name),
        None if case.tags.is_empty() => format!("{}\n", case.name),
        None => format!("{}  ({})\n", case.name, case.tags.join(", ")),
    };
    let listed = || cases.iter().zip(&errors);
    let object = json!({ "cases": listed().map(entry).collect::<Vec<_>>() });
    console
        .result(&object, || format!("{}\n{}", listed().map(line).collect::<String>(), counted(cases.len())));
    if errors.iter().any(Option::is_some) { Status::BadInput } else { Status::Done }
}

fn print_case(case: &CaseResult, console: Console) {
    console.warn(
        &case.warnings.iter().map(|warning| format!("{}: {warning}", case.name)).collect::<Vec<String>>(),
    );
    let word = match case.status {
        CaseStatus::Passed => "ok",
        CaseStatus::Failed => "FAILED",
        CaseStatus::BadInput | CaseStatus::GpuFailed => "ERROR",
    };
    console.line(&format!("test {} ... {word} ({:.1} s)", case.name, case.seconds));
}

fn summary(results: &Results) -> String {
    let failed = || results.cases.iter().filter(|case| case.status != CaseStatus::Passed);
    let details: String =
        failed().map(|case| format!("---- {} ----\n{}\n\n", case.name, case.failure_details())).collect();
    let names: String = failed().map(|case| format!("    {}\n", case.name)).collect();
    let (failures, word) = match results.failed {
        0 => (String::new(), "ok"),
        _ => (format!("\nfailures:\n\n{details}failures:\n{names}"), "FAILED"),
    };
    let Results { passed, failed, filtered_out, seconds, .. } = results;
    format!(
        "{failures}\ntest result: {word}. {passed} passed; {failed} failed; {filtered_out} filtered out; finished in {seconds:.1}s"
    )
}
