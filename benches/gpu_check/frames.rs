//! The time of a frame at 1080p, with all of a standing crowd in view.

use std::path::Path;

use serde_json::json;
use throng::scene::Scene;
use throng::{Gpu, GpuOptions, Result};

use crate::frame_timer::{FrameTimer, SIZE};

const MOST_FRAMES: u32 = 200;
const MILLISECONDS: f64 = 1000.0;

pub fn print_time(character: &Path, count: u32) -> Result<()> {
    let mut scene = Scene::open(character)?;
    scene.set_count(count.into())?;
    // As the command runs.
    let mut options = GpuOptions::default();
    options.shader_checks = false;
    let gpu = Gpu::new(&options)?;
    let mut timer = FrameTimer::new(&gpu, &scene)?;
    let mut ms = timer.ms_per_frame(1)?;
    let frames = ((MILLISECONDS / ms) as u32).clamp(1, MOST_FRAMES);
    if frames > 1 {
        ms = timer.ms_per_frame(frames)?;
    }
    let adapter = &gpu.info().name;
    println!(
        "{}",
        json!({ "adapter": adapter, "ragdolls": count, "size": SIZE, "frames": frames, "ms_per_frame": ms })
    );
    Ok(())
}
