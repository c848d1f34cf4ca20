//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};

use super::console::Console;
use crate::character::LoadOptions;
use crate::error::{Error, Result};
use crate::export::VideoFormat;
use crate::gpu::{Gpu, GpuOptions};
use crate::io::extension_of;
use crate::render::{Colouring, Show, Style};
use crate::run::Outputs;
use crate::scene::Scene;
use crate::sim::Quality;

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Scene")]
pub(super) struct SceneFlags {
    /// Ragdolls in all
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    pub(super) count: Option<u64>,
    /// A preset of the solver's method, substeps and iterations
    #[arg(long)]
    pub(super) quality: Option<Quality>,
    /// Override any scene key, as in solver.substeps=12; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_setting)]
    pub(super) set: Vec<(String, String)>,
    #[command(flatten)]
    pub(super) character: CharacterFlags,
}

/// How a character's file is read.
#[derive(Args, Clone, Default, PartialEq)]
pub(super) struct CharacterFlags {
    /// Metres in one unit of the character's file, where the guess is wrong
    #[arg(long, value_name = "M")]
    unit_scale: Option<f64>,
    /// The one to take from a file that has several, by the name of its mesh or armature
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
}

impl CharacterFlags {
    pub(super) fn options(&self) -> LoadOptions {
        LoadOptions::default().or(self.unit_scale.map(|scale| scale as f32), self.figure.clone())
    }

    /// The keys of a crowd that they set.
    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        [self.unit_scale.map(|_| "unit_scale"), self.figure.as_ref().map(|_| "figure")].into_iter().flatten()
    }

    pub(super) fn apply(&self, scene: &mut Scene) -> Result<()> {
        self.unit_scale.map(|scale| scene.set_value("crowd.unit_scale", scale)).transpose()?;
        self.figure.as_deref().map_or(Ok(()), |figure| scene.set_value("crowd.figure", figure))
    }
}

pub(super) fn parse_count<T: FromStr + Default + PartialOrd>(
    text: &str,
) -> std::result::Result<T, &'static str> {
    match text.parse::<T>() {
        Ok(count) if count > T::default() => Ok(count),
        Err(_) if text.parse::<u128>().is_ok() => Err("it is too large"),
        _ => Err("it must be a whole number, 1 or more"),
    }
}

/// Checked so that a slip such as `--image knight.glb` destroys nothing.
pub(super) fn check_extension(path: &Path, flag: &str, extension: &str) -> Result<()> {
    if extension_of(path) == extension {
        return Ok(());
    }
    Err(Error::input(format!("{flag} writes a .{extension} file, so its name must end in that"))
        .in_file(path))
}

pub(super) fn parse_setting(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.trim().is_empty())
        .ok_or("it must be KEY=VALUE, as in solver.substeps=12")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

impl SceneFlags {
    /// The flags as command-line words.
    pub(super) fn words(&self) -> Vec<String> {
        let quality = self.quality.and_then(|quality| quality.to_possible_value());
        let flags = [
            self.count.map(|count| format!("--count={count}")),
            quality.map(|quality| format!("--quality={}", quality.get_name())),
            self.character.unit_scale.map(|scale| format!("--unit-scale={scale}")),
            self.character.figure.as_ref().map(|figure| format!("--figure={figure}")),
        ];
        flags
            .into_iter()
            .flatten()
            .chain(self.set.iter().map(|(key, value)| format!("--set={key}={value}")))
            .collect()
    }

    /// Whether a flag sets this key, which then cannot be swept.
    pub(super) fn sets(&self, key: &str) -> bool {
        let named = [("count", self.count.is_some()), ("quality", self.quality.is_some())];
        named.contains(&(key, true)) || self.set.iter().any(|setting| setting.0 == key)
    }

    /// The preset comes first, so that `--set` can change one key of it.
    pub(super) fn apply(&self, scene: &mut Scene) -> Result<()> {
        self.quality.map(|quality| scene.set_quality(quality)).transpose()?;
        self.character.apply(scene)?;
        self.set.iter().try_for_each(|(key, value)| scene.set(key, value))?;
        self.count.map_or(Ok(()), |count| scene.set_count(count))
    }
}

#[derive(Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct GpuFlags {
    /// An index from `throng adapters`, or part of a name
    #[arg(long, value_name = "TEXT")]
    adapter: Option<String>,
    /// Keep wgpu's bounds and loop checks in the shaders, which is slower
    #[arg(long)]
    shader_checks: bool,
    /// Seconds after which work on the GPU is taken to have hung
    #[arg(long, value_name = "S", default_value = "600", value_parser = parse_timeout)]
    gpu_timeout: Duration,
}

fn parse_timeout(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds, above 0 and up to a million")
}

impl GpuFlags {
    /// The flags as command-line words.
    pub(super) fn words(&self) -> Vec<String> {
        let adapter = self.adapter.iter().map(|adapter| format!("--adapter={adapter}"));
        adapter.chain(self.shader_checks.then(|| "--shader-checks".into())).collect()
    }

    pub(super) fn open(&self, console: Console) -> Result<Gpu> {
        if console.call.is_some() {
            crate::host::shared_gpu(&self.options())
        } else {
            Gpu::new(&self.options())
        }
    }

    pub(super) fn options(&self) -> GpuOptions {
        GpuOptions {
            adapter: self.adapter.clone(),
            shader_checks: self.shader_checks,
            timeout: self.gpu_timeout,
            ..GpuOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output", group(ArgGroup::new("framed").args(["image", "video"]).multiple(true)))]
pub(super) struct OutputFlags {
    /// Write a picture of the last frame
    #[arg(long, value_name = "OUT.png")]
    image: Option<PathBuf>,
    /// Write a film: .gif, .mp4 (needs ffmpeg), or NAME.png for NAME-00000.png and so on
    #[arg(long, value_name = "OUT.gif")]
    video: Option<PathBuf>,
    /// The size in pixels [default: 1600x900 for --image; for --video, 640x360 as a GIF and else 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size, requires = "framed")]
    size: Option<[u32; 2]>,
    /// The film's frames for each simulated second [default: 20 as a GIF, and else 30]
    #[arg(long, value_name = "N", requires = "video")]
    fps: Option<f32>,
    /// Write a row for each ragdoll: its clip, death, rest, place, worst errors and flags
    #[arg(long, value_name = "OUT.csv")]
    outcomes: Option<PathBuf>,
    /// Write one page with the verdict, figures, plots and pictures; for bench, with error against time
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write every bone's position and rotation as float32 [frames, ragdolls, bodies, 7]
    #[arg(long, value_name = "OUT.npy")]
    poses: Option<PathBuf>,
    /// Steps between the frames of --poses
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = parse_count::<u32>, requires = "poses")]
    pose_every: u32,
    #[command(flatten)]
    style: StyleFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Overlay {
    Skeletons,
    Limits,
    Contacts,
}

#[derive(Args)]
#[command(next_help_heading = "Drawing")]
pub(super) struct StyleFlags {
    /// What ragdolls are drawn as [default: skins]
    #[arg(long, value_name = "WHAT")]
    show: Option<Show>,
    /// What their colours say [default: ragdoll]
    #[arg(long, visible_alias = "color", value_name = "BY")]
    colour: Option<Colouring>,
    /// Draw these over the picture, as in limits,contacts
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    overlay: Vec<Overlay>,
    /// Draw ragdolls that are farther from the camera as their colliders, which is faster
    #[arg(long, value_name = "M", value_parser = parse_distance)]
    skin_distance: Option<f32>,
}

fn parse_distance(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse().ok().filter(|&metres| metres >= 0.0).ok_or("it must be a number of metres, 0 or more")
}

impl StyleFlags {
    pub(super) fn style(&self) -> Style {
        Style {
            show: self.show.unwrap_or_default(),
            colouring: self.colour.unwrap_or_default(),
            skeletons: self.overlay.contains(&Overlay::Skeletons),
            limits: self.overlay.contains(&Overlay::Limits),
            contacts: self.overlay.contains(&Overlay::Contacts),
            skin_distance: self.skin_distance,
            focus: None,
        }
    }
}

fn parse_size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("it must be WIDTHxHEIGHT, as in 1920x1080")
}

impl OutputFlags {
    pub(super) fn outputs(&self, console: Console) -> Result<Outputs> {
        for (path, flag, extension) in [
            (&self.image, "--image", "png"),
            (&self.poses, "--poses", "npy"),
            (&self.outcomes, "--outcomes", "csv"),
            (&self.report, "--report", "html"),
        ] {
            path.as_ref().map(|path| check_extension(path, flag, extension)).transpose()?;
        }
        self.video.as_deref().map(VideoFormat::of).transpose()?;
        if self.style.style() != Style::default()
            && [&self.image, &self.video, &self.report].iter().all(|path| path.is_none())
        {
            return Err(Error::input(
                "the flags for drawing would be ignored: add --image, --video or --report",
            ));
        }
        Ok(Outputs {
            poses: self.poses.clone(),
            pose_every: self.pose_every,
            image: self.image.clone(),
            image_size: self.size.unwrap_or(Outputs::default().image_size),
            video: self.video.clone(),
            video_size: self.size,
            fps: self.fps,
            outcomes: self.outcomes.clone(),
            report: self.report.clone(),
            command: Some(console.command()),
            bake: None,
            snapshot: None,
            snapshot_at: None,
            style: self.style.style(),
        })
    }
}
