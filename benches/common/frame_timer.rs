//! Times frames at 1080p, with all of a standing crowd in view.

use throng::render::{Camera, Renderer};
use throng::scene::Scene;
use throng::{Gpu, Result, World};

pub const SIZE: [u32; 2] = [1920, 1080];

pub struct FrameTimer {
    world: World,
    camera: Camera,
    renderer: Renderer,
}

impl FrameTimer {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let ([width, height], mut world) = (SIZE, scene.build(gpu)?);
        let camera = Camera::framing(&mut world, width as f32 / height as f32)?;
        Ok(Self { world, camera, renderer: Renderer::new(gpu, width, height)? })
    }

    pub fn ms_per_frame(&mut self, frames: u32) -> Result<f64> {
        self.renderer.time_frames(&mut self.world, &self.camera, frames)
    }
}
