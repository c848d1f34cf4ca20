// What measuring keeps for each lane.

struct Measurement {
    // Where its speed is measured from.
    position: vec3i,
    // WAS_CLEAR, WRONG_SIDE, PRESSED_IN, CROSSED, JOINTED and WAS_IDLE, below the joint's allowances.
    flags: u32,
    // When it was last measured: its joint's gap and its joint's angle past a limit, and its body's overlap.
    errors: vec3f,
    // See `Observation`.
    contact_ends: u32,
}

const ALLOWANCE_UNITS = vec2f(ALLOWED_GAP_UNIT, ALLOWED_ANGLE_UNIT);
const ALLOWANCE_SHIFTS = vec2u(ALLOWANCE_SHIFT, ALLOWANCE_SHIFT + ALLOWANCE_BITS);
const MOST_ALLOWED = vec2u((1u << ALLOWANCE_BITS) - 1u);

fn allowances_in(flags: u32) -> vec2f {
    return vec2f((vec2u(flags) >> ALLOWANCE_SHIFTS) & MOST_ALLOWED) * ALLOWANCE_UNITS;
}

fn with_allowances(flags: u32, allowances: vec2f) -> u32 {
    let fields = min(vec2u(round(allowances / ALLOWANCE_UNITS)), MOST_ALLOWED) << ALLOWANCE_SHIFTS;
    return (flags & ((1u << ALLOWANCE_SHIFT) - 1u)) | fields.x | fields.y;
}
