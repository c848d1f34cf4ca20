//! Numbers that depend only on a seed and on what they are for, so that changing a count disturbs nobody else.

use crate::geometry::random::{split_mix, uniform};

/// What a number is drawn for. Each purpose has its own stream, so varying one thing leaves the others as they were.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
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
}

/// The numbers of one crowd or event.
#[derive(Clone, Copy)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64, owner: usize) -> Self {
        Self(split_mix(split_mix(seed.wrapping_add(1)) ^ owner as u64))
    }

    /// For a table of a list, so that adding a crowd disturbs no prop, and adding a prop no shot.
    pub(super) fn of_table(seed: u64, (list, number): (&str, usize)) -> Self {
        let mix = |seed: u64, letter: u8| split_mix(seed ^ u64::from(letter));
        Self::new(if list == "crowd" { seed } else { list.bytes().fold(seed, mix) }, number)
    }

    /// A seed for the draws that the GPU makes.
    pub(super) fn word(self, purpose: Purpose) -> u32 {
        split_mix(self.0 ^ purpose as u64) as u32
    }

    /// In [0, 1).
    pub(super) fn share(self, purpose: Purpose, index: usize) -> f32 {
        uniform(split_mix(self.0 ^ purpose as u64).wrapping_add(index as u64)) as f32
    }

    /// In [-1, 1).
    pub(super) fn either_way(self, purpose: Purpose, index: usize) -> f32 {
        2.0 * self.share(purpose, index) - 1.0
    }
}
