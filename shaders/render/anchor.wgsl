// A point that others are measured from. It may lie far outside the range of the bodies' positions.

struct Anchor {
    // In units of 2^COARSE_SHIFT POSITION_UNITs from the world's origin.
    coarse: vec3i,
    // Metres from there.
    rest: vec3f,
}

// Subtracts in fixed point, in two parts so that nothing wraps.
fn from_anchor(anchor: Anchor, position: vec3i) -> vec3f {
    let coarse = (position >> vec3u(COARSE_SHIFT)) - anchor.coarse;
    let fine = position & vec3i((1i << COARSE_SHIFT) - 1i);
    return (vec3f(coarse) * f32(1u << COARSE_SHIFT) + vec3f(fine)) * POSITION_UNIT - anchor.rest;
}
