// Random numbers with no state.

// A number in [0, 1) that depends only on its arguments (the finaliser of MurmurHash3).
fn random_unit(seed: u32, id: u32) -> f32 {
    var bits = seed + id * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return f32((bits ^ (bits >> 16u)) >> 8u) / 16777216.0;
}
