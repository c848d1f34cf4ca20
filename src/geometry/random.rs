//! Repeatable numbers from a counter.

/// SplitMix64's output for a counter.
pub(crate) fn split_mix(counter: u64) -> u64 {
    let z = counter.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// A number in [0, 1) from the top 24 bits of that.
pub(crate) fn uniform(counter: u64) -> f64 {
    (split_mix(counter) >> 40) as f64 / f64::from(1 << 24)
}
