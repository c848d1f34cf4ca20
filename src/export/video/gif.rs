//! A GIF that loops. Each frame holds only the pixels that have changed, in a palette of their own, so what stands
//! still neither flickers nor takes space.

use std::path::Path;

use crate::error::{Error, Result};
use crate::io::AtomicFile;
use crate::render::Picture;

/// Browsers slow down a frame of under two hundredths of a second.
const MAX_FPS: f32 = 50.0;
/// A pixel is not redrawn while every channel is within this many levels of what is shown.
const TOLERANCE: u8 = 5;
/// About how many pixels the quantiser learns a palette from. It needs many to settle, however few have changed.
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
        if fps > MAX_FPS {
            let cause = format!("a GIF has at most {MAX_FPS} frames a second; an MP4 can have more");
            return Err(Error::input(cause).in_file(path));
        }
        let [width, height] = size.map(|side| u16::try_from(side).map_err(failure));
        let mut encoder = ::gif::Encoder::new(Vec::new(), width?, height?, &[]).map_err(failure)?;
        encoder.set_repeat(::gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self { file: AtomicFile::create(path)?, encoder, shown: Vec::new(), frames: 0, fps })
    }

    pub(super) fn add(&mut self, picture: &Picture) -> Result<()> {
        let quantised = self.quantise(picture.rgba().as_chunks().0);
        // Delays are whole hundredths, so they are rounded from the start of the film.
        let [start, end] =
            [0, 1].map(|next| (100.0 * (self.frames + next) as f64 / f64::from(self.fps)).round());
        let frame = ::gif::Frame {
            delay: (end - start) as u16,
            dispose: ::gif::DisposalMethod::Keep,
            width: picture.width() as u16,
            height: picture.height() as u16,
            ..quantised
        };
        self.encoder.write_frame(&frame).map_err(failure)?;
        self.frames += 1;
        self.file.write(&std::mem::take(self.encoder.get_mut()))
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.file.write(&self.encoder.into_inner().map_err(failure)?)?;
        self.file.commit()
    }

    /// A frame's palette and indices, in which the pixels that need no redrawing are transparent.
    fn quantise(&mut self, pixels: &[[u8; 4]]) -> ::gif::Frame<'static> {
        let is_first = self.shown.is_empty();
        self.shown.resize(pixels.len(), [0; 4]);
        let has_changed = |&at: &usize| is_first || difference(pixels[at], self.shown[at]) > TOLERANCE;
        let changed: Vec<usize> = (0..pixels.len()).filter(has_changed).collect();
        let colours: Vec<[u8; 4]> = changed.iter().map(|&at| pixels[at]).collect();
        let frame = quantise_colours(&colours, !is_first);

        let palette: &[[u8; 3]] = frame.palette.as_deref().unwrap_or_default().as_chunks().0;
        let mut indices = vec![frame.transparent.unwrap_or_default(); pixels.len()];
        for (&at, &index) in changed.iter().zip(frame.buffer.iter()) {
            let [red, green, blue] = palette[usize::from(index)];
            let colour = [red, green, blue, u8::MAX];
            // A pixel is redrawn only if that improves it, so still areas settle.
            let is_better = difference(pixels[at], colour) < difference(pixels[at], self.shown[at]);
            if is_first || is_better && Some(index) != frame.transparent {
                (indices[at], self.shown[at]) = (index, colour);
            }
        }
        ::gif::Frame { buffer: indices.into(), ..frame }
    }
}

/// A frame whose first indices are those of `colours`. The quantiser takes a picture, so they are laid out as one.
fn quantise_colours(colours: &[[u8; 4]], needs_transparency: bool) -> ::gif::Frame<'static> {
    let mut samples = colours.repeat(TRAINING_PIXELS.div_ceil(colours.len().max(1)));
    if needs_transparency {
        // Enough to earn an entry of their own in the palette.
        samples.resize(samples.len() + samples.len() / 64 + 1, [0; 4]);
    }
    let side = (samples.len() as f64).sqrt().ceil() as usize;
    samples.resize(side * side, samples[samples.len() - 1]);
    let stride = (samples.len() / TRAINING_PIXELS).clamp(1, 30) as i32;
    ::gif::Frame::from_rgba_speed(side as u16, side as u16, samples.as_flattened_mut(), stride)
}
