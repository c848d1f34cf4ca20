// Passes a body's observation from kernel to kernel within a step, in the words of the ground's columns.
#import sim/solver_state
#import sim/metrics/observation

const OBSERVED_FLAG_BITS = 8u;

fn load_observation(base: u32) {
    let word = solver_state[slot(base, COLUMN_GROUND + 1u)].word;
    let deepest = bitcast<f32>(solver_state[slot(base, COLUMN_GROUND)].word);
    observed = Observation(deepest, word >> OBSERVED_FLAG_BITS, word & ((1u << OBSERVED_FLAG_BITS) - 1u));
}

fn store_observation(base: u32) {
    solver_state[slot(base, COLUMN_GROUND)].word = bitcast<u32>(observed.deepest);
    solver_state[slot(base, COLUMN_GROUND + 1u)].word = observed.contact_ends << OBSERVED_FLAG_BITS | observed.flags;
}
