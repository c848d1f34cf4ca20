//! A GIF that loops. Each frame holds only the pixels that have changed, in a palette of their own, so what stands
//! still neither flickers nor takes room.

use std::borrow::Cow;
use std::path::Path;

use color_quant::NeuQuant;

use crate::error::{Error, Result};
use crate::io::AtomicFile;
use crate::render::Picture;

/// Browsers slow down a frame of under two hundredths of a second.
const MOST_FPS: f32 = 50.0;
const TRANSPARENT: u8 = 255;
/// A pixel stays as it is shown while no channel is farther off than this many levels.
const UNNOTICED: u8 = 5;
/// A colour that compresses better may be this much farther off than the best, and more by this share of the contrast
/// with the pixel before, which hides it.
const SLACK: u8 = 4;
const MASKING: u8 = 4;
/// LZW starts afresh when it has this many codes, of which two are not strings.
const MOST_CODES: usize = 4096 - 2;
/// About how many pixels a palette is learnt from.
const TRAINING_PIXELS: usize = 20_000;

pub(crate) struct Gif {
    file: AtomicFile,
    encoder: ::gif::Encoder<Vec<u8>>,
    /// What a player shows after the frames so far; empty before the first.
    shown: Vec<[u8; 4]>,
    frames: u64,
    fps: f32,
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::input(format!("the GIF cannot be written: {error}"))
}

impl Gif {
    pub(super) fn create(path: &Path, size: [u32; 2], fps: f32) -> Result<Self> {
        if fps > MOST_FPS {
            let cause = format!("a GIF has at most {MOST_FPS} frames a second; an MP4 can have more");
            return Err(Error::input(cause).in_file(path));
        }
        let [width, height] = size.map(|side| u16::try_from(side).map_err(failure));
        let mut encoder = ::gif::Encoder::new(Vec::new(), width?, height?, &[]).map_err(failure)?;
        encoder.set_repeat(::gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self { file: AtomicFile::create(path)?, encoder, shown: Vec::new(), frames: 0, fps })
    }

    pub(super) fn add(&mut self, picture: &Picture) -> Result<()> {
        let (palette, indices) = self.quantise(picture.rgba().as_chunks().0);
        // Delays are whole hundredths, so they are rounded from the start of the film.
        let [start, end] =
            [0, 1].map(|next| (100.0 * (self.frames + next) as f64 / f64::from(self.fps)).round());
        let frame = ::gif::Frame {
            delay: (end - start) as u16,
            dispose: ::gif::DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            width: picture.width() as u16,
            height: picture.height() as u16,
            palette: Some(palette.iter().flat_map(|colour| &colour[..3]).copied().collect()),
            buffer: Cow::Owned(indices),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(failure)?;
        self.frames += 1;
        self.file.write(&std::mem::take(self.encoder.get_mut()))
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.file.write(&self.encoder.into_inner().map_err(failure)?)?;
        self.file.commit()
    }

    /// A palette, and each pixel's index.
    fn quantise(&mut self, pixels: &[[u8; 4]]) -> (Vec<[u8; 4]>, Vec<u8>) {
        let is_first = self.shown.is_empty();
        self.shown.resize(pixels.len(), [0; 4]);
        let has_changed = |pixel: [u8; 4], shown: [u8; 4]| is_first || difference(pixel, shown) > UNNOTICED;
        let changed = pixels.iter().zip(&self.shown).filter(|(pixel, shown)| has_changed(**pixel, **shown));
        let changed: Vec<[u8; 4]> = changed.map(|(pixel, _)| *pixel).collect();
        // The network needs many samples to settle, however few the pixels.
        let repeats = TRAINING_PIXELS.div_ceil(changed.len().max(1));
        let stride = (changed.len() / TRAINING_PIXELS).clamp(1, 30) as i32;
        let network = NeuQuant::new(stride, TRANSPARENT.into(), changed.repeat(repeats).as_flattened());
        let mut palette: Vec<[u8; 4]> = network.color_map_rgba().as_chunks().0.to_vec();
        palette.push([0; 4]);

        let (mut strings, mut before) = (Strings::new(), pixels[0]);
        let index_of = |(&pixel, shown): (&[u8; 4], &mut [u8; 4])| {
            let staying = if is_first { u8::MAX } else { difference(pixel, *shown) };
            let error = |index: u8| {
                if index == TRANSPARENT { staying } else { difference(pixel, palette[usize::from(index)]) }
            };
            let nearest = if staying <= UNNOTICED { TRANSPARENT } else { network.index_of(&pixel) as u8 };
            let best = if staying <= error(nearest) && !is_first { TRANSPARENT } else { nearest };
            let slack = SLACK + difference(pixel, std::mem::replace(&mut before, pixel)).min(64) / MASKING;
            // No pixel is made worse than it is shown, so what stands still settles.
            let most = error(best).saturating_add(slack).min(staying).min(u8::MAX - 1);
            let known = strings.continuations().min_by_key(|&index| error(index));
            let index = known.filter(|&index| error(index) <= most).unwrap_or(best);
            strings.add(index);
            if index != TRANSPARENT {
                *shown = palette[usize::from(index)];
            }
            index
        };
        let indices = pixels.iter().zip(&mut self.shown).map(index_of).collect();
        (palette, indices)
    }
}

/// The strings that the encoder's LZW will have learnt. A pixel that continues one costs nothing.
struct Strings {
    /// For each code, the indices that can follow it, and the codes that they lead to.
    next: Vec<Vec<(u8, usize)>>,
    current: Option<usize>,
}

impl Strings {
    fn new() -> Self {
        Self { next: vec![Vec::new(); 256], current: None }
    }

    fn continuations(&self) -> impl Iterator<Item = u8> {
        self.current.iter().flat_map(|&code| &self.next[code]).map(|next| next.0)
    }

    fn add(&mut self, index: u8) {
        let Some(code) = self.current.replace(index.into()) else { return };
        let count = self.next.len();
        match self.next[code].iter().find(|next| next.0 == index) {
            Some(next) => self.current = Some(next.1),
            None if count == MOST_CODES => self.next = Self::new().next,
            None => {
                self.next[code].push((index, count));
                self.next.push(Vec::new());
            }
        }
    }
}
