//! Loading what the viewer shows, and noticing when its files change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::recording::Recording;
use crate::app::live::Live;
use crate::app::widgets::short_name;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::extension_of;
use crate::render::Camera;
use crate::run::director::Director;
use crate::scene::Scene;
use crate::sim::{Quality, World};

/// Seconds between looks at the files.
const LOOK_EVERY: f64 = 0.4;

type Overrides = Arc<dyn Fn(&mut Scene) -> Result<()> + Send + Sync>;

/// What to open.
#[derive(Clone)]
pub(crate) struct Request {
    /// Without one, the built-in scene.
    pub(super) input: Option<PathBuf>,
    /// The command line's, which are set again at each reload.
    pub(super) overrides: Option<Overrides>,
    /// The panel's, which have the last word.
    pub(super) count: Option<u64>,
    pub(super) quality: Option<Quality>,
}

pub(super) enum Subject {
    Live(Live),
    Recording(Recording),
}

pub(super) struct Loaded {
    pub(super) subject: Subject,
    pub(super) camera: Camera,
    /// Works the cameras of a scene.
    pub(super) director: Option<Director>,
    /// Of the ragdolls in its crowds.
    pub(super) count: u64,
    /// Whether it can be poked, and its count and quality changed.
    pub(super) is_scene: bool,
    pub(super) last_step: Option<u32>,
    pub(super) warnings: Vec<String>,
    pub(super) watch: Watch,
}

impl Request {
    pub(crate) fn new(input: Option<PathBuf>) -> Self {
        Self { input, overrides: None, count: None, quality: None }
    }

    #[must_use]
    pub(crate) fn with(self, overrides: impl Fn(&mut Scene) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { overrides: Some(Arc::new(overrides)), ..self }
    }

    pub(super) fn name(&self) -> String {
        self.input.as_deref().map_or("The built-in scene".to_owned(), short_name)
    }

    /// `size` is that of the picture.
    pub(super) fn load(&self, gpu: &Gpu, size: [u32; 2]) -> Result<Loaded> {
        match &self.input {
            Some(path) if extension_of(path) == "npy" => {
                if self.overrides.is_some() {
                    return Err(Error::input("is a recording, so no flag can change its scene").in_file(path));
                }
                let (watch, mut warnings) = (Watch::of(vec![path.clone()]), Vec::new());
                let recording = Recording::open(gpu, path, &mut warnings)?;
                Ok(Loaded { warnings, ..Loaded::new(Subject::Recording(recording), watch, size)? })
            }
            _ => self.load_scene(gpu, size),
        }
    }

    fn load_scene(&self, gpu: &Gpu, size: [u32; 2]) -> Result<Loaded> {
        let mut scene = self.input.as_ref().map_or_else(Scene::demo, Scene::open)?;
        self.overrides.as_ref().map(|overrides| overrides(&mut scene)).transpose()?;
        self.quality.map(|quality| scene.set_quality(quality)).transpose()?;
        self.count.map(|count| scene.set_count(count)).transpose()?;
        let (watch, cast) = (Watch::of(scene.files()), scene.cast()?);
        // A snapshot fits only the world that it was taken of, with no spheres and the same kernels.
        let is_resumed = self.input.as_deref().is_some_and(|path| extension_of(path) == "snap");
        let live = match is_resumed {
            true => Live::of(cast.builder(gpu)?.build(gpu)?)?,
            false => Live::build(gpu, cast.builder(gpu)?, cast.rig(0).filter(|_| scene.count() > 0), 1.0)?,
        };
        Ok(Loaded {
            count: scene.count(),
            director: Some(Director::new(&live.world, Some(&cast), size)?),
            is_scene: !is_resumed,
            last_step: Some(scene.settings().steps_in(scene.seconds())),
            warnings: cast.warnings(),
            ..Loaded::new(Subject::Live(live), watch, size)?
        })
    }
}

impl Loaded {
    fn new(mut subject: Subject, watch: Watch, size: [u32; 2]) -> Result<Self> {
        let (camera, count) = (
            Camera::framing(subject.world(), size[0] as f32 / size[1] as f32)?,
            subject.world().ragdoll_count() as u64,
        );
        Ok(Self {
            subject,
            camera,
            director: None,
            count,
            is_scene: false,
            last_step: None,
            warnings: Vec::new(),
            watch,
        })
    }
}

impl Subject {
    pub(super) fn world(&mut self) -> &mut World {
        match self {
            Self::Live(live) => &mut live.world,
            Self::Recording(recording) => &mut recording.world,
        }
    }

    /// The step or the frame that is shown.
    pub(super) fn moment(&self) -> u32 {
        match self {
            Self::Live(live) => live.world.steps(),
            Self::Recording(recording) => recording.frame(),
        }
    }

    pub(super) fn position(&self) -> String {
        format!("{} {}", if matches!(self, Self::Live(_)) { "step" } else { "frame" }, self.moment())
    }
}

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub(super) struct Watch {
    files: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    is_settling: bool,
    looked_at: f64,
}

impl Watch {
    fn of(files: Vec<PathBuf>) -> Self {
        Self { stamps: stamps_of(&files), files, ..Self::default() }
    }

    /// True once for each change, when the files have stopped changing.
    pub(super) fn has_changed(&mut self, context: &egui::Context) -> bool {
        if self.files.is_empty() {
            return false;
        }
        context.request_repaint_after(Duration::from_secs_f64(LOOK_EVERY));
        let now = context.time();
        if now - self.looked_at < 0.9 * LOOK_EVERY {
            return false;
        }
        self.looked_at = now;
        let before = std::mem::replace(&mut self.stamps, stamps_of(&self.files));
        std::mem::replace(&mut self.is_settling, before != self.stamps) && !self.is_settling
    }
}

fn stamps_of(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| file.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok();
    files.iter().map(stamp).collect()
}
