//! Drops a hundred ragdolls in a heap, and says how good the physics was.

use throng::character::Character;
use throng::glam::DVec3;
use throng::rig::{FitOptions, Rig};
use throng::{Figures, Gpu, GpuOptions, Spawn, WorldBuilder, WorldSettings};

fn main() -> throng::Result<()> {
    let path = std::env::args().nth(1);
    let figures = drop_a_heap(&path.map_or_else(|| Ok(Character::mannequin()), Character::load)?)?;
    println!("99% of joints stayed within {:.1} mm; state {}", figures.gap_mm.worst_p99, figures.hash);
    Ok(())
}

fn drop_a_heap(character: &Character) -> throng::Result<Figures> {
    let mut builder = WorldBuilder::new(WorldSettings::default());
    let rig = builder.add_rig(Rig::fit(character, &FitOptions::default())?)?;
    for index in 0..100 {
        let place =
            DVec3::new(f64::from(index % 5) * 2.0, f64::from(index / 25) * 2.5, f64::from(index / 5 % 5));
        builder.spawn(Spawn::new(rig, place))?;
    }
    builder.build(&Gpu::new(&GpuOptions::default())?)?.run(2.0)
}

#[test]
fn all_land() {
    let figures = drop_a_heap(&Character::mannequin()).unwrap();
    assert!(figures.present == 100 && figures.end_height_m < 1.0);
}
