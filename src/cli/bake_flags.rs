//! The flags of `--bake`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::export::BakeFormat;
use crate::run::{Bake, BakeLayout, BakeTexture};

type Span = [Option<f64>; 2];

#[derive(clap::Args)]
#[command(next_help_heading = "Baking")]
pub(super) struct BakeFlags {
    /// Write what was simulated as glTF (.glb, .gltf), USD (.usdc, .usda, .usdz) or animation textures (.exr)
    #[arg(long, value_name = "OUT.glb")]
    bake: Option<PathBuf>,
    /// What it holds [default: crowd]
    #[arg(long, value_name = "WHAT", requires = "bake")]
    bake_as: Option<BakeLayout>,
    /// Its keys for each second [default: 30]
    #[arg(long, value_name = "N", requires = "bake")]
    bake_fps: Option<f32>,
    /// For glTF: how far leaving keys out may move a bone, in metres; 0 keeps them all [default: 0.001]
    #[arg(long, value_name = "M", requires = "bake")]
    bake_tolerance: Option<f32>,
    /// Only these, in spawn order from 0, as in 3,10-19
    #[arg(long, value_name = "LIST", requires = "bake", value_delimiter = ',', value_parser = parse_range)]
    bake_ragdolls: Vec<RangeInclusive<usize>>,
    /// Only these seconds, as in 1.5-4, 2- or -3
    #[arg(long, value_name = "FROM-TO", requires = "bake", allow_hyphen_values = true, value_parser = parse_span)]
    bake_time: Option<Span>,
    /// Write the level too
    #[arg(long, requires = "bake")]
    bake_level: bool,
    /// For USD: make the members instances of their character, which suits large crowds
    #[arg(long, requires = "bake")]
    bake_instanced: bool,
    /// For textures: what they hold [default: bones]
    #[arg(long, value_name = "WHAT", requires = "bake")]
    bake_texture: Option<BakeTexture>,
    /// For textures: the longest side that one may have [default: 4096]
    #[arg(long, value_name = "N", requires = "bake")]
    bake_texture_size: Option<u32>,
}

pub(super) fn parse_range(text: &str) -> std::result::Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first.trim().parse().ok().zip(last.trim().parse().ok());
    ends.map(|(first, last)| first..=last).ok_or("it must be numbers and ranges, as in 3,10-19")
}

fn parse_span(text: &str) -> std::result::Result<Span, &'static str> {
    let end =
        |text: &str| if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) };
    let ends = text.split_once('-').and_then(|(from, to)| Some([end(from)?, end(to)?]));
    ends.ok_or("it must be FROM-TO in seconds, as in 1.5-4; either may be left out")
}

impl BakeFlags {
    pub(super) fn bake(&self) -> Result<Option<Bake>> {
        let Some(path) = &self.bake else { return Ok(None) };
        let mut bake = Bake::new(path);
        bake.layout = self.bake_as.unwrap_or_default();
        if bake.layout == BakeLayout::Poses && self.bake_fps.or(self.bake_tolerance).is_some() {
            return Err(Error::input(
                "final poses have no keys, so --bake-fps and --bake-tolerance would be ignored",
            ));
        }
        bake.fps = self.bake_fps.unwrap_or(bake.fps);
        bake.tolerance = self.bake_tolerance.unwrap_or(bake.tolerance);
        (bake.ragdolls, bake.level) = (self.bake_ragdolls.clone(), self.bake_level);
        [bake.from, bake.to] = self.bake_time.unwrap_or_default();
        (bake.instanced, bake.texture) = (self.bake_instanced, self.bake_texture.unwrap_or_default());
        bake.texture_size = self.bake_texture_size.unwrap_or(bake.texture_size);
        bake.validate().and_then(|()| self.check_format(&bake)).map_err(|error| error.in_file(path))?;
        Ok(Some(bake))
    }

    fn check_format(&self, bake: &Bake) -> Result<()> {
        let format = bake.format()?;
        let flags = [
            ("--bake-tolerance", self.bake_tolerance.is_some(), BakeFormat::Gltf, ".glb or .gltf"),
            ("--bake-texture", self.bake_texture.is_some(), BakeFormat::Textures, ".exr"),
            ("--bake-texture-size", self.bake_texture_size.is_some(), BakeFormat::Textures, ".exr"),
        ];
        match flags.into_iter().find(|&(_, is_given, own, _)| is_given && own != format) {
            Some((flag, .., ending)) => {
                Err(Error::input(format!("{flag} would be ignored: it is for a bake that ends in {ending}")))
            }
            None => Ok(()),
        }
    }
}
