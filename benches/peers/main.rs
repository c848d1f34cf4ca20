//! Runs Rapier beside throng on the reference workloads, scores both with one judge, and compares their speed.
//!
//! `cargo bench --features rapier --bench peers -- [WORKLOAD] [--count N,N,...] [--steps N] [--plot OUT.svg]`

mod arguments;
mod engine;
mod rapier;
mod report;

use std::process::ExitCode;

use throng::scene::Workload;
use throng::{Error, Gpu, GpuOptions, Quality, Result};

use self::arguments::Arguments;
use self::engine::{Run, measure};
use self::rapier::{Rapier, Tuning};

const COUNTS_ON_A_GPU: [usize; 3] = [256, 1024, 4096];
const COUNTS_IN_SOFTWARE: [usize; 3] = [16, 64, 256];
const OURS: [(&str, Quality); 3] =
    [("throng fast", Quality::Fast), ("throng default", Quality::Default), ("throng high", Quality::High)];
const THEIRS: [(&str, Tuning); 2] = [("Rapier default", Tuning::Default), ("Rapier high", Tuning::High)];

fn main() -> ExitCode {
    match Arguments::parse().and_then(|arguments| compare(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn compare(arguments: &Arguments) -> Result<()> {
    // As `throng bench` runs.
    let mut options = GpuOptions::default();
    options.shader_checks = false;
    let gpu = Gpu::new(&options)?;
    let threads = rapier3d::rayon::current_num_threads();
    println!("throng on {} ({}, {})", gpu.info().name, gpu.info().backend, gpu.info().driver);
    println!("Rapier {} on {threads} threads", rapier3d::VERSION);
    if cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        eprintln!("warning: Rapier is slowed without AVX2; build with RUSTFLAGS='-C target-cpu=x86-64-v3'");
    }

    let usual = if gpu.info().software { COUNTS_IN_SOFTWARE } else { COUNTS_ON_A_GPU };
    let mut runs: Vec<Run> = Vec::new();
    for &workload in &arguments.workloads {
        for &count in arguments.counts.as_deref().unwrap_or(&usual) {
            runs.extend(compare_at(&gpu, workload, count, arguments.steps)?);
        }
    }
    let Some(path) = &arguments.plot else { return Ok(()) };
    let device = if gpu.info().software { "a software adapter" } else { &gpu.info().name };
    let title = format!("{}, ms a step: {device}, {threads} threads", arguments.workloads[0].name());
    std::fs::write(path, report::plot(title, &runs))
        .map_err(|error| Error::input(format!("cannot be written: {error}")).in_file(path))
}

fn compare_at(gpu: &Gpu, workload: Workload, count: usize, steps: u32) -> Result<Vec<Run>> {
    report::print_heading(workload, count, steps);
    let run_ours = |&(name, quality): &(&'static str, Quality)| {
        let builder = workload.builder(count, quality.into())?;
        // Drivers may compile during the first step.
        let mut warm_up = builder.build(gpu)?;
        warm_up.step().and_then(|()| warm_up.finish())?;
        drop(warm_up);
        measure(name, &mut builder.build(gpu)?, steps).inspect(report::print_run)
    };
    let ours: Vec<Run> = OURS.iter().map(run_ours).collect::<Result<_>>()?;
    let run_theirs = |&(name, tuning): &(&'static str, Tuning)| {
        measure(name, &mut Rapier::new(workload, count, steps, tuning)?, steps).inspect(report::print_run)
    };
    let theirs: Vec<Run> = THEIRS.iter().map(run_theirs).collect::<Result<_>>()?;
    theirs.iter().for_each(|peer| println!("{}", report::verdict(&ours, peer)));
    Ok(ours.into_iter().chain(theirs).collect())
}
