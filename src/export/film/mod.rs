//! Films, written a frame at a time.

mod gif;
mod mp4;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::gif::Gif;
use self::mp4::Mp4;
use crate::error::{Error, Result, check_range};
use crate::io::{AtomicFile, extension_of};
use crate::render::Picture;

/// The kind of a film, which its file's extension gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FilmFormat {
    Gif,
    Mp4,
    Pngs,
}

impl FilmFormat {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match extension_of(path).as_str() {
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            "png" => Ok(Self::Pngs),
            _ => Err(Error::input("a film's name must end in .gif, .mp4, or .png for numbered pictures")
                .in_file(path)),
        }
    }

    /// The size and the frames a second, unless others are asked for.
    pub(crate) fn usual(self) -> ([u32; 2], f32) {
        if self == Self::Gif { ([640, 360], 20.0) } else { ([1280, 720], 30.0) }
    }
}

pub(crate) enum FilmFile {
    Gif(Box<Gif>),
    Mp4(Mp4),
    /// The name that theirs are made from, and how many have been written.
    Pngs(PathBuf, u64),
}

impl FilmFile {
    pub(crate) fn create(path: &Path, size: [u32; 2], fps: f32) -> Result<Self> {
        check_range("the frames a second", fps, 0.1..=1000.0)?;
        match FilmFormat::of(path)? {
            FilmFormat::Gif => Gif::create(path, size, fps).map(|gif| Self::Gif(Box::new(gif))),
            FilmFormat::Mp4 => Mp4::create(path, size, fps).map(Self::Mp4),
            FilmFormat::Pngs => {
                AtomicFile::create(&numbered(path, 0)).map(|_| Self::Pngs(path.to_owned(), 0))
            }
        }
    }

    pub(crate) fn add(&mut self, picture: &Picture) -> Result<()> {
        match self {
            Self::Gif(gif) => gif.add(picture),
            Self::Mp4(mp4) => mp4.add(picture),
            Self::Pngs(path, count) => picture.save(numbered(path, *count)).map(|()| *count += 1),
        }
    }

    /// Returns a warning, if there is one.
    pub(crate) fn finish(self) -> Result<Option<String>> {
        match self {
            Self::Gif(gif) => gif.finish().map(|()| None),
            Self::Mp4(mp4) => mp4.finish().map(|()| None),
            Self::Pngs(path, count) => {
                Ok(Some(numbered(&path, count)).filter(|next| next.exists()).map(|next| {
                    format!("{} and any after it are of an earlier film, not of this one", next.display())
                }))
            }
        }
    }
}

/// `frame.png` becomes `frame-00000.png`.
pub(crate) fn numbered(path: &Path, frame: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:05}.png"));
    path.with_file_name(name)
}

/// The files that a film may replace or clash with: for numbered pictures, those that exist or are among `others`.
pub(crate) fn files_of_film(path: &Path, others: &[PathBuf]) -> Vec<PathBuf> {
    if !matches!(FilmFormat::of(path), Ok(FilmFormat::Pngs)) {
        return vec![path.to_owned()];
    }
    let beside = Path::new(".").join(path).with_file_name("").read_dir().into_iter().flatten().flatten();
    let frame_of = |file: PathBuf| file.file_stem()?.to_string_lossy().rsplit('-').next()?.parse().ok();
    let frames: BTreeSet<u64> =
        beside.map(|entry| entry.path()).chain(others.iter().cloned()).filter_map(frame_of).collect();
    frames.into_iter().map(|frame| numbered(path, frame)).collect()
}
