// A body's contacts with other bodies, unless both are one capsule: a list of manifolds, one for each pair of
// colliders, in the order of partner and key. Both bodies keep the same numbers, with the lower index as the first.
//
// slot              value                                   word
// 0                 the normal, toward the first body       the partner, and above it the number of points
// 1                 the radii of the first and the second   the next manifold, or NONE
// 2                 the material                            the key: the two colliders' places in their bodies
// for each point    its anchor, in the first body's frame
//                   its anchor, in the second body's frame
//                   the last impulse
#import sim/solver_state

// The two halves hold the lists of even and odd steps. Links count from the start of their half.
var<storage, read_write> manifolds: array<Slot>;

const PARTNER_MASK = (1u << POINTS_SHIFT) - 1u;

fn manifold_half(step: u32) -> u32 {
    return (step & 1u) * (arrayLength(&manifolds) / 2u);
}

// It is stored plus one, so that a cleared slot has NONE.
fn first_manifold(base: u32, step: u32) -> u32 {
    return solver_state[slot(base, COLUMN_MANIFOLDS + (step & 1u))].word - 1u;
}

fn set_first_manifold(base: u32, first: u32) {
    solver_state[slot(base, COLUMN_MANIFOLDS + (job.step & 1u))].word = first + 1u;
}
