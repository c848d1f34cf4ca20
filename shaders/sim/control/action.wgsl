// One thing to do to a ragdoll. `sim/pack/event_compiler.rs` says what each kind keeps in which field.
#import common/body

struct Action {
    position: vec3i,
    kind: u32,
    vector: vec3f,
    word: u32,
    numbers: vec4f,
    // A bit for each lane that it applies to.
    lanes: array<vec4u, 2>,
}

fn applies_to(action: Action, lane: u32) -> bool {
    let row = select(action.lanes[0], action.lanes[1], lane >= 128u);
    return ((row[lane / 32u % 4u] >> (lane % 32u)) & 1u) != 0u;
}

// Metres between two places that may be at opposite edges of the world, where `offset` would overflow.
fn far_offset(start: vec3i, end: vec3i) -> vec3f {
    return 2.0 * offset(start >> vec3u(1u), end >> vec3u(1u));
}

fn for_every_lane() -> Action {
    var action: Action;
    action.lanes = array(vec4u(NONE), vec4u(NONE));
    return action;
}
