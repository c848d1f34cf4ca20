//! Runs Rapier beside throng on the reference workloads, scores both with one judge, and compares their speed.

mod arguments;
mod engine;
mod rapier;
mod report;

use serde_json::{Value, json};
use throng::scene::Workload;
use throng::{Error, Gpu, GpuOptions, Quality, Result};

use self::arguments::Arguments;
use self::engine::{Run, measure, measure_ours};
use self::rapier::{Rapier, Tuning};

const COUNTS_ON_A_GPU: [usize; 3] = [256, 1024, 4096];
const COUNTS_IN_SOFTWARE: [usize; 3] = [16, 64, 256];
const OURS: [(&str, Quality); 3] =
    [("throng fast", Quality::Fast), ("throng default", Quality::Default), ("throng high", Quality::High)];
const THEIRS: [(&str, Tuning); 2] = [("Rapier default", Tuning::Default), ("Rapier high", Tuning::High)];

pub fn compare(words: impl Iterator<Item = String>) -> Result<()> {
    let arguments = Arguments::parse(words)?;
    // As `throng bench` runs.
    let mut options = GpuOptions::default();
    options.shader_checks = false;
    let gpu = Gpu::new(&options)?;
    let threads = rapier3d::rayon::current_num_threads();
    if !arguments.json {
        println!("throng on {} ({}, {})", gpu.info().name, gpu.info().backend, gpu.info().driver);
        println!("Rapier {} on {threads} threads", rapier3d::VERSION);
    }
    let mut warnings = Vec::new();
    if cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        warnings.push("Rapier is slowed without AVX2; build with RUSTFLAGS='-C target-cpu=x86-64-v3'");
    }
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

    let usual = if gpu.info().software { COUNTS_IN_SOFTWARE } else { COUNTS_ON_A_GPU };
    let (mut runs, mut comparisons) = (Vec::new(), Vec::new());
    for &workload in &arguments.workloads {
        for &count in arguments.counts.as_deref().unwrap_or(&usual) {
            comparisons.push(compare_at(&gpu, workload, count, &arguments, &mut runs)?);
        }
    }
    if arguments.json {
        let (adapter, rapier) = (&gpu.info().name, rapier3d::VERSION);
        let all = json!({
            "adapter": adapter, "rapier": rapier, "threads": threads, "comparisons": comparisons, "warnings": warnings
        });
        println!("{all}");
    }
    let Some(path) = &arguments.plot else { return Ok(()) };
    let device = if gpu.info().software { "a software adapter" } else { &gpu.info().name };
    let title = format!("{}, ms a step: {device}, {threads} threads", arguments.workloads[0].name());
    std::fs::write(path, report::plot(title, &runs))
        .map_err(|error| Error::input(format!("cannot be written: {error}")).in_file(path))
}

/// Adds its runs to `all`, and returns them with the verdicts.
fn compare_at(
    gpu: &Gpu,
    workload: Workload,
    count: usize,
    arguments: &Arguments,
    all: &mut Vec<Run>,
) -> Result<Value> {
    let (steps, prints) = (arguments.steps, !arguments.json);
    if prints {
        report::print_heading(workload, count, steps);
    }
    let print = |run: &Run| {
        if prints {
            report::print_run(run);
        }
    };
    let run_ours = |&(name, quality): &(&'static str, Quality)| {
        measure_ours(name, gpu, &workload.builder(count, quality.into())?, steps).inspect(print)
    };
    let ours: Vec<Run> = OURS.iter().map(run_ours).collect::<Result<_>>()?;
    let run_theirs = |&(name, tuning): &(&'static str, Tuning)| {
        measure(name, &mut Rapier::new(workload, count, steps, tuning)?, steps).inspect(print)
    };
    let theirs: Vec<Run> = THEIRS.iter().map(run_theirs).collect::<Result<_>>()?;
    let verdicts: Vec<String> = theirs.iter().map(|peer| report::verdict(&ours, peer)).collect();
    if prints {
        println!("{}", verdicts.join("\n"));
    }
    let first = all.len();
    all.extend(ours.into_iter().chain(theirs));
    Ok(json!({
        "workload": workload.name(), "ragdolls": count, "steps": steps, "runs": all[first..], "verdicts": verdicts
    }))
}
