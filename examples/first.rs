//! Drops a hundred ragdolls in a heap, and says how good the physics was.

use throng::character::Character;
use throng::glam::DVec3;
use throng::rig::{FitOptions, Rig};
use throng::{Gpu, GpuOptions, Spawn, WorldBuilder, WorldSettings};

fn main() -> throng::Result<()> {
    let character = match std::env::args().nth(1) {
        Some(path) => Character::load(path)?,
        None => Character::mannequin(),
    };
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::fit(&character, &FitOptions::default())?)?;
    for index in 0..100 {
        let place =
            DVec3::new(f64::from(index % 5) * 2.0, f64::from(index / 25) * 2.5, f64::from(index / 5 % 5));
        builder.spawn(Spawn::new(rig, place))?;
    }
    let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;
    let figures = world.run(2.0)?;
    println!("99% of joints stayed within {:.1} mm; state {}", figures.gap_mm.worst_p99, figures.hash);
    Ok(())
}
