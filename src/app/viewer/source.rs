//! Loading what the viewer shows, and noticing when its files change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::recording::Recording;
use crate::app::live::{Live, Timeline};
use crate::app::widgets::short_name;
use crate::character::LoadOptions;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::{Inputs, extension_of};
use crate::render::Camera;
use crate::run::camera::CameraController;
use crate::scene::Scene;
use crate::sim::{Quality, World};

/// Seconds between checks for changed files.
const POLL_INTERVAL: f64 = 0.4;

type Overrides = Arc<dyn Fn(&mut Scene) -> Result<()> + Send + Sync>;

/// What to open.
#[derive(Clone)]
pub(crate) struct Request {
    /// Without one, the built-in scene.
    pub(super) input: Option<PathBuf>,
    /// The command line's overrides, applied again at each reload.
    pub(super) overrides: Option<Overrides>,
    /// The side panel's overrides, which take precedence.
    pub(super) count: Option<u64>,
    pub(super) quality: Option<Quality>,
}

pub(super) enum Content {
    Live(Box<Live>),
    Recording(Box<Recording>),
}

/// What is kept of a scene, for saving and for opening its rigs.
#[derive(Default)]
pub(super) struct Origin {
    /// What a snapshot holds of it, before a poke and after.
    pub(super) snapshot_sources: [serde_json::Value; 2],
    /// The files that must not be saved over.
    pub(super) inputs: Inputs,
    pub(super) crowd_names: Vec<Option<String>>,
    /// Each crowd's rig file or character.
    pub(super) rigs: Vec<(PathBuf, LoadOptions)>,
}

pub(super) struct Loaded {
    pub(super) content: Content,
    pub(super) camera: Camera,
    /// None for a recording.
    pub(super) cameras: Option<CameraController>,
    /// The number of ragdolls in its crowds.
    pub(super) count: u64,
    /// Whether its count and quality can be changed.
    pub(super) is_scene: bool,
    pub(super) origin: Origin,
    pub(super) last_step: Option<u32>,
    pub(super) warnings: Vec<String>,
    pub(super) watch: FileWatcher,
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
                let (watch, mut warnings) = (FileWatcher::of(vec![path.clone()]), Vec::new());
                let recording = Recording::open(gpu, path, &mut warnings)?;
                Ok(Loaded { warnings, ..Loaded::new(Content::Recording(recording.into()), watch, size)? })
            }
            _ => self.load_scene(gpu, size),
        }
    }

    fn load_scene(&self, gpu: &Gpu, size: [u32; 2]) -> Result<Loaded> {
        let mut scene = self.input.as_ref().map_or_else(Scene::demo, Scene::open)?;
        self.overrides.as_ref().map(|overrides| overrides(&mut scene)).transpose()?;
        self.quality.map(|quality| scene.set_quality(quality)).transpose()?;
        self.count.map(|count| scene.set_count(count)).transpose()?;
        let (watch, cast) = (FileWatcher::of(scene.files()), scene.cast()?);
        let plain = cast.builder(gpu)?;
        let mut for_pokes = (!cast.is_poked()).then(|| plain.clone());
        for builder in for_pokes.iter_mut() {
            builder.resumes = None;
            builder.allow_pokes(cast.bulk())?;
        }
        let (timeline, world) = Timeline::new(gpu, plain, for_pokes)?;
        let live = Live::of(world, Some(timeline), cast.bulk())?;
        Ok(Loaded {
            count: scene.count(),
            cameras: Some(CameraController::new(&live.world, Some(&cast), size)?),
            is_scene: scene.resumed_file().is_none(),
            origin: Origin {
                snapshot_sources: [false, true].map(|poked| cast.snapshot_source(poked)),
                inputs: cast.inputs.clone(),
                crowd_names: scene.crowd_names(),
                rigs: (0..).map_while(|crowd| scene.rig_or_character(crowd)).collect(),
            },
            last_step: Some(scene.settings().steps_in(scene.seconds())),
            warnings: [cast.warnings(), live.world.resume_warnings.clone()].concat(),
            ..Loaded::new(Content::Live(live.into()), watch, size)?
        })
    }
}

impl Loaded {
    fn new(mut content: Content, watch: FileWatcher, size: [u32; 2]) -> Result<Self> {
        let (camera, count) = (
            Camera::framing(content.world(), size[0] as f32 / size[1] as f32)?,
            content.world().ragdoll_count() as u64,
        );
        Ok(Self {
            content,
            camera,
            cameras: None,
            count,
            is_scene: false,
            origin: Origin::default(),
            last_step: None,
            warnings: Vec::new(),
            watch,
        })
    }
}

impl Content {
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
pub(super) struct FileWatcher {
    files: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    is_settling: bool,
    polled_at: f64,
}

impl FileWatcher {
    fn of(files: Vec<PathBuf>) -> Self {
        Self { stamps: stamps_of(&files), files, ..Self::default() }
    }

    /// True once for each change, when the files have stopped changing.
    pub(super) fn has_changed(&mut self, context: &egui::Context) -> bool {
        if self.files.is_empty() {
            return false;
        }
        context.request_repaint_after(Duration::from_secs_f64(POLL_INTERVAL));
        let now = context.time();
        if now - self.polled_at < 0.9 * POLL_INTERVAL {
            return false;
        }
        self.polled_at = now;
        let before = std::mem::replace(&mut self.stamps, stamps_of(&self.files));
        std::mem::replace(&mut self.is_settling, before != self.stamps) && !self.is_settling
    }
}

fn stamps_of(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |file: &PathBuf| file.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok();
    files.iter().map(stamp).collect()
}
