//! Times a world. Quality is measured on the same trajectory, in a run of its own that also warms up.

use std::time::Instant;

use serde::Serialize;

use super::interrupt::Interruption;
use super::outputs::Outputs;
use super::report::Report;
use super::simulate::{Progress, simulate};
use crate::error::{Error, Result, check_range};
use crate::gpu::Gpu;
use crate::sim::WorldBuilder;

/// A step is a hitch if it takes over `HITCH` times the median of the `AROUND` steps nearest to it.
const HITCH: f64 = 1.5;
const AROUND: usize = 30;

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
    /// The share of steps within 1.5 times the median of the 30 around them.
    pub steady: f64,
}

/// A step's memory traffic, against the adapter's bandwidth. `docs/internals/benchmarks.md` says how it is counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Traffic {
    /// The mean number of broad-phase pairs per body.
    pub pairs_per_body: f64,
    /// Bytes read and written in the mean step.
    pub bytes_per_step: f64,
    /// The same for each stage, in order.
    #[serde(serialize_with = "as_object")]
    pub stage_bytes: Vec<(&'static str, f64)>,
    /// The bandwidth that a step achieves, in GB/s.
    pub gb_s: f64,
    /// The bandwidth of a buffer copy on this adapter, counting reads and writes, in GB/s.
    pub copy_gb_s: f64,
    /// `gb_s` divided by `copy_gb_s`.
    pub share_of_copy: f64,
}

/// How the timed runs differed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Each run's mean step time.
    pub ms_per_step: Vec<f64>,
    /// The range of those times, divided by their mean.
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
    /// The times of single steps.
    pub step_ms: StepTimes,
    /// The mean GPU milliseconds of each stage of a step, in order; none where the adapter has no timestamps.
    #[serde(serialize_with = "as_object_or_null")]
    pub stage_ms: Option<Vec<(&'static str, f64)>>,
    /// The times of whole runs.
    pub repeats: Spread,
    /// None if the world uses stages that the workloads do not, or if there was no memory for timing a copy.
    pub traffic: Option<Traffic>,
}

fn as_object<S: serde::Serializer>(
    stages: &[(&str, f64)],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(stages.iter().copied())
}

fn as_object_or_null<S: serde::Serializer>(
    stages: &Option<Vec<(&'static str, f64)>>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    match stages {
        Some(stages) => as_object(stages, serializer),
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
    options.outputs.targets()?.protect(&builder.inputs)?;
    let interruption = Interruption::from_now();
    let total = u64::from(options.steps) * u64::from(options.repeat + 1);

    let mut world = builder.build(gpu)?;
    world.time_stages()?;
    let outputs = options.outputs.open(&world, None, options.steps)?;
    let mut report = simulate(&mut world, None, options.steps, outputs, interruption, &mut |done| {
        progress(done.into(), total)
    })?;
    let steps = u64::from(if report.interrupted { report.figures.steps } else { options.steps });
    let (stage_ms, moved) = (world.stage_times(), world.traffic());
    drop(world);

    let mut step_ms: Vec<f64> = Vec::new();
    let mut means: Vec<f64> = Vec::new();
    let (mut same_hash, mut steady) = (true, 0);
    for repeat in 1..=u64::from(options.repeat) {
        let mut world = builder.build(gpu)?;
        world.set_measuring(false);
        world.finish()?;
        world.time_steps();
        let started = Instant::now();
        for step in 1..=steps {
            world.step()?;
            progress(repeat * steps + step, total);
        }
        world.finish()?;
        means.push(1e3 * started.elapsed().as_secs_f64() / steps as f64);
        let times: Vec<f64> = world.step_times().collect();
        steady += steady_steps(&times);
        step_ms.extend(times);
        let figures = world.figures()?;
        same_hash &= figures.hash == report.figures.hash;
        report.figures.finite &= figures.finite;
        report.figures.dropped_contacts = report.figures.dropped_contacts.max(figures.dropped_contacts);
    }

    step_ms.sort_by(f64::total_cmp);
    let percentile = |share: f64| step_ms[(share * (step_ms.len() - 1) as f64).round() as usize];
    report.ms_per_step = means.iter().sum::<f64>() / means.len() as f64;
    let range =
        means.iter().copied().fold(0.0, f64::max) - means.iter().copied().fold(f64::INFINITY, f64::min);
    if !same_hash {
        report.warnings.push("the runs did not all end in the same state".into());
    }
    let bandwidth = if moved.is_some() { gpu.copy_bandwidth()? } else { None };
    let traffic = moved.zip(bandwidth).map(|(moved, bandwidth)| {
        let bytes_per_step: f64 = moved.stage_bytes.iter().map(|(_, bytes)| bytes).sum();
        let (gb_s, copy_gb_s) = (bytes_per_step / report.ms_per_step / 1e6, bandwidth / 1e9);
        Traffic {
            pairs_per_body: moved.pairs / report.figures.bodies.max(1) as f64,
            bytes_per_step,
            stage_bytes: moved.stage_bytes,
            gb_s,
            copy_gb_s,
            share_of_copy: gb_s / copy_gb_s,
        }
    });
    let steady = steady as f64 / step_ms.len() as f64;
    Ok(BenchReport {
        traffic,
        step_ms: StepTimes { p50: percentile(0.5), p99: percentile(0.99), max: percentile(1.0), steady },
        stage_ms,
        repeats: Spread { ms_per_step: means, spread: range / report.ms_per_step, same_hash },
        report,
    })
}

/// Counts the steps that are not hitches. Each is compared with a centred window, shifted at the ends of the run.
fn steady_steps(times: &[f64]) -> usize {
    let is_steady = |&step: &usize| {
        let first = step.saturating_sub(AROUND / 2).min(times.len().saturating_sub(AROUND + 1));
        let others = (first..times.len()).take(AROUND + 1).filter(|&other| other != step);
        let mut around: Vec<f64> = others.map(|other| times[other]).collect();
        around.sort_by(f64::total_cmp);
        let count = around.len();
        count == 0 || times[step] <= HITCH * around[(count - 1) / 2].midpoint(around[count / 2])
    };
    (0..times.len()).filter(is_steady).count()
}

#[cfg(test)]
mod tests {
    use super::steady_steps;

    #[test]
    fn a_hitch_is_a_step_far_above_its_neighbours_and_not_a_slow_rise() {
        let mut times: Vec<f64> = (0..200).map(|step| 1.01f64.powi(step)).collect();
        assert_eq!(steady_steps(&times), 200);
        for (step, factor) in [(0, 2.0), (60, 1.45), (100, 1.55), (199, 3.0)] {
            times[step] *= factor;
        }
        assert_eq!(steady_steps(&times), 197);
        assert_eq!((steady_steps(&[5.0]), steady_steps(&[5.0, 1.0, 1.0])), (1, 2));
    }
}
