// The stretch of a line that is inside a convex shape, found by clipping.

// Metres.
const ENDLESS = 1e9;

// It is empty if `entry` is over `exit`.
struct Chord {
    entry: f32,
    exit: f32,
    // At the entry.
    normal: vec3f,
}

fn whole_line() -> Chord {
    return Chord(-ENDLESS, ENDLESS, vec3f(0.0));
}

// Keeps what is behind a plane: a normal, and the distance along it.
fn clipped(chord: Chord, plane: vec4f, start: vec3f, direction: vec3f) -> Chord {
    let closing = -dot(plane.xyz, direction);
    let distance = (dot(plane.xyz, start) - plane.w) / select(closing, 1e-12, abs(closing) < 1e-12);
    let leaves = closing <= -1e-12;
    let enters = !leaves && distance > chord.entry;
    return Chord(
        select(chord.entry, distance, enters),
        select(chord.exit, min(chord.exit, distance), leaves),
        select(chord.normal, plane.xyz, enters),
    );
}
