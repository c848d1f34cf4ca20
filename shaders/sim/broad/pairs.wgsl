// Lists what each body may touch during the step, and carries over the impulses of its last list.
// One invocation is one lane.
#import sim/capsule
#import sim/own
#import sim/roster
#import sim/status
#import sim/broad/body_search
#import sim/contacts/solid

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
var<private> my_capsule: Capsule;
var<private> my_tip_speed: f32;
var<private> cache: array<u32, CACHED>;
var<private> found: u32;
var<private> first: u32;
var<private> room: u32;
// The first pair of the old list that the merge has not passed, or NONE.
var<private> old: u32;

// Both bodies run this on the same numbers in the same order, so both or neither list the pair.
fn may_touch(other: Body, is_lower: bool) -> bool {
    let theirs = capsule_of(other, templates[template_of(other.info)].shape);
    let a = select_capsule(theirs, my_capsule, is_lower);
    let b = select_capsule(my_capsule, theirs, is_lower);
    let apart = offset(select(other.position, me.position, is_lower), select(me.position, other.position, is_lower));
    let speeds = vec2f(my_tip_speed, tip_speed(other, templates[template_of(other.info)].shape));
    let tips = max(speeds.x, speeds.y) + min(speeds.x, speeds.y);
    let is_near = capsule_gap(a, b, apart) < MARGIN + job.dt * (length(me.velocity - other.velocity) + tips);
    return is_near && filters_meet(filter_of(me), filter_of(other));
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
    // A body that has just woken has no old list, only what it put by when it fell asleep.
    for (var plane = 0u; SLEEP && has(me.info, WOKEN) && plane < PARKED_PAIRS; plane++) {
        let parked = own[slot(base, PLANE_PARKED + plane)];
        impulse = select(impulse, parked.value, parked.word == partner);
    }
    pairs[first + place] = Pair(impulse, partner | select(0u, LAST_PAIR, place + 1u == room));
}

fn visit_body(other: u32) {
    let body = bodies[other];
    // A controlled body wakes a sleeper if it moves, and is not to give way to one.
    let is_idle = has(me.info, CONTROLLED) && has(body.info, ASLEEP);
    if !can_collide(me.info, body.info) || is_idle || !may_touch(body, index < other) {
        return;
    }
    if found < room {
        write_pair(found, other);
    } else if found < CACHED {
        cache[found] = other;
    }
    found++;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = awake_workgroup(id);
    if workgroup == NONE {
        return;
    }
    let is_running = !stalled_except(PAIR_POOLS);
    base = own_base(workgroup, lane);
    index = (page.first_workgroup + workgroup) * LANES + lane;
    me = bodies[index];
    my_capsule = capsule_of(me, templates[template_of(me.info)].shape);
    my_tip_speed = tip_speed(me, templates[template_of(me.info)].shape);
    if lane == 0u {
        atomicStore(&workgroup_pairs, 0u);
    }
    workgroupBarrier();
    if is_running && !has(me.info, ASLEEP) {
        search_bodies(index, me.info);
    }
    // Where a list lies depends on scheduling; what it holds does not.
    let within_workgroup = atomicAdd(&workgroup_pairs, found);
    workgroupBarrier();
    if lane == 0u {
        workgroup_first = atomicAdd(&status.pairs[page.index], atomicLoad(&workgroup_pairs));
    }
    workgroupBarrier();
    if !is_running {
        return;
    }
    let half = arrayLength(&pairs) / 2u;
    room = claim(page.pool, half, workgroup_first + within_workgroup, found);
    first = (job.step & 1u) * half + workgroup_first + within_workgroup;
    old = select(own[slot(base, pair_list_plane(job.step + 1u))].word, NONE, has(me.info, WOKEN));
    if old != NONE {
        old += (~job.step & 1u) * half;
    }
    if found <= CACHED {
        for (var place = 0u; place < room; place++) {
            write_pair(place, cache[place]);
        }
    } else {
        found = 0u;
        search_bodies(index, me.info);
    }
    own[slot(base, pair_list_plane(job.step))].word = select(NONE, workgroup_first + within_workgroup, room > 0u);
    report_unfinished_search();
}
