//! Saves a layer as text, as a binary crate, or in a package with its images.

use std::error::Error;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use openusd::usda::TextWriter;
use openusd::usdc::CrateWriter;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::animation::Animations;
use super::materials::ImageFile;
use crate::error::Result;
use crate::io::{AtomicFile, StagedFile, extension_of};

/// The writer marks a crate as 0.12, which all but the latest releases of OpenUSD refuse. Nothing that we write is newer than 0.8.
const CRATE_VERSION: [u8; 3] = [0, 8, 0];
const CRATE_VERSION_AT: u64 = 8;
/// Of each file in a package, as the format requires.
const ALIGNMENT: u16 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Crate,
    Package,
}

type AnyResult = std::result::Result<(), Box<dyn Error + Send + Sync>>;

impl Encoding {
    pub(super) fn of(path: &Path) -> Self {
        match extension_of(path).as_str() {
            "usda" => Self::Text,
            "usdz" => Self::Package,
            _ => Self::Crate,
        }
    }
}

/// The images come first in the result, so that a layer never names one that is not there yet.
pub(super) fn write(
    mut file: AtomicFile,
    encoding: Encoding,
    layer: &Animations,
    images: &[ImageFile],
) -> Result<Vec<StagedFile>> {
    let written = match encoding {
        Encoding::Text => TextWriter::write(layer, file.stream()).map_err(Into::into),
        Encoding::Crate => write_crate(layer, file.stream()),
        Encoding::Package => write_package(layer, images, file.scratch()?, file.stream()),
    };
    layer.failure.take().map_or(Ok(()), Err)?;
    written.map_err(|error| file.failure(&io::Error::other(error)))?;
    let beside = images.iter().filter(|_| encoding != Encoding::Package);
    beside.map(|image| StagedFile::with_bytes(&image.path, &image.bytes)).chain([file.stage()]).collect()
}

fn write_crate(layer: &Animations, file: &mut (impl Write + Seek)) -> AnyResult {
    let mut file = Positioned { inner: file, position: 0 };
    CrateWriter::write(layer, &mut file)?;
    file.seek(SeekFrom::Start(CRATE_VERSION_AT))?;
    Ok(file.write_all(&CRATE_VERSION)?)
}

fn write_package(
    layer: &Animations,
    images: &[ImageFile],
    mut scratch: std::fs::File,
    file: &mut (impl Write + Seek),
) -> AnyResult {
    let mut buffered = BufWriter::new(&scratch);
    write_crate(layer, &mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    scratch.rewind()?;
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored).with_alignment(ALIGNMENT);
    let mut package = ZipWriter::new(file);
    package.start_file("bake.usdc", options)?;
    io::copy(&mut scratch, &mut package)?;
    for image in images {
        package.start_file(&image.name, options)?;
        package.write_all(&image.bytes)?;
    }
    Ok(package.finish().map(drop)?)
}

/// Knows its position. The crate's writer asks for it at every value, which would empty a `BufWriter` each time.
struct Positioned<W> {
    inner: W,
    position: u64,
}

impl<W: Write> Write for Positioned<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&written| self.position += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<W: Seek> Seek for Positioned<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to).inspect(|&position| self.position = position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}
