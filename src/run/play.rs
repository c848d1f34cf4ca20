//! Steps a world from start to end, measuring it and writing what was asked for.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::log::Log;
use super::report::Report;
use crate::export::PoseFile;
use crate::gpu::Gpu;
use crate::io::{AtomicFile, Result, check_range};
use crate::render::{Camera, Renderer};
use crate::scene::Cast;
use crate::sim::{Figures, World};

/// The files that a run writes. Each is refused before simulating if it cannot be written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs {
    /// A NumPy file of every bone's pose: float32 `[frames, ragdolls, bodies, 7]`.
    pub poses: Option<PathBuf>,
    /// Steps between its frames.
    pub pose_every: u32,
    /// A PNG of the last frame.
    pub image: Option<PathBuf>,
    /// Its width and height in pixels.
    pub image_size: [u32; 2],
}

impl Default for Outputs {
    fn default() -> Self {
        Self { poses: None, pose_every: 6, image: None, image_size: [1600, 900] }
    }
}

/// Is told the steps done and the steps in all, after each.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// Runs a scene for its `seconds`, and holds the result against its `[expect]`.
pub fn run(gpu: &Gpu, cast: &Cast<'_>, outputs: &Outputs, progress: Progress<'_>) -> Result<Report> {
    let scene = cast.scene;
    // A mistake in `[expect]` should not cost a whole run.
    Report::new(gpu, &scene.settings(), Figures::default(), 0.0).judge(scene)?;
    let mut world = cast.builder(gpu)?.build(gpu)?;
    let steps = world.settings().steps_in(scene.seconds());
    let mut report =
        play(&mut world, Some(cast), steps, outputs, &mut |done| progress(done.into(), steps.into()))?;
    report.warnings.splice(0..0, cast.warnings());
    report.judge(scene)?;
    Ok(report)
}

/// The report's step time includes sampling, but neither the outputs nor the first step, in which drivers compile.
pub(super) fn play(
    world: &mut World,
    cast: Option<&Cast<'_>>,
    steps: u32,
    outputs: &Outputs,
    progress: &mut dyn FnMut(u32),
) -> Result<Report> {
    check_range("the steps between poses", outputs.pose_every, 1..=u32::MAX)?;
    let frames = steps / outputs.pose_every;
    let mut poses = outputs.poses.as_deref().map(|path| PoseFile::create(path, world, frames)).transpose()?;
    let [width, height] = outputs.image_size;
    let image = match &outputs.image {
        Some(path) => Some((AtomicFile::create(path)?, Renderer::new(world.gpu(), width, height)?)),
        None => None,
    };

    let mut stepping = Duration::ZERO;
    for step in 1..=steps {
        let started = Instant::now();
        world.measure_on_the_way_to(steps)?;
        world.step()?;
        let frame = poses.as_mut().filter(|_| step.is_multiple_of(outputs.pose_every));
        if step == 1 || step == steps || frame.is_some() {
            world.finish()?;
        }
        if step > 1 || steps == 1 {
            stepping += started.elapsed();
        }
        frame.map(|poses| poses.add_frame(world)).transpose()?;
        progress(step);
    }
    let ms_per_step = 1e3 * stepping.as_secs_f64() / f64::from(steps.max(2) - 1);
    let figures = world.figures()?;
    let mut report = Report::new(world.gpu(), world.settings(), figures, ms_per_step);
    report.log = Log::new(world, cast)?;
    report.warn_of_losses(world)?;
    if poses.is_some() && frames == 0 {
        let every = outputs.pose_every;
        report.warnings.push(format!(
            "the poses have no frames: the first is due at step {every}, and the run ended at {steps}"
        ));
    }

    poses.map(PoseFile::finish).transpose()?;
    if let Some((mut file, mut renderer)) = image {
        let camera = Camera::framing(world, width as f32 / height as f32)?;
        file.write(&renderer.picture(world, &camera)?.to_png())?;
        file.commit()?;
    }
    Ok(report)
}
