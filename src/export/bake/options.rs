//! The options of a bake.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::error::{Error, Result, check_range};
use crate::io::extension_of;

/// What a baked file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BakeLayout {
    /// Every ragdoll where it is, in one animation
    #[default]
    Crowd,
    /// One skeleton for each character, with a clip for each death that starts at the origin
    Deaths,
    /// Every ragdoll in its last pose, with no animation
    Poses,
}

/// What animation textures hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BakeTexture {
    /// A matrix for each bone
    #[default]
    Bones,
    /// An offset and a normal for each vertex, in OpenVAT's layout
    Vertices,
}

/// A bake's format, chosen by its file's extension.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BakeFormat {
    Gltf,
    Usd,
    Textures,
}

/// A file in which characters play what was simulated. `docs/reference/baking.md` describes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bake {
    /// It ends in `.glb` or `.gltf` for glTF, in `.usdc`, `.usd`, `.usda` or `.usdz` for USD, or in `.exr` for
    /// animation textures.
    pub path: PathBuf,
    /// What it holds.
    pub layout: BakeLayout,
    /// Keys per second, before key reduction. The default is 30.
    pub fps: f32,
    /// How far key reduction may move a bone of a glTF file, in metres. With 0, every key is kept. The default is 0.001.
    pub tolerance: f32,
    /// The ragdolls to bake, by index in spawn order. If empty, all are baked.
    pub ragdolls: Vec<RangeInclusive<usize>>,
    /// The scene time at which the animation starts, in seconds. The default is the start of the run.
    pub from: Option<f64>,
    /// The scene time at which it ends. The default is the end of the run.
    pub to: Option<f64>,
    /// Whether the level is written too.
    pub level: bool,
    /// In USD, whether the members of a character are instances of it. Not every importer animates those.
    pub instanced: bool,
    /// What animation textures hold.
    pub texture: BakeTexture,
    /// The longest side that one may have, in texels. The default is 4,096.
    pub texture_size: u32,
}

impl Bake {
    /// The whole crowd over the whole run.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let (layout, ragdolls, from, to, level, instanced, texture) = Default::default();
        let (fps, tolerance, texture_size) = (30.0, 1e-3, 4096);
        Self {
            path: path.into(),
            layout,
            fps,
            tolerance,
            ragdolls,
            from,
            to,
            level,
            instanced,
            texture,
            texture_size,
        }
    }

    pub(crate) fn format(&self) -> Result<BakeFormat> {
        match extension_of(&self.path).as_str() {
            "glb" | "gltf" => Ok(BakeFormat::Gltf),
            "usdc" | "usd" | "usda" | "usdz" => Ok(BakeFormat::Usd),
            "exr" => Ok(BakeFormat::Textures),
            _ => Err(Error::input(
                "a bake's name must end in .glb or .gltf, in .usdc, .usda or .usdz, or in .exr for animation textures",
            )),
        }
    }

    /// Checks what does not depend on the scene.
    pub(crate) fn validate(&self) -> Result<()> {
        if self.format()? != BakeFormat::Usd && self.instanced {
            return Err(Error::input("only USD has an instanced layout"));
        }
        check_range("the size of the bake's textures", self.texture_size, 64..=16_384)?;
        if self.level && self.layout == BakeLayout::Deaths {
            return Err(Error::input("deaths are moved to the origin, so the level cannot go with them"));
        }
        if let Some((from, to)) = self.from.zip(self.to).filter(|(from, to)| from > to) {
            return Err(Error::input(format!("the bake is to start at {from} s, after its end at {to} s")));
        }
        check_range("the bake's frame rate", self.fps, 0.01..=1000.0)?;
        check_range("the bake's tolerance", self.tolerance, 0.0..=f32::MAX)?;
        self.from
            .into_iter()
            .chain(self.to)
            .try_for_each(|time| check_range("the bake's time", time, 0.0..=f64::MAX))
    }

    /// The steps of a run that it covers.
    pub(super) fn span(&self, run: RangeInclusive<u32>, step_hz: f64) -> Result<RangeInclusive<u32>> {
        self.validate()?;
        let step = |time: Option<f64>, usual: u32| time.map_or(usual, |time| (time * step_hz).round() as u32);
        let (first, last) = run.into_inner();
        let span = step(self.from, first).max(first)..=step(self.to, last).min(last);
        if span.is_empty() {
            let [start, end] = [first, last].map(|step| f64::from(step) / step_hz);
            return Err(Error::input(format!(
                "the bake's time is outside the run, from {start:.2} to {end:.2} s"
            )));
        }
        Ok(span)
    }

    /// The selected ragdolls of a world that has `count`.
    pub(super) fn chosen(&self, count: usize) -> Result<impl Iterator<Item = usize>> {
        if let Some(range) = self.ragdolls.iter().find(|range| *range.end() >= count || range.is_empty()) {
            let (first, last) = (range.start(), range.end());
            let which =
                if first == last { format!("ragdoll {first}") } else { format!("ragdolls {first}-{last}") };
            return Err(Error::input(format!("cannot take {which}: the scene has {count}, numbered from 0")));
        }
        let mut is_chosen = vec![self.ragdolls.is_empty(); count];
        self.ragdolls.iter().for_each(|range| is_chosen[range.clone()].fill(true));
        Ok((0..count).filter(move |&index| is_chosen[index]))
    }
}
