//! The files that a run writes.

use std::path::PathBuf;
use std::time::Duration;

use super::director::Director;
use super::film::Film;
use super::report::Report;
use super::snapshot::SnapshotFile;
use crate::error::{Result, check_range};
use crate::export::{Bake, Baker, PoseFile, PoseNames, files_of_film, write_outcomes};
use crate::io::{AtomicFile, Targets, is_same_file};
use crate::render::{Renderer, Style};
use crate::scene::Cast;
use crate::sim::World;

/// The files that a run writes. Each is refused before simulating if it cannot be written, if the scene was
/// read from it, or if another output has it too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs {
    /// A NumPy file of every bone's pose: float32 `[frames, ragdolls, bodies, 7]`. The bones' names go into a JSON
    /// file beside it.
    pub poses: Option<PathBuf>,
    /// Steps between its frames.
    pub pose_every: u32,
    /// A PNG of the last frame.
    pub image: Option<PathBuf>,
    /// Its width and height in pixels.
    pub image_size: [u32; 2],
    /// A film: `.gif`, `.mp4` (which needs ffmpeg), or `NAME.png` for `NAME-00000.png` and so on.
    pub video: Option<PathBuf>,
    /// Its size in pixels: 640x360 for a GIF and 1280x720 otherwise, unless given.
    pub video_size: Option<[u32; 2]>,
    /// Its frames for each simulated second: 20 for a GIF and 30 otherwise, unless given.
    pub fps: Option<f32>,
    /// A CSV file with a row for each ragdoll.
    pub outcomes: Option<PathBuf>,
    /// An HTML page about the run, which is run a second time for its pictures. A benchmark writes none.
    pub report: Option<PathBuf>,
    /// The command that the page gives for repeating the run.
    pub command: Option<String>,
    /// A glTF file of the animation.
    pub bake: Option<Bake>,
    /// A `.snap` file that the run can be resumed from.
    pub snapshot: Option<PathBuf>,
    /// Its time in seconds. By default, and if the run is interrupted before then, it is of the end.
    pub snapshot_at: Option<f32>,
    /// How pictures and films are drawn.
    pub style: Style,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            poses: None,
            pose_every: 6,
            image: None,
            image_size: [1600, 900],
            video: None,
            video_size: None,
            fps: None,
            outcomes: None,
            report: None,
            command: None,
            bake: None,
            snapshot: None,
            snapshot_at: None,
            style: Style::default(),
        }
    }
}

/// Something that watches a run. It is made before the first step, which is when it must refuse what it cannot do.
/// If it is dropped unfinished, it leaves any file that was there as it was.
pub(super) trait Output {
    /// Whether it is to see the world after this many steps. The first that it is asked about is the start.
    fn is_due(&self, _step: u32) -> bool {
        false
    }

    /// Is told the wall time of each step but the first.
    fn spent(&mut self, _stepping: Duration) {}

    /// The world's steps are finished.
    fn record(&mut self, _world: &mut World) -> Result<()> {
        Ok(())
    }

    /// The report has its figures, but no verdicts yet.
    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()>;
}

pub(super) type Watchers<'a> = Vec<Box<dyn Output + 'a>>;

impl Outputs {
    /// Every file that it writes.
    pub(crate) fn targets(&self) -> Result<Targets> {
        let named = [&self.poses, &self.image, &self.outcomes, &self.report, &self.snapshot];
        let mut paths: Vec<PathBuf> = named.into_iter().flatten().cloned().collect();
        paths.extend(self.poses.as_deref().map(PoseNames::path_beside));
        paths.extend(self.bake.as_ref().map(|bake| bake.path.clone()));
        let film = self.video.as_ref().map(|path| files_of_film(path, &paths));
        Targets::new(paths.into_iter().chain(film.into_iter().flatten()))
    }

    /// Fails if it would replace a file that the scene was read from. Only a snapshot may, the one that was resumed.
    pub(crate) fn spare(&self, cast: &Cast<'_>) -> Result<()> {
        let mut targets = self.targets()?;
        let snapshots = self.snapshot.as_deref().zip(cast.scene.resumed_file());
        if let Some((new, _)) = snapshots.filter(|(new, old)| is_same_file(new, old)) {
            targets.allow_in_place(new);
        }
        targets.protect(&cast.inputs)
    }

    /// For a run that is to end after step `last`.
    pub(super) fn open<'a>(
        &self,
        world: &World,
        cast: Option<&'a Cast<'a>>,
        last: u32,
    ) -> Result<Watchers<'a>> {
        check_range("the steps between poses", self.pose_every, 1..=u32::MAX)?;
        let mut opened: Watchers = Vec::new();
        if let Some(path) = &self.poses {
            let (first, every) = (world.steps(), self.pose_every);
            let file = PoseFile::create(path, world)?;
            let names = PoseNames::stage(path, world, every, cast.map(|cast| cast.scene.source()))?;
            opened.push(Box::new(Poses { file, names, first, every }));
        }
        if let Some(bake) = &self.bake {
            opened.push(Box::new(Baker::new(bake, world, last)?));
        }
        if let Some(path) = &self.image {
            let ([width, height], file) = (self.image_size, AtomicFile::create(path)?);
            let mut renderer = Renderer::new(world.gpu(), width, height)?;
            renderer.set_style(self.style);
            opened.push(Box::new(Still {
                file,
                renderer,
                director: Director::new(world, cast, self.image_size)?,
            }));
        }
        if let Some(path) = &self.video {
            opened.push(Box::new(Film::new(path, self, world, cast, last)?));
        }
        if let Some(path) = &self.outcomes {
            opened.push(Box::new(Outcomes(AtomicFile::create(path)?)));
        }
        if let Some(path) = &self.snapshot {
            opened.push(Box::new(SnapshotFile::new(path, self.snapshot_at, world, cast, last)?));
        }
        Ok(opened)
    }
}

struct Poses {
    file: PoseFile,
    names: AtomicFile,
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
        self.file.finish()?;
        self.names.commit()
    }
}

impl Output for Baker {
    fn is_due(&self, step: u32) -> bool {
        Baker::is_due(self, step)
    }

    fn record(&mut self, world: &mut World) -> Result<()> {
        Baker::record(self, world)
    }

    fn finish(self: Box<Self>, world: &mut World, report: &mut Report) -> Result<()> {
        Baker::finish(*self, world).map(|warnings| report.warnings.extend(warnings))
    }
}

struct Still {
    file: AtomicFile,
    renderer: Renderer,
    director: Director,
}

impl Output for Still {
    fn finish(mut self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        let camera = self.director.still(world)?;
        self.file.write(&self.renderer.picture(world, &camera)?.to_png())?;
        self.file.commit()
    }
}

struct Outcomes(AtomicFile);

impl Output for Outcomes {
    fn finish(self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        write_outcomes(self.0, world)
    }
}
