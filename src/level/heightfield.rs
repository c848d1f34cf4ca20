//! Terrain as a grid of heights, from a picture or from seeded noise.

use std::io::Cursor;
use std::path::Path;

use glam::{IVec2, Vec2, Vec3};

use super::piece::{Backing, LevelPiece};
use super::triangles::MAX_TRIANGLES;
use crate::error::{Error, Result, check_range};
use crate::geometry::random::{split_mix, uniform};
use crate::io::read_bytes;

/// Generated hills add this many layers of noise, each twice as fine as the last and `ROUGHNESS` times as high.
const OCTAVES: u32 = 3;
const ROUGHNESS: f32 = 0.35;

/// The settings of [`Heightfield::hills`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hills {
    /// Cells along X and along Z. Each is two triangles.
    pub cells: [u32; 2],
    /// About how many hills there are along X.
    pub count: f32,
    /// The same seed gives the same hills.
    pub seed: u64,
}

impl Default for Hills {
    fn default() -> Self {
        Self { cells: [128, 128], count: 4.0, seed: 1 }
    }
}

/// A grid of heights, as shares of the height that [`LevelPiece::heightfield`] gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Heightfield {
    columns: usize,
    heights: Vec<f32>,
}

impl Heightfield {
    /// Rows run along X, and follow each other along Z.
    pub fn new(columns: usize, heights: Vec<f32>) -> Result<Self> {
        if !heights.len().is_multiple_of(columns) {
            return Err(Error::input(format!("{} heights do not fill rows of {columns}", heights.len())));
        }
        check_size(columns, heights.len().checked_div(columns).unwrap_or(0))?;
        match heights.iter().position(|height| !height.is_finite()) {
            Some(index) => Err(Error::input(format!("height {index} is not finite"))),
            None => Ok(Self { columns, heights }),
        }
    }

    /// From the brightness of a PNG of 8 or 16 bits: black is 0 and white is 1. Its top row is at -Z.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        decode(&read_bytes(path)?).map_err(|error| error.in_file(path))
    }

    /// Smooth random hills whose heights run from 0 to 1.
    pub fn hills(hills: &Hills) -> Result<Self> {
        let [columns, rows] = hills.cells.map(|cells| cells as usize + 1);
        check_size(columns, rows)?;
        check_range("the number of hills", hills.count, 0.1..=1e4)?;
        let height = |index: usize| -> f32 {
            let place = Vec2::new((index % columns) as f32, (index / columns) as f32) / hills.cells[0] as f32;
            let octave = |octave: u32| {
                let seed = hills.seed.wrapping_mul(OCTAVES.into()).wrapping_add(octave.into());
                noise(place * hills.count * (2 << octave) as f32, seed) * ROUGHNESS.powi(octave as i32)
            };
            (0..OCTAVES).map(octave).sum()
        };
        let heights: Vec<f32> = (0..columns * rows).map(height).collect();
        let (low, high) = heights
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), &height| (low.min(height), high.max(height)));
        Self::new(columns, heights.iter().map(|height| (height - low) / (high - low).max(1e-9)).collect())
    }
}

impl LevelPiece {
    /// Terrain that is `size.x` by `size.z`, centred on the piece's origin, and `size.y` high where the field
    /// is 1. A body that starts up to 1 m under it is pushed up.
    pub fn heightfield(field: &Heightfield, size: Vec3) -> Result<Self> {
        check_range("width", size.x, 1e-3..=4000.0)?;
        check_range("height", size.y, 0.0..=4000.0)?;
        check_range("depth", size.z, 1e-3..=4000.0)?;
        let (columns, rows) = (field.columns as u32, (field.heights.len() / field.columns) as u32);
        let vertex = |(index, &height): (u32, &f32)| {
            let share = |at: u32, count: u32| at as f32 / (count - 1) as f32 - 0.5;
            Vec3::new(share(index % columns, columns), height, share(index / columns, rows)) * size
        };
        let cells = (0..rows - 1).flat_map(|row| row * columns..(row + 1) * columns - 1);
        let triangles =
            cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]);
        Self::backed((0..).zip(&field.heights).map(vertex).collect(), triangles.collect(), Backing::Earth)
    }
}

fn check_size(columns: usize, rows: usize) -> Result<()> {
    if columns.min(rows) < 2 || (columns - 1).saturating_mul(rows - 1) > MAX_TRIANGLES / 2 {
        return Err(Error::input(format!(
            "the heightfield is {columns} by {rows} points, and must be at least 2 by 2 and give at most \
             {MAX_TRIANGLES} triangles"
        )));
    }
    Ok(())
}

fn decode(bytes: &[u8]) -> Result<Heightfield> {
    let broken = |error: png::DecodingError| Error::input(format!("is not a readable PNG: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(broken)?;
    let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
    check_size(columns, rows)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(broken)?;
    let sample_bytes = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let samples = frame.color_type.samples();
    let colours = if samples < 3 { 1 } else { 3 };
    let brightness = |pixel: &[u8]| {
        // A lone byte stands for both halves of a 16-bit number, which scales 255 to 65,535.
        let value = |sample: &[u8]| f32::from(u16::from_be_bytes([sample[0], sample[sample_bytes - 1]]));
        pixel.chunks(sample_bytes).take(colours).map(value).sum::<f32>()
            / (colours as f32 * f32::from(u16::MAX))
    };
    let pixels = pixels[..frame.buffer_size()].chunks_exact(samples * sample_bytes);
    Heightfield::new(frame.width as usize, pixels.map(brightness).collect())
}

/// Value noise from 0 to 1, with a cell of 1.
fn noise(place: Vec2, seed: u64) -> f32 {
    let (cell, within) = (place.floor().as_ivec2(), place.fract_gl());
    let at = |x: i32, z: i32| {
        let corner = cell + IVec2::new(x, z);
        let key = u64::from(corner.x as u32) << 32 | u64::from(corner.y as u32);
        uniform(split_mix(seed).wrapping_add(key)) as f32
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let row = |z: i32| at(0, z) + (at(1, z) - at(0, z)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}
