// Holds an agent's hand to a point or a rail.
//
// slot of COLUMN_LIMB   value                                    word
// the upper arm's       the point, in metres from the origin     1 while it is to hold on
// the forearm's         from there to the rail's other end       how far the hand has come, from 0 to 1
#import sim/agents/two_bone

// Seconds in which a hand takes hold or lets go, and the reach of the arm past which it does.
const GRIPPING_TIME = 0.2;
const LONGEST_GRIP = 1.2;

// Returns whether it holds on.
fn place_hand(limb: Limb) -> bool {
    let grip = solver_state[slot(base_of(limb.upper), COLUMN_LIMB)];
    let rail = solver_state[slot(base_of(limb.lower), COLUMN_LIMB)];
    if grip.word == 0u && rail.word == 0u {
        return false;
    }
    var chain = chain_of(limb);
    chain.ankle = goal_of(limb.end).position;
    let start = grip.value - offset(vec3i(0), owner);
    let along = saturate(dot(chain.hip - start, rail.value) / max(dot(rail.value, rail.value), 1e-12));
    let point = start + along * rail.value;
    let holds = grip.word != 0u && distance(point, chain.hip) < LONGEST_GRIP * reach_of(chain);
    let change = select(-job.dt, job.dt, holds) / (GRIPPING_TIME * pace_factor(agent));
    let share = saturate(bitcast<f32>(rail.word) + change);
    solver_state[slot(base_of(limb.lower), COLUMN_LIMB)].word = bitcast<u32>(share);
    reach_for(limb, chain, mix(chain.ankle, point, smoothstep(0.0, 1.0, share)), vec4f(0.0, 0.0, 0.0, 1.0));
    return holds;
}
