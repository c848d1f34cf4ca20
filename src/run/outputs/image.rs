//! `--image`: a picture of the last frame.

use std::path::Path;

use super::options::Outputs;
use super::output::Output;
use crate::error::Result;
use crate::io::AtomicFile;
use crate::render::Renderer;
use crate::run::camera::CameraController;
use crate::run::report::Report;
use crate::scene::Cast;
use crate::sim::World;

pub(super) struct ImageOutput {
    file: AtomicFile,
    renderer: Renderer,
    cameras: CameraController,
}

impl ImageOutput {
    pub(super) fn new(
        path: &Path,
        outputs: &Outputs,
        world: &World,
        cast: Option<&Cast<'_>>,
    ) -> Result<Self> {
        let ([width, height], file) = (outputs.image_size, AtomicFile::create(path)?);
        let mut renderer = Renderer::new(world.gpu(), width, height)?;
        renderer.set_style(outputs.style);
        Ok(Self { file, renderer, cameras: CameraController::new(world, cast, outputs.image_size)? })
    }
}

impl Output for ImageOutput {
    fn finish(mut self: Box<Self>, world: &mut World, _: &mut Report) -> Result<()> {
        let camera = self.cameras.still(world)?;
        self.file.write(&self.renderer.picture(world, &camera)?.to_png())?;
        self.file.commit()
    }
}
