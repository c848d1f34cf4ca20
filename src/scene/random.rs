//! Numbers that depend only on a seed and on what they are for, so that changing a count disturbs nobody else.

/// SplitMix64's output for a counter.
pub(super) fn split_mix(counter: u64) -> u64 {
    let z = counter.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// A number in [0, 1) from the top 24 bits of that.
pub(super) fn uniform(counter: u64) -> f64 {
    (split_mix(counter) >> 40) as f64 / f64::from(1 << 24)
}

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
}

/// The numbers of one crowd or event.
#[derive(Clone, Copy)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64, owner: usize) -> Self {
        Self(split_mix(split_mix(seed.wrapping_add(1)) ^ owner as u64))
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
