//! `--video`: renders frames at a fixed rate.

use std::path::Path;

use super::options::Outputs;
use super::output::Output;
use crate::error::Result;
use crate::export::{VideoFormat, VideoWriter};
use crate::render::Renderer;
use crate::run::camera::CameraController;
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::World;

pub(super) struct VideoOutput {
    file: VideoWriter,
    renderer: Renderer,
    cameras: CameraController,
    steps_per_frame: f64,
    /// The step that the run starts from.
    first: u32,
    /// The frames written so far.
    frames: u64,
    /// The frames that the whole run will have.
    total_frames: u64,
}

impl VideoOutput {
    pub(super) fn new(
        path: &Path,
        outputs: &Outputs,
        world: &World,
        cast: Option<&Cast<'_>>,
        last: u32,
    ) -> Result<Self> {
        let (size, fps) = VideoFormat::of(path)?.defaults();
        let (size, fps) = (outputs.video_size.unwrap_or(size), outputs.fps.unwrap_or(fps));
        let mut renderer = Renderer::new(world.gpu(), size[0], size[1])?;
        renderer.set_style(outputs.style);
        let (first, steps_per_frame) = (world.steps(), f64::from(world.settings().step_hz) / f64::from(fps));
        Ok(Self {
            cameras: CameraController::new(world, cast, size)?,
            file: VideoWriter::create(path, size, fps)?,
            renderer,
            steps_per_frame,
            first,
            frames: 0,
            total_frames: ((f64::from(last.saturating_sub(first)) / steps_per_frame).round() as u64).max(1),
        })
    }
}

impl Output for VideoOutput {
    fn is_due(&self, step: u32) -> bool {
        let due = (self.frames as f64 * self.steps_per_frame).round();
        self.frames < self.total_frames && f64::from(step - self.first) >= due
    }

    /// A video with more frames than steps shows some twice.
    fn record(&mut self, world: &mut World) -> Result<()> {
        let camera = self.cameras.camera(world)?;
        let picture = self.renderer.frame(world, &camera)?;
        while self.is_due(world.steps()) {
            self.file.add(&picture)?;
            self.frames += 1;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut World, report: &mut Report) -> Result<()> {
        self.file.finish().map(|warning| report.warnings.extend(warning))
    }
}
