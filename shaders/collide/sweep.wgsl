// Conservative advancement. A contact's plane has no edges, so it would stop a fast body that is only passing
// by. Moving the body up to that plane and looking again, until it touches or is clear, gives the plane that it
// really hits.

// Metres within which a sweep has arrived.
const ARRIVAL_GAP = 0.001;
// Metres of travel under which a plane is as good as the shape.
const SHORTEST_SWEEP = 0.02;
// Each turn at least halves what is left of even a grazing path.
const MAX_ADVANCES = 12u;

struct Sweep {
    // Of the first shape, as seen from the second.
    travel: vec3f,
    // The share of that which has been made.
    share: f32,
    turns_left: u32,
}

fn start_sweep(travel: vec3f) -> Sweep {
    return Sweep(travel, 0.0, select(0u, MAX_ADVANCES, dot(travel, travel) > SHORTEST_SWEEP * SHORTEST_SWEEP));
}

fn advanced(sweep: Sweep) -> vec3f {
    return sweep.travel * sweep.share;
}

// How far the rest of the travel goes into a plane whose normal is toward the first shape.
fn approach_left(sweep: Sweep, normal: vec3f) -> f32 {
    return max(-dot(sweep.travel, normal), 0.0) * (1.0 - sweep.share);
}

// Given the gap and normal where the shape is now, returns whether it was moved on.
fn advance(sweep: ptr<function, Sweep>, gap: f32, normal: vec3f) -> bool {
    let left = approach_left(*sweep, normal);
    let goes_on = (*sweep).turns_left > 0u && gap > ARRIVAL_GAP && gap < left;
    if goes_on {
        (*sweep).share += (1.0 - (*sweep).share) * (gap - 0.5 * ARRIVAL_GAP) / left;
        (*sweep).turns_left--;
    }
    return goes_on;
}

// A plane that the shape has gone past says nothing of where it started.
fn has_passed(sweep: Sweep, normal: vec3f) -> bool {
    return dot(advanced(sweep), normal) > ARRIVAL_GAP;
}
