// Lists what each body may touch during the step, and carries over the impulses of its last list.
// One invocation is one active lane.
#import sim/template_rows
#import sim/capsule
#import sim/solver_state
#import sim/active_list
#import sim/status
#import sim/broad/body_search
#import sim/contacts/solid
#import sim/metrics/stored_observation

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
// The two halves hold the lists of even and odd steps.
var<storage, read_write> pairs: array<Pair>;

// Most lists fit here. A longer one takes a second search, which writes straight to `pairs`.
const CACHED = 24u;
const WANTED_MARKS = 0u;

var<workgroup> workgroup_pairs: atomic<u32>;
var<workgroup> workgroup_first: u32;

var<private> index: u32;
var<private> base: u32;
var<private> me: Body;
var<private> cache: array<u32, CACHED>;
var<private> found: u32;
var<private> is_complex: bool;
var<private> first: u32;
var<private> room: u32;
// The first pair of the old list that the merge has not passed, or NONE.
var<private> old: u32;

// The gap between the capsules round two bodies, and how much of it may close in the step. Both bodies run this on the
// same numbers in the same order, so both or neither list the pair.
fn gap_and_reach(first: Body, first_shape: Shape, second: Body, second_shape: Shape) -> vec2f {
    let apart = offset(first.position, second.position);
    let tips = tip_speed(first, first_shape) + tip_speed(second, second_shape);
    return vec2f(
        capsule_gap(capsule_of(first, first_shape), capsule_of(second, second_shape), apart),
        MARGIN + job.dt * (length(first.velocity - second.velocity) + tips),
    );
}

// Both lists are sorted by partner, so one merge finds each old impulse.
fn write_pair(place: u32, partner: u32) {
    var impulse = vec3f(0.0);
    while old != NONE {
        let pair = pairs[old];
        let old_partner = pair.partner & ~LAST_PAIR;
        if old_partner > partner {
            break;
        }
        impulse = select(impulse, pair.impulse, old_partner == partner);
        old = select(old + 1u, NONE, has(pair.partner, LAST_PAIR));
    }
    // A body that has just woken has no old list, only what it cached when it fell asleep.
    for (var column = 0u; SLEEP && has(me.info, WOKEN) && column < CACHED_PAIRS; column++) {
        let parked = solver_state[slot(base, COLUMN_CACHED_PAIRS + column)];
        impulse = select(impulse, parked.value, parked.word == partner);
    }
    pairs[first + place] = Pair(impulse, partner | select(0u, LAST_PAIR, place + 1u == room));
}

fn visit_body(other: u32) {
    let body = bodies[other];
    let mine = shape_of(me);
    let theirs = shape_of(body);
    let is_first = index < other;
    let near = gap_and_reach(
        select_body(body, me, is_first),
        select_shape(theirs, mine, is_first),
        select_body(me, body, is_first),
        select_shape(mine, theirs, is_first),
    );
    if near.x >= near.y || !can_meet(me, body) {
        return;
    }
    // Other shapes are listed even if they are not solved, for `find_manifolds` to measure.
    if is_one_capsule(mine) && is_one_capsule(theirs) {
        observe_capsules(me, body, near.x);
        if !solves_contact(me, body) {
            return;
        }
    }
    is_complex |= !is_one_capsule(mine) | !is_one_capsule(theirs)
        | (SWEPT && has(mine.flags | theirs.flags, SINGLE_BODY));
    if found < room {
        write_pair(found, other);
    } else if found < CACHED {
        cache[found] = other;
    }
    found++;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !is_listed_workgroup(workgroup_index(id)) {
        return;
    }
    let lane = active_lane(workgroup_index(id), local);
    let is_running = lane != NONE && !has_overflowed_except(PAIR_POOLS);
    if local == 0u {
        atomicStore(&workgroup_pairs, 0u);
    }
    workgroupBarrier();
    if is_running {
        base = base_in_page(lane);
        index = body_in_page(lane);
        me = bodies[index];
        search_bodies(index, me.info);
    }
    // Where a list lies depends on scheduling; what it holds does not.
    let within_workgroup = atomicAdd(&workgroup_pairs, found);
    workgroupBarrier();
    if local == 0u {
        workgroup_first = atomicAdd(&status.pairs[page.index], atomicLoad(&workgroup_pairs));
    }
    workgroupBarrier();
    if !is_running {
        return;
    }
    let half = arrayLength(&pairs) / 2u;
    room = claim(page.pool, half, workgroup_first + within_workgroup, found);
    first = (job.step & 1u) * half + workgroup_first + within_workgroup;
    old = select(solver_state[slot(base, pair_list_column(job.step + 1u))].word, NONE, has(me.info, WOKEN));
    if old != NONE {
        old += (~job.step & 1u) * half;
    }
    if found <= CACHED {
        for (var place = 0u; place < room; place++) {
            write_pair(place, cache[place]);
        }
    } else {
        found = 0u;
        observed = Observation();
        search_bodies(index, me.info);
    }
    store_observation(base);
    if COMPLEX_PAIRS {
        solver_state[slot(base, COLUMN_COMPLEX)].word = u32(is_complex);
    }
    if SHAPES {
        // No manifolds, unless `find_manifolds` makes some.
        solver_state[slot(base, COLUMN_MANIFOLDS + (job.step & 1u))].word = 0u;
    }
    if SWEPT || LEVEL {
        solver_state[slot(base, COLUMN_SWEEP_VELOCITY)].value = me.velocity;
    }
    solver_state[slot(base, pair_list_column(job.step))].word =
        select(NONE, workgroup_first + within_workgroup, room > 0u);
    report_truncated_loops();
}
