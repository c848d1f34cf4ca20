//! Pictures as PNG files.

use std::path::Path;

use crate::error::Result;
use crate::io::AtomicFile;
use crate::render::Picture;

impl Picture {
    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.rgba())?;
            writer.finish()
        });
        written.expect("a picture has all its pixels, and writing to memory cannot fail");
        file
    }

    /// Writes a PNG file. If that fails, a file that was there is left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut file = AtomicFile::create(path.as_ref())?;
        file.write(&self.to_png())?;
        file.commit()
    }
}
