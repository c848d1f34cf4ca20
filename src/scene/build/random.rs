//! Counter-based random numbers, which depend only on a seed, a stream and an index.

use crate::geometry::random::{split_mix, uniform};

/// Each purpose has its own stream, so that varying one thing leaves the others unchanged.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Layout = 1,
    Position = 2,
    Heading = 3,
    Scale = 4,
    Velocity = 5,
    Shove = 6,
    Phase = 7,
    Clip = 8,
    ClipSpeed = 9,
    Selection = 10,
    Death = 11,
    Reactions = 12,
}

/// The generator of one crowd, prop, shot or event.
#[derive(Clone, Copy)]
pub(super) struct Rng(u64);

impl Rng {
    pub(super) fn new(seed: u64, owner: usize) -> Self {
        Self(split_mix(split_mix(seed.wrapping_add(1)) ^ owner as u64))
    }

    /// Seeded by the list's name too, so that adding a crowd does not change the props or shots.
    pub(super) fn of_table(seed: u64, (list, number): (&str, usize)) -> Self {
        let mix = |seed: u64, letter: u8| split_mix(seed ^ u64::from(letter));
        Self::new(if list == "crowd" { seed } else { list.bytes().fold(seed, mix) }, number)
    }

    /// A seed for the draws that the GPU makes.
    pub(super) fn gpu_seed(self, stream: Stream) -> u32 {
        split_mix(self.0 ^ stream as u64) as u32
    }

    /// In [0, 1).
    pub(super) fn uniform(self, stream: Stream, index: usize) -> f32 {
        uniform(split_mix(self.0 ^ stream as u64).wrapping_add(index as u64)) as f32
    }

    /// In [-1, 1).
    pub(super) fn signed(self, stream: Stream, index: usize) -> f32 {
        2.0 * self.uniform(stream, index) - 1.0
    }
}
