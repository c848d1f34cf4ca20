// What measuring keeps for each lane.

struct Measurement {
    // Where its speed is measured from.
    position: vec3i,
    // WAS_CLEAR, WRONG_SIDE, PRESSED_IN, CROSSED, JOINTED and WAS_IDLE.
    flags: u32,
    // When it was last measured: its joint's gap and its joint's angle past a limit, and its body's overlap.
    errors: vec3f,
    // See `Observation`.
    contact_ends: u32,
}
