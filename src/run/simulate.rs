//! Steps a world from start to end, measuring it and writing what was asked for.

use std::time::{Duration, Instant};

use super::interrupt::Interruption;
use super::log::Log;
use super::outputs::{HtmlReport, OpenOutputs, Outputs};
use super::presence::presence;
use super::regions::count_outside;
use super::report::Report;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::Cast;
use crate::sim::World;

/// A callback that receives the steps done and the total, after each step.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// Runs a scene for its `seconds`, and checks the result against its `[expect]`.
pub fn run(gpu: &Gpu, cast: &Cast<'_>, outputs: &Outputs, progress: Progress<'_>) -> Result<Report> {
    let interruption = Interruption::from_now();
    outputs.spare(cast)?;
    let (mut world, steps) = build_world(gpu, cast)?;
    let html_report =
        outputs.report.as_ref().map(|path| HtmlReport::new(path, outputs, &mut world, cast, steps));
    let mut html_report = html_report.transpose()?;
    let mut opened = outputs.open(&world, Some(cast), steps)?;
    html_report.iter_mut().for_each(|html_report| opened.push(Box::new(html_report)));
    let report = simulate_scene(&mut world, cast, steps, opened, interruption, progress)?;
    drop(world);
    html_report.map(|html_report| html_report.write(gpu, cast, &report)).transpose()?;
    Ok(report)
}

/// Builds a scene's world, and returns it with the number of the last step.
pub(super) fn build_world(gpu: &Gpu, cast: &Cast<'_>) -> Result<(World, u32)> {
    let scene = cast.scene;
    // A mistake in `[expect]` should not cost a whole run.
    Report::blank(gpu, scene).judge(scene)?;
    let last = scene.settings().steps_in(scene.seconds());
    if last < scene.first_step() {
        let taken = scene.first_step() as f32 / scene.settings().step_hz;
        return Err(Error::input(format!(
            "the snapshot was taken at {taken} s, and `seconds` is the time to end at"
        )));
    }
    Ok((cast.builder(gpu)?.build(gpu)?, last))
}

/// The report of a world that a host has stepped.
#[cfg(feature = "cli")]
pub(crate) fn report_so_far(world: &mut World, cast: &Cast<'_>) -> Result<Report> {
    simulate_scene(world, cast, world.steps(), Vec::new(), Interruption::from_now(), &mut |_, _| {})
}

pub(super) fn simulate_scene(
    world: &mut World,
    cast: &Cast<'_>,
    last: u32,
    outputs: OpenOutputs<'_>,
    interruption: Interruption,
    progress: Progress<'_>,
) -> Result<Report> {
    let progress = &mut |done: u32| progress(done.into(), last.into());
    let mut report = simulate(world, Some(cast), last, outputs, interruption, progress)?;
    report.attendance = presence(cast.scene, &report.figures, world)?;
    report.only = cast.scene.only().to_vec();
    report.outside = count_outside(cast.scene, world)?;
    report.warnings.splice(0..0, cast.warnings());
    report.judge(cast.scene)?;
    Ok(report)
}

/// Steps until step `last`. The reported step time includes measuring, but not the outputs or the first step,
/// in which drivers compile.
pub(super) fn simulate(
    world: &mut World,
    cast: Option<&Cast<'_>>,
    last: u32,
    mut outputs: OpenOutputs<'_>,
    interruption: Interruption,
    progress: &mut dyn FnMut(u32),
) -> Result<Report> {
    let (first, mut stepping) = (world.steps() + 1, Duration::ZERO);
    record(world, &mut outputs)?;
    let (planned, mut last) = (last, last);
    while world.steps() < last {
        if interruption.is_requested() {
            last = last.min(world.soonest_end());
        }
        let step = world.steps() + 1;
        let started = Instant::now();
        world.measure_on_the_way_to(last)?;
        world.step()?;
        if step == first || step == last || outputs.iter().any(|output| output.is_due(step)) {
            world.finish()?;
        }
        if step > first || first == last {
            let time = started.elapsed();
            stepping += time;
            outputs.iter_mut().for_each(|output| output.add_step_time(time));
        }
        record(world, &mut outputs)?;
        progress(step);
    }
    let ms_per_step = 1e3 * stepping.as_secs_f64() / f64::from(world.steps().saturating_sub(first).max(1));
    let figures = world.figures()?;
    let mut report = Report::new(world.gpu(), world.settings(), figures, ms_per_step);
    report.sampled_every = world.sampled_every();
    report.log = Log::new(world, cast)?;
    report.warnings.append(&mut world.resume_warnings);
    report.warn_of_losses(world)?;
    report.interrupted = last < planned;
    report.warnings.extend(report.interrupted.then(|| format!("interrupted after step {last} of {planned}")));
    outputs.into_iter().try_for_each(|output| output.finish(world, &mut report))?;
    Ok(report)
}

fn record(world: &mut World, outputs: &mut OpenOutputs<'_>) -> Result<()> {
    let step = world.steps();
    outputs.iter_mut().filter(|output| output.is_due(step)).try_for_each(|output| output.record(world))
}
