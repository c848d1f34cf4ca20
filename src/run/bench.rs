//! Times a world. Quality is measured on the same trajectory, in a run of its own that also warms up.

use std::time::Instant;

use serde::Serialize;

use super::output::Outputs;
use super::play::{Progress, play};
use super::report::Report;
use crate::gpu::Gpu;
use crate::io::{Error, Result, check_range};
use crate::sim::WorldBuilder;

/// How to time a world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BenchOptions {
    /// Steps in each run.
    pub steps: u32,
    /// Timed runs.
    pub repeat: u32,
    /// Written by the run that measures quality.
    pub outputs: Outputs,
}

impl Default for BenchOptions {
    fn default() -> Self {
        Self { steps: 600, repeat: 1, outputs: Outputs::default() }
    }
}

/// The wall times of single steps over all timed runs, in milliseconds.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct StepTimes {
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

/// How the timed runs differed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Each run's mean step time.
    pub ms_per_step: Vec<f64>,
    /// The slowest less the fastest, over the mean.
    pub spread: f64,
    /// Whether all ended in the same state as the run that was measured for quality.
    pub same_hash: bool,
}

/// A [`Report`] whose `ms_per_step` is the mean of the timed runs, with the detail of their times.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BenchReport {
    /// The figures.
    #[serde(flatten)]
    pub report: Report,
    /// Single steps.
    pub step_ms: StepTimes,
    /// The mean GPU milliseconds of each stage of a step, in order; none where the adapter has no timestamps.
    #[serde(serialize_with = "as_object")]
    pub stage_ms: Option<Vec<(&'static str, f64)>>,
    /// Whole runs.
    pub repeats: Spread,
}

fn as_object<S: serde::Serializer>(
    stages: &Option<Vec<(&'static str, f64)>>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    match stages {
        Some(stages) => serializer.collect_map(stages.iter().copied()),
        None => serializer.serialize_none(),
    }
}

/// Builds the world afresh for each run. Set-up and outputs are not timed, and the device is drained at the end.
pub fn bench(
    gpu: &Gpu,
    builder: &WorldBuilder,
    options: &BenchOptions,
    progress: Progress<'_>,
) -> Result<BenchReport> {
    check_range("the number of steps", options.steps, 1..=u32::MAX)?;
    check_range("the number of repeats", options.repeat, 1..=1000)?;
    if options.outputs.report.is_some() {
        return Err(Error::input("a benchmark writes no report of its own"));
    }
    let steps = u64::from(options.steps);
    let total = steps * u64::from(options.repeat + 1);

    let mut world = builder.build(gpu)?;
    world.time_stages()?;
    let outputs = options.outputs.open(&world, None, options.steps)?;
    let mut report =
        play(&mut world, None, options.steps, outputs, &mut |done| progress(done.into(), total))?;
    let stage_ms = world.stage_times();
    drop(world);

    let mut step_ms: Vec<f64> = Vec::new();
    let mut means: Vec<f64> = Vec::new();
    let mut same_hash = true;
    for repeat in 1..=u64::from(options.repeat) {
        let mut world = builder.build(gpu)?;
        world.finish()?;
        world.time_steps();
        let started = Instant::now();
        for step in 1..=steps {
            world.step()?;
            progress(repeat * steps + step, total);
        }
        world.finish()?;
        means.push(1e3 * started.elapsed().as_secs_f64() / steps as f64);
        step_ms.extend(world.step_times());
        same_hash &= world.figures()?.hash == report.figures.hash;
    }

    step_ms.sort_by(f64::total_cmp);
    let percentile = |share: f64| step_ms[(share * (step_ms.len() - 1) as f64).round() as usize];
    report.ms_per_step = means.iter().sum::<f64>() / means.len() as f64;
    let range =
        means.iter().copied().fold(0.0, f64::max) - means.iter().copied().fold(f64::INFINITY, f64::min);
    if !same_hash {
        report.warnings.push("the runs did not all end in the same state".into());
    }
    Ok(BenchReport {
        step_ms: StepTimes { p50: percentile(0.5), p99: percentile(0.99), max: percentile(1.0) },
        stage_ms,
        repeats: Spread { ms_per_step: means, spread: range / report.ms_per_step, same_hash },
        report,
    })
}
