// For kernels in which one invocation is one ragdoll, and walks its lanes.
#import sim/solver_state
#import sim/ragdoll
#import sim/status

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;

// The invocation's ragdoll, which is written back at the end.
var<private> me: Ragdoll;
var<private> my_id: u32;
var<private> my_lanes: u32;
var<private> my_bodies: u32;

// Returns whether this invocation has a ragdoll with none of the flags `unwanted`.
fn load_ragdoll(id: vec3u, local: u32, unwanted: u32) -> bool {
    let index = workgroup_index(id) * 64u + local;
    if has_overflowed_except(0u) || index >= page.ragdolls {
        return false;
    }
    my_id = page.first_ragdoll + index;
    if unwanted != 0u && has(ragdolls[my_id].flags, unwanted) {
        return false;
    }
    me = ragdolls[my_id];
    my_lanes = lane_count_of(me);
    my_bodies = body_count_of_ragdoll(me);
    return true;
}

fn base_of(lane: u32) -> u32 {
    return base_in_page(me.first_lane + lane - page.first_workgroup * LANES);
}

fn template_at(lane: u32) -> u32 {
    return template_of(bodies[me.first_lane + lane].info);
}

// The child of the root that a body hangs from; for the root itself, its first.
fn branch_of(body: u32) -> u32 {
    var lane = max(body, 1u);
    for (var depth = 0u; depth < my_bodies && templates[template_at(lane)].joint.parent != 0u; depth++) {
        lane = templates[template_at(lane)].joint.parent;
    }
    return lane;
}

fn velocity_of(lane: u32) -> vec3f {
    return solver_state[slot(base_of(lane), COLUMN_VELOCITY)].value;
}

fn spin_of(lane: u32) -> vec3f {
    return solver_state[slot(base_of(lane), COLUMN_SPIN)].value;
}

// Changes the prediction that others read by as much.
fn add_motion(lane: u32, velocity: vec3f, spin: vec3f) {
    solver_state[slot(base_of(lane), COLUMN_VELOCITY)].value += velocity;
    solver_state[slot(base_of(lane), COLUMN_SPIN)].value += spin;
    bodies[me.first_lane + lane].velocity += velocity;
    bodies[me.first_lane + lane].spin += spin;
}

// In kilograms. It is UNLIMITED if the root is pinned.
fn whole_mass() -> f32 {
    let kind = template_at(0u);
    let inverse = templates[kind].inverse_mass * templates[kind].mass_share;
    return select(UNLIMITED, me.mass_factor / max(inverse, 1e-30), inverse > 0.0);
}

// The tallest thing that a controlled character steps onto, in metres: 45 cm for a person.
fn step_height() -> f32 {
    return 0.25 * templates[template_at(0u)].rig_size * bodies[me.first_lane].scale;
}
