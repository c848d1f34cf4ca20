//! Falls and piles are chaotic: another driver's rounding gives another run. A test of one therefore judges the
//! share of several seeded runs that meet its bound.
//!
//! `THRONG_SEEDS=8 cargo test --test physics NAME -- --show-output` runs eight times as many seeds and prints every
//! value, which shows how much room a test has. Its chance of failing by luck should be well under 1%.

use std::fmt::Debug;

use throng::Spawn;
use throng::glam::{DVec3, Quat, Vec3};

use super::{noise, noise3};
use crate::kit::seed_multiplier;
pub use crate::kit::seeds;

/// For an invariant.
pub const EVERY: f64 = 1.0;
pub const MOST: f64 = 0.75;
/// The median meets the bound.
pub const HALF: f64 = 0.5;
pub const QUARTER: f64 = 0.25;

/// Metres between the set-ups of two seeds in one world.
pub const SEED_SPACING: f32 = 20.0;

/// Changes a start by up to 3 cm, 3°, 0.1 m/s and 0.1 rad/s on each axis, and keeps its height.
pub fn perturb(seed: usize, spawn: &mut Spawn) {
    let draw = |stream: usize| noise3(1_000_000 + 3 * seed + stream);
    spawn.position += 0.03 * draw(0).with_y(0.0).as_dvec3();
    spawn.rotation = Quat::from_rotation_y(0.05 * noise(1_000_000 + seed)) * spawn.rotation;
    spawn.velocity += 0.1 * draw(1);
    spawn.spin += 0.1 * draw(2);
}

/// Where a seed's set-up is, in a world that holds several.
pub fn origin_of(seed: usize) -> DVec3 {
    (Vec3::new((seed % 16) as f32, 0.0, (seed / 16) as f32) * SEED_SPACING).as_dvec3()
}

/// Repeats a set-up of `size` ragdolls for each seed, and perturbs each ragdoll.
pub fn side_by_side(size: usize, place: impl Fn(usize, &mut Spawn)) -> impl Fn(usize, &mut Spawn) {
    move |index, spawn| {
        place(index % size, spawn);
        perturb(index, spawn);
        spawn.position += origin_of(index / size);
    }
}

/// Asserts that at least `share` of the seeds' values meet a bound, and prints them. It takes no more values once
/// enough have, so a test that builds a world for each seed pays only for the runs that it needs.
#[track_caller]
pub fn assert_share<T: Debug>(
    what: &str,
    share: f64,
    values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    meets: impl Fn(&T) -> bool,
) {
    let values = values.into_iter();
    let (count, mut met) = (values.len(), 0);
    let needed = (share * count as f64).ceil() as usize;
    assert!(needed > 0, "{what}: there are no seeds");
    println!("{what}, where {needed} of {count} seeds must meet the bound:");
    for (seed, value) in values.enumerate() {
        let is_met = meets(&value);
        met += usize::from(is_met);
        println!("  {seed}: {value:?}{}", if is_met { "" } else { " misses" });
        if met >= needed && seed_multiplier().is_none() {
            break;
        }
    }
    assert!(met >= needed, "{what}: only {met} of {count} seeds meet the bound, and {needed} must");
}
