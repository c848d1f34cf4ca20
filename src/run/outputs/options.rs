//! The choice of files that a run writes.

use std::path::PathBuf;

use crate::error::Result;
use crate::export::{Bake, metadata_path, video_files};
use crate::io::{Targets, is_same_file};
use crate::render::Style;
use crate::scene::Cast;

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
    /// The animation, as glTF, USD or textures.
    pub bake: Option<Bake>,
    /// A `.snap` file that the run can be resumed from.
    pub snapshot: Option<PathBuf>,
    /// The snapshot's time in seconds. By default, or if the run is interrupted earlier, it is taken at the end.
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

impl Outputs {
    /// Every file that it writes.
    pub(crate) fn targets(&self) -> Result<Targets> {
        Targets::new(self.files())
    }

    /// For a run that has other work to do before it opens them.
    #[cfg(feature = "cli")]
    pub(in crate::run) fn check_writable(&self) -> Result<()> {
        self.files()
            .iter()
            .chain(&self.video)
            .try_for_each(|path| crate::io::AtomicFile::create(path).map(drop))
    }

    fn files(&self) -> Vec<PathBuf> {
        let named = [&self.poses, &self.image, &self.outcomes, &self.report, &self.snapshot];
        let mut paths: Vec<PathBuf> = named.into_iter().flatten().cloned().collect();
        paths.extend(self.poses.as_deref().map(metadata_path));
        paths.extend(self.bake.as_ref().map(|bake| bake.files(&paths)).unwrap_or_default());
        let frames = self.video.as_ref().map(|path| video_files(path, &paths));
        paths.into_iter().chain(frames.into_iter().flatten()).collect()
    }

    /// Fails if an output would overwrite an input of the scene. A snapshot may replace the one that was resumed.
    pub(crate) fn spare(&self, cast: &Cast<'_>) -> Result<()> {
        let mut targets = self.targets()?;
        let snapshots = self.snapshot.as_deref().zip(cast.scene.resumed_file());
        if let Some((new, _)) = snapshots.filter(|(new, old)| is_same_file(new, old)) {
            targets.allow_in_place(new);
        }
        targets.protect(&cast.inputs)
    }
}
