//! Writes USD layers as text, as binary crates or in packages. Nothing here knows of characters.
//!
//! The `openusd` crate is not used: OpenUSD refuses what its version 0.6 writes, and later ones need a newer Rust.

mod binary;
mod prims;
mod tables;
mod text;
pub(crate) mod value;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use self::binary::CrateWriter;
pub(crate) use self::prims::{Names, Prim, Prims, Property};
use self::text::TextWriter;
pub(crate) use self::value::Value;
use super::{AtomicFile, StagedFile, extension_of, write_failure};
use crate::error::Result;

/// The one prim at the root of a layer.
const TOP: &str = "World";
/// Of each file in a package, as the format requires.
const ALIGNMENT: u16 = 64;

/// Writes the children of a layer's one root prim, a few at a time.
trait Encoder {
    fn add(&mut self, prims: &Prims) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

type Metadata = [(&'static str, Value)];

/// Its kind is chosen by its extension.
pub(crate) struct UsdFile<'a> {
    path: &'a Path,
    file: AtomicFile,
    /// The layer of a package, which is copied into it at the end.
    scratch: Option<File>,
    encoder: Box<dyn Encoder>,
}

impl<'a> UsdFile<'a> {
    pub(crate) fn is_package(path: &Path) -> bool {
        extension_of(path) == "usdz"
    }

    pub(crate) fn create(path: &'a Path, metadata: &Metadata) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        let scratch = Self::is_package(path).then(|| file.scratch()).transpose()?;
        let metadata = [&[("defaultPrim", value::token(TOP))], metadata].concat();
        let start = || -> io::Result<Box<dyn Encoder>> {
            let out = BufWriter::new(scratch.as_ref().unwrap_or(file.handle()).try_clone()?);
            Ok(match extension_of(path).as_str() {
                "usda" => Box::new(TextWriter::new(out, &metadata)?),
                _ => Box::new(CrateWriter::new(out, &metadata)?),
            })
        };
        let encoder = start().map_err(|error| write_failure(path, &error))?;
        Ok(Self { path, file, scratch, encoder })
    }

    pub(crate) fn add(&mut self, prims: &Prims) -> Result<()> {
        self.encoder.add(prims).map_err(|error| write_failure(self.path, &error))
    }

    /// `assets` are the name and the bytes of each file that a package is to hold besides the layer.
    pub(crate) fn stage(self, assets: &[(&str, &[u8])]) -> Result<StagedFile> {
        let Self { path, mut file, scratch, encoder } = self;
        let finished = encoder
            .finish()
            .and_then(|()| scratch.map_or(Ok(()), |layer| pack(layer, assets, file.stream())));
        finished.map_err(|error| write_failure(path, &error))?;
        file.stage()
    }
}

fn pack(mut layer: File, assets: &[(&str, &[u8])], out: impl Write + Seek) -> io::Result<()> {
    let options =
        SimpleFileOptions::default().compression_method(CompressionMethod::Stored).with_alignment(ALIGNMENT);
    let mut package = ZipWriter::new(out);
    package.start_file("bake.usdc", options)?;
    layer.rewind()?;
    io::copy(&mut layer, &mut package)?;
    for (name, bytes) in assets {
        package.start_file(name, options)?;
        package.write_all(bytes)?;
    }
    package.finish()?.flush()
}
