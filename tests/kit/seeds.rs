//! `THRONG_SEEDS=8` makes a test of something chaotic run eight times as many seeds.

use std::ops::Range;

pub fn seed_multiplier() -> Option<usize> {
    std::env::var("THRONG_SEEDS").ok().map(|text| text.parse().expect("THRONG_SEEDS is not a whole number"))
}

/// The seeds of a test that usually runs `count`.
pub fn seeds(count: usize) -> Range<usize> {
    0..count * seed_multiplier().unwrap_or(1).max(1)
}
