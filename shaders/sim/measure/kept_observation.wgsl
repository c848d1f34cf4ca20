// Passes a body's observation from kernel to kernel within a step, in the words of the ground's planes.
#import sim/own
#import sim/measure/observation

const OBSERVED_FLAG_BITS = 8u;

fn load_observation(base: u32) {
    let word = own[slot(base, PLANE_GROUND + 1u)].word;
    let deepest = bitcast<f32>(own[slot(base, PLANE_GROUND)].word);
    observed = Observation(deepest, word >> OBSERVED_FLAG_BITS, word & ((1u << OBSERVED_FLAG_BITS) - 1u));
}

fn store_observation(base: u32) {
    own[slot(base, PLANE_GROUND)].word = bitcast<u32>(observed.deepest);
    own[slot(base, PLANE_GROUND + 1u)].word = observed.contact_ends << OBSERVED_FLAG_BITS | observed.flags;
}
