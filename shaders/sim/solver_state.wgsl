// What only a lane itself reads. Each workgroup has COLUMNS columns of LANES slots, so reads coalesce.
//
// column                   value                                   word
// COLUMN_VELOCITY          velocity                                first pair in even steps, or NONE
// COLUMN_SPIN              spin                                    first pair in odd steps, or NONE
// COLUMN_GROUND (2)        impulse on each of the two caps         this step's `Observation`
// COLUMN_JOINT             the joint's multipliers, at JOINT_*     its load; the root's closings; its turns
// COLUMN_CONTROL           the same for the control joint
// COLUMN_TARGET (4)        the control joint's parent: see `load_target`
// COLUMN_FACTORS           gravity, stiffness and weight factors   the lane's private flags
// COLUMN_MOTOR (2)         the joint's animated rotation; its spin its w; the motor's strength
// COLUMN_YIELD             how far a controlled body has given way what has pressed it in this step
// COLUMN_ALLOWANCE         the angles that the joint is allowed    the gap
// COLUMN_GOAL (2)          where an agent's clip wants the body: see sim/agents/goals
// COLUMN_LIMB              what an agent's limb is doing: see sim/agents/feet and hands
// COLUMN_HIT               the step's contact impulses
// COLUMN_SWEEP_VELOCITY    the velocity that this step's pairs were listed for
// COLUMN_STATICS           contacts with static geometry: see sim/contacts/statics
// COLUMN_MANIFOLDS (2)                                             first manifold in even and in odd steps
// COLUMN_COMPLEX (5)       what its pairs do in this substep, if any is complex: see sim/solve/contact_sum
// COLUMN_SLEEP_POSES (4)   two earlier poses, that sleep is judged by: see `store_sleep_pose`
// COLUMN_CACHED_PAIRS      a sleeper's contact impulses            their partners
//
// A world has only the columns that its features need.
#import common/body
#import sim/job

// In the word of COLUMN_YIELD: in this step the body has been pressed by another ragdoll, and by a steep face.
const TOUCHES_BODY = 1u;
const TOUCHES_WALL = 2u;

struct Slot {
    value: vec3f,
    word: u32,
}

// One side of a contact. A body's pairs are consecutive, and sorted by partner.
struct Pair {
    // On the body with the lower index, in the last substep.
    impulse: vec3f,
    // The other body's index, with LAST_PAIR on the last of the list.
    partner: u32,
}

var<uniform> page: Page;
var<storage, read_write> solver_state: array<Slot>;

// The index of a lane's slot in column 0, for a workgroup of this page.
fn state_base(workgroup: u32, lane: u32) -> u32 {
    return workgroup * COLUMNS * LANES + lane;
}

// For a lane of this page: the same, and its index in `bodies`.
fn base_in_page(lane: u32) -> u32 {
    return state_base(lane / LANES, lane % LANES);
}

fn body_in_page(lane: u32) -> u32 {
    return page.first_workgroup * LANES + lane;
}

fn slot(base: u32, column: u32) -> u32 {
    return base + column * LANES;
}

fn pair_list_column(step: u32) -> u32 {
    return COLUMN_VELOCITY + (step & 1u);
}

fn has_complex_pair(base: u32) -> bool {
    return COMPLEX_PAIRS && solver_state[slot(base, COLUMN_COMPLEX)].word != 0u;
}

struct Factors {
    gravity: f32,
    stiffness: f32,
    weight: f32,
    flags: u32,
}

fn load_factors(base: u32) -> Factors {
    if !FACTORS {
        return Factors(1.0, 1.0, 1.0, 0u);
    }
    let factors = solver_state[slot(base, COLUMN_FACTORS)];
    return Factors(factors.value.x, factors.value.y, factors.value.z, factors.word);
}

fn load_allowances(base: u32, flags: u32) -> vec4f {
    if ANIMATION && has(flags, HAS_ALLOWANCE) {
        let allowances = solver_state[slot(base, COLUMN_ALLOWANCE)];
        return vec4f(allowances.value, bitcast<f32>(allowances.word));
    }
    return vec4f(0.0);
}

fn set_private_flags(base: u32, which: u32, on: bool) {
    solver_state[slot(base, COLUMN_FACTORS)].word = with_bits(solver_state[slot(base, COLUMN_FACTORS)].word, which, on);
}

fn load_rotation(at: u32) -> vec4f {
    return vec4f(solver_state[at].value, bitcast<f32>(solver_state[at].word));
}

fn store_rotation(at: u32, rotation: vec4f) {
    solver_state[at] = Slot(rotation.xyz, bitcast<u32>(rotation.w));
}

// A body's pose and motion, in four columns from `first` on. It comes back with an infinite mass.
fn load_state(base: u32, first: u32, info: u32, scale: f32) -> Body {
    let velocity = solver_state[slot(base, first + 1u)];
    let spin = solver_state[slot(base, first + 2u)];
    let position = vec3i(vec3u(velocity.word, spin.word, solver_state[slot(base, first + 3u)].word));
    return Body(position, info, load_rotation(slot(base, first)), velocity.value, 0.0, spin.value, scale);
}

fn store_state(base: u32, first: u32, body: Body) {
    store_rotation(slot(base, first), body.rotation);
    solver_state[slot(base, first + 1u)] = Slot(body.velocity, u32(body.position.x));
    solver_state[slot(base, first + 2u)] = Slot(body.spin, u32(body.position.y));
    solver_state[slot(base, first + 3u)].word = u32(body.position.z);
}

// A copy of the body, where its control joint wants it.
fn load_target(base: u32, scale: f32) -> Body {
    return load_state(base, COLUMN_TARGET, 0u, scale);
}

fn store_target(base: u32, target_body: Body) {
    store_state(base, COLUMN_TARGET, target_body);
}
