//! The time of a frame at 1080p, with all of a standing crowd in view.

use std::path::Path;

use serde_json::json;
use throng::render::{Camera, Renderer};
use throng::scene::Scene;
use throng::{Gpu, GpuOptions, Result};

const SIZE: [u32; 2] = [1920, 1080];
const MOST_FRAMES: u32 = 200;
const MILLISECONDS: f64 = 1000.0;

pub fn print_time(character: &Path, count: u32) -> Result<()> {
    let mut scene = Scene::open(character)?;
    scene.set_count(count.into())?;
    // As the command runs.
    let mut options = GpuOptions::default();
    options.shader_checks = false;
    let gpu = Gpu::new(&options)?;
    let ([width, height], mut world) = (SIZE, scene.build(&gpu)?);
    let camera = Camera::framing(&mut world, width as f32 / height as f32)?;
    let mut renderer = Renderer::new(&gpu, width, height)?;
    let mut ms = renderer.time_frames(&mut world, &camera, 1)?;
    let frames = ((MILLISECONDS / ms) as u32).clamp(1, MOST_FRAMES);
    if frames > 1 {
        ms = renderer.time_frames(&mut world, &camera, frames)?;
    }
    let adapter = &gpu.info().name;
    println!(
        "{}",
        json!({ "adapter": adapter, "ragdolls": count, "size": SIZE, "frames": frames, "ms_per_frame": ms })
    );
    Ok(())
}
