//! Frame times at 1080p, with all of a standing crowd in view.

use throng::{Gpu, Result};

use crate::characters::{KNIGHT, open};
use crate::frame_timer::{FrameTimer, SIZE};

/// Each on a GPU and in software.
const FRAMES: [u32; 2] = [200, 3];

pub struct Crowd {
    pub name: &'static str,
    character: &'static str,
    counts: [u32; 2],
}

pub const CROWDS: [Crowd; 3] = [
    Crowd { name: "frames capsules", character: "builtin:reference", counts: [100_000, 1024] },
    Crowd { name: "frames mannequins", character: "builtin:mannequin", counts: [5000, 64] },
    Crowd { name: "frames knights", character: KNIGHT, counts: [5000, 64] },
];

pub fn print_frame_time(gpu: &Gpu, crowd: &Crowd, count: Option<u32>, frames: Option<u32>) -> Result<()> {
    let (name, software) = (crowd.name, usize::from(gpu.info().software));
    let Some(mut scene) = open(name, crowd.character)? else { return Ok(()) };
    let count = count.unwrap_or(crowd.counts[software]);
    scene.set_count(count.into())?;
    let ms = FrameTimer::new(gpu, &scene)?.ms_per_frame(frames.unwrap_or(FRAMES[software]))?;
    let [width, height] = SIZE;
    println!(
        "{name:<20}{ms:>11.3} ms a frame ({:.1} a second) at {width}x{height}; {count} ragdolls",
        1e3 / ms
    );
    Ok(())
}
