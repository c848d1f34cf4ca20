// Bounding boxes in whole BOX_UNITs. Integer tests give both bodies of a pair the same answer.

// Up to 32 consecutive bodies of one ragdoll.
struct Group {
    low: vec3i,
    // The first body's index and the number of bodies: see `group_key`.
    key: u32,
    high: vec3i,
    // The next group in the same slot of the grid, or NONE.
    next: u32,
    level: u32,
}

// A box packed by `pack_box`, with a word: a body's group, or a neighbour's key.
// `neighbours` starts with an entry for each group, whose x and y are where its list starts and ends.
struct PackedBox {
    sides: vec3u,
    word: u32,
}

// The level of an isolated ragdoll's group, which is in no cell. Its key is the ragdoll's first body, and `next` its
// number of bodies.
const NO_LEVEL = 31u;
// Marks the key of a group that is too large for its packed box to be trusted.
const OVERSIZED = 1u << 31u;
// Marks the key of a sleeping group.
const SLEEPING = 1u << 30u;
const LARGEST_PACKED = 1 << 13u;
// Added to a pair's reach, in metres, for what a step's contacts and joints do to the velocities.
const MARGIN = 0.02;

// Keys sort as the groups' bodies do.
fn group_key(first_body: u32, count: u32) -> u32 {
    return (first_body << 5u) | (count - 1u);
}

fn first_body_of(key: u32) -> u32 {
    return (key & ~(OVERSIZED | SLEEPING)) >> 5u;
}

fn body_count_of(key: u32) -> u32 {
    return (key & 31u) + 1u;
}

// Keeps 15 bits of each side. Boxes a multiple of 256 m apart seem to meet, and the exact test parts them.
fn pack_box(low: vec3i, high: vec3i) -> vec3u {
    return (vec3u(low) & vec3u(0x7fffu)) | ((vec3u(-high) & vec3u(0x7fffu)) << vec3u(16u));
}

// Turns (low, -high) into (high, -low), with a guard bit above each that stops borrows.
fn box_probe(sides: vec3u) -> vec3u {
    let swapped = (sides >> vec3u(16u)) | (sides << vec3u(16u));
    return (vec3u(0x80008000u) - swapped) | vec3u(0x80008000u);
}

// One subtraction compares both sides on an axis; bit 14 of each half is the sign.
fn boxes_meet(probe: vec3u, sides: vec3u) -> bool {
    let room = probe - sides;
    return ((room.x | room.y | room.z) & 0x40004000u) == 0u;
}
