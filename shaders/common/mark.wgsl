// What measuring keeps for each lane.

struct Mark {
    // Where its speed is measured from.
    position: vec3i,
    // WAS_ABOVE and CROSSED.
    flags: u32,
    // In the last sample: its joint's gap and its joint's angle past a limit, and its body's overlap.
    errors: vec3f,
    // Twice its body's share of the contacts in that sample: a contact between two bodies is counted by both.
    contact_ends: u32,
}
