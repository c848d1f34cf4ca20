//! The files that a run writes.

use std::path::PathBuf;

use super::report::Report;
use crate::export::PoseFile;
use crate::io::{AtomicFile, Result, check_range};
use crate::render::{Camera, Renderer, Style};
use crate::scene::Cast;
use crate::sim::World;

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
    /// How pictures and films are drawn.
    pub style: Style,
}

impl Default for Outputs {
    fn default() -> Self {
        Self { poses: None, pose_every: 6, image: None, image_size: [1600, 900], style: Style::default() }
    }
}

/// Something that watches a run. It is made before the first step, which is when it must refuse what it cannot do.
/// If it is dropped unfinished, it leaves any file that was there as it was.
pub(super) trait Output {
    /// Whether it is to see the world after this many steps. The first that it is asked about is the start.
    fn is_due(&self, _step: u32) -> bool {
        false
    }

    /// The world's steps are finished.
    fn record(&mut self, _world: &mut World) -> Result<()> {
        Ok(())
    }

    /// The report has its figures, but no verdicts yet.
    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()>;
}

pub(super) type Watchers<'a> = Vec<Box<dyn Output + 'a>>;

impl Outputs {
    /// For a run that is to end after step `last`.
    pub(super) fn open<'a>(
        &self,
        world: &World,
        _cast: Option<&Cast<'_>>,
        last: u32,
    ) -> Result<Watchers<'a>> {
        check_range("the steps between poses", self.pose_every, 1..=u32::MAX)?;
        let mut opened: Watchers = Vec::new();
        if let Some(path) = &self.poses {
            let (first, every) = (world.steps(), self.pose_every);
            let file = PoseFile::create(path, world, last / every - first / every)?;
            opened.push(Box::new(Poses { file, first, every }));
        }
        if let Some(path) = &self.image {
            let ([width, height], file) = (self.image_size, AtomicFile::create(path)?);
            let mut renderer = Renderer::new(world.gpu(), width, height)?;
            renderer.set_style(self.style);
            opened.push(Box::new(Still { file, renderer, aspect: width as f32 / height as f32 }));
        }
        Ok(opened)
    }
}

struct Poses {
    file: PoseFile,
    /// The step that the run starts from.
    first: u32,
    every: u32,
}

impl Output for Poses {
    fn is_due(&self, step: u32) -> bool {
        step > self.first && step.is_multiple_of(self.every)
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        self.file.add_frame(world)
    }

    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()> {
        let (due, last) = ((self.first + 1).next_multiple_of(self.every), world.steps());
        if last < due {
            report.warnings.push(format!(
                "the poses have no frames: the first is due at step {due}, and the run ended at {last}"
            ));
        }
        self.file.finish()
    }
}

struct Still {
    file: AtomicFile,
    renderer: Renderer,
    aspect: f32,
}

impl Output for Still {
    fn finish(mut self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        let camera = Camera::framing(world, self.aspect)?;
        self.file.write(&self.renderer.picture(world, &camera)?.to_png())?;
        self.file.commit()
    }
}
