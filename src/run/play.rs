//! Steps a world from start to end, measuring it and writing what was asked for.

use std::time::{Duration, Instant};

use super::log::Log;
use super::output::{Outputs, Watchers};
use super::report::Report;
use crate::gpu::Gpu;
use crate::io::Result;
use crate::scene::Cast;
use crate::sim::{Figures, World};

/// Is told the steps done and the steps in all, after each.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// Runs a scene for its `seconds`, and holds the result against its `[expect]`.
pub fn run(gpu: &Gpu, cast: &Cast<'_>, outputs: &Outputs, progress: Progress<'_>) -> Result<Report> {
    let scene = cast.scene;
    // A mistake in `[expect]` should not cost a whole run.
    Report::new(gpu, &scene.settings(), Figures::default(), 0.0).judge(scene)?;
    let mut world = cast.builder(gpu)?.build(gpu)?;
    let steps = world.settings().steps_in(scene.seconds());
    let watchers = outputs.open(&world, Some(cast), steps)?;
    let mut report =
        play(&mut world, Some(cast), steps, watchers, &mut |done| progress(done.into(), steps.into()))?;
    report.warnings.splice(0..0, cast.warnings());
    report.judge(scene)?;
    Ok(report)
}

/// Steps on until step `last`. The report's step time includes sampling, but neither the outputs nor the first step,
/// in which drivers compile.
pub(super) fn play(
    world: &mut World,
    cast: Option<&Cast<'_>>,
    last: u32,
    mut outputs: Watchers<'_>,
    progress: &mut dyn FnMut(u32),
) -> Result<Report> {
    let (first, mut stepping) = (world.steps() + 1, Duration::ZERO);
    record(world, &mut outputs)?;
    for step in first..=last {
        let started = Instant::now();
        world.measure_on_the_way_to(last)?;
        world.step()?;
        if step == first || step == last || outputs.iter().any(|output| output.is_due(step)) {
            world.finish()?;
        }
        if step > first || first == last {
            stepping += started.elapsed();
        }
        record(world, &mut outputs)?;
        progress(step);
    }
    let ms_per_step = 1e3 * stepping.as_secs_f64() / f64::from(world.steps().saturating_sub(first).max(1));
    let figures = world.figures()?;
    let mut report = Report::new(world.gpu(), world.settings(), figures, ms_per_step);
    report.log = Log::new(world, cast)?;
    report.warn_of_losses(world)?;
    outputs.into_iter().try_for_each(|output| output.finish(world, &mut report))?;
    Ok(report)
}

fn record(world: &mut World, outputs: &mut Watchers<'_>) -> Result<()> {
    let step = world.steps();
    outputs.iter_mut().filter(|output| output.is_due(step)).try_for_each(|output| output.record(world))
}
