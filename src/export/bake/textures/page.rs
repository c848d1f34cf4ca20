//! One texture of 32-bit floats, saved as OpenEXR.

use std::path::Path;

use exr::prelude::{Encoding, Image, SpecificChannels, WritableImage};
use glam::Vec4;

use crate::error::{Error, Result};
use crate::io::{AtomicFile, StagedFile};

pub(super) struct Page {
    pub(super) size: [usize; 2],
    /// Row by row from the top left.
    pub(super) texels: Vec<Vec4>,
}

impl Page {
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, texels: vec![Vec4::ZERO; size[0] * size[1]] }
    }

    /// The texels from this one to the end of the texture.
    pub(super) fn at(&mut self, x: usize, y: usize) -> &mut [Vec4] {
        &mut self.texels[y * self.size[0] + x..]
    }

    /// ZIP is the lossless compression that every reader has.
    pub(super) fn stage(&self, path: &Path) -> Result<StagedFile> {
        let ([width, height], mut file) = (self.size, AtomicFile::create(path)?);
        let texel =
            |at: exr::math::Vec2<usize>| <(f32, f32, f32, f32)>::from(self.texels[at.y() * width + at.x()]);
        let image = Image::from_encoded_channels(
            (width, height),
            Encoding::SMALL_LOSSLESS,
            SpecificChannels::rgba(texel),
        );
        let written = image.write().non_parallel().to_buffered(file.stream());
        written.map_err(|error| Error::input(format!("cannot be written: {error}")).in_file(path))?;
        file.stage()
    }
}
