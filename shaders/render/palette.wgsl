// The colours of ragdolls.

// In sRGB: warm and cool hues of like strength, with a light and a dark one to part neighbours in a pile.
const PALETTE = array(
    0xe4572eu, 0xf28f3bu, 0xf4c145u, 0x8cb85cu, 0x2a9d8fu, 0x58b4d1u, 0x3572b8u, 0x8467b5u, 0xd9587eu, 0xc4b8eau,
    0x44597au,
);
const PALETTE_SIZE = 11u;
// How much darker a ragdoll can be than its palette entry, and a body than its ragdoll.
const RAGDOLL_SHADE = 0.1;
const BODY_SHADE = 0.08;

// The PCG hash (Jarzynski and Olano, Hash Functions for GPU Rendering, 2020).
fn scramble(seed: u32) -> u32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// In sRGB.
fn colour_of(lane: u32, root: u32) -> vec3f {
    var palette = PALETTE;
    let ragdoll = scramble(root);
    let shade = RAGDOLL_SHADE * unpack4x8unorm(ragdoll).w + BODY_SHADE * unpack4x8unorm(scramble(lane)).x;
    return unpack4x8unorm(palette[ragdoll % PALETTE_SIZE]).zyx * (1.0 - shade);
}
