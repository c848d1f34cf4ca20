// Takes out of each body's list the pairs that are not of two capsules, and makes their manifolds for the step,
// handing on the impulses of the last ones. One invocation is one body that has a complex pair.
#import collide/sweep
#import sim/complex_list
#import sim/status
#import sim/contacts/collider_pairs
#import sim/contacts/manifolds
#import sim/contacts/material
#import sim/contacts/reach
#import sim/contacts/solid
#import sim/metrics/stored_observation
#import sim/metrics/observe_colliders

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> pairs: array<Pair>;

// The cosine of the angle between two normals past which impulses are not handed on.
const SAME_SURFACE = 0.9;

// The cosine of the angle by which a normal must turn in one step for a body to have gone through.
const FAR_SIDE_TURN = -0.5;

var<private> me: Body;
// Of the pair of bodies in hand.
var<private> other: Body;
var<private> am_first: bool;
var<private> partner: u32;
var<private> rotations: mat2x4f;
var<private> apart: vec3f;
var<private> travel: vec3f;
var<private> reach: f32;
var<private> has_history: bool;
// The ends of the new list, and the first manifold of the old one that the merge has not passed.
var<private> head: u32;
var<private> tail: u32;
var<private> old: u32;

// The slot of the last step's manifold of the same two colliders, or NONE.
fn find_old(key: u32) -> u32 {
    while old != NONE {
        let at = manifold_half(job.step + 1u) + old;
        let old_partner = manifolds[at].word & PARTNER_MASK;
        let old_key = manifolds[at + 2u].word;
        if old_partner > partner || (old_partner == partner && old_key >= key) {
            return select(NONE, at, old_partner == partner && old_key == key && has_history);
        }
        old = manifolds[at + 1u].word;
    }
    return NONE;
}

// Each old impulse goes to the nearest new point. `points` are in the first body's frame.
fn transferred_impulses(before: u32, points: Manifold) -> mat4x3f {
    var impulses: mat4x3f;
    let count = select(0u, manifolds[select(0u, before, before != NONE)].word >> POINTS_SHIFT, before != NONE);
    let parts = transpose(points);
    for (var index = 0u; index < count; index++) {
        let at = before + HEAD_SLOTS + index * POINT_SLOTS;
        let anchor = manifolds[at].value;
        let away = abs(parts[0] - anchor.x) + abs(parts[1] - anchor.y) + abs(parts[2] - anchor.z);
        let distances = select(away, vec4f(APART), parts[3] == vec4f(APART));
        let is_nearest = vec4f(distances == vec4f(min(min(distances.x, distances.y), min(distances.z, distances.w))));
        let impulse = manifolds[at + 2u].value / dot(is_nearest, vec4f(1.0));
        impulses +=
            mat4x3f(impulse * is_nearest.x, impulse * is_nearest.y, impulse * is_nearest.z, impulse * is_nearest.w);
    }
    return impulses;
}

// Adds room for a manifold to the end of the new list, and returns its slot, or NONE if the pool is full.
fn append(points: u32) -> u32 {
    let size = HEAD_SLOTS + points * POINT_SLOTS;
    let first = atomicAdd(&status.manifolds[page.index], size);
    if claim(page.pool, arrayLength(&manifolds) / 2u, first + size - 1u, 1u) == 0u {
        return NONE;
    }
    if tail != NONE {
        manifolds[tail + 1u].word = first;
    }
    head = select(head, first, tail == NONE);
    tail = manifold_half(job.step) + first;
    return tail;
}

fn anchored(point: vec4f, shift: vec3f) -> vec4f {
    return vec4f(rotate(conjugate(rotations[0]), point.xyz + shift), point.w);
}

fn observe(pair: ColliderPair, nearest: Separation, has_turned: bool) {
    var mine = pair.b;
    var theirs = pair.a;
    if am_first {
        mine = pair.a;
        theirs = pair.b;
    }
    let toward_me = Separation(select(-nearest.normal, nearest.normal, am_first), nearest.gap, nearest.witness);
    observe_colliders(me, other, select(apart, vec3f(0.0), am_first), mine, theirs, toward_me, has_turned);
}

fn visit_colliders(pair: ColliderPair) {
    let b = pair.b;
    var a = pair.a;
    let before = find_old(pair.key);
    let old_normal = manifolds[select(0u, before, before != NONE)].value;
    var nearest = Separation(select(best_axis(a, b), old_normal, before != NONE), 0.0, vec3f(0.0));
    var sweep = start_sweep(travel);
    loop {
        a.centre = pair.a.centre + advanced(sweep);
        nearest = separate(a, b, nearest.normal, reach + length(travel));
        if !advance(&sweep, nearest.gap, nearest.normal) {
            break;
        }
    }
    let n = nearest.normal;
    if sweep.share == 0.0 {
        observe(pair, nearest, before != NONE && dot(old_normal, n) < FAR_SIDE_TURN);
    }
    let within = reach + approach_left(sweep, n);
    if nearest.gap >= within || has_passed(sweep, n) || !solves_contact(me, other) {
        return;
    }
    let cores = a.radius + b.radius;
    nearest.gap += cores;
    var points =
        manifold_of(face_toward(a, -n), face_toward(b, n), nearest, min(spacing_on(a), spacing_on(b)), within + cores);
    let count = dot(vec4u(transpose(points)[3] != vec4f(APART)), vec4u(1u));
    let at = append(count);
    if at == NONE {
        return;
    }
    let radii = vec2f(rounding(a, -n), rounding(b, n));
    manifolds[at] = Slot(n, partner | count << POINTS_SHIFT);
    manifolds[at + 1u] = Slot(vec3f(radii, 0.0), NONE);
    manifolds[at + 2u] = Slot(vec3f(mixed_material(pair.a_material, pair.b_material), 0.0), pair.key);

    let shift = (radii.x - a.radius) * n - advanced(sweep);
    var anchors = Manifold(
        anchored(points[0], shift),
        anchored(points[1], shift),
        anchored(points[2], shift),
        anchored(points[3], shift),
    );
    var impulses = transferred_impulses(select(NONE, before, dot(old_normal, n) > SAME_SURFACE), anchors);
    for (var point = at + HEAD_SLOTS; points[0].w != APART; point += POINT_SLOTS) {
        let on_second = points[0].xyz - (points[0].w + radii.y - b.radius) * n - apart;
        manifolds[point].value = anchors[0].xyz;
        manifolds[point + 1u].value = rotate(conjugate(rotations[1]), on_second);
        manifolds[point + 2u].value = impulses[0];
        points = without_first(points);
        anchors = without_first(anchors);
        impulses = mat4x3f(impulses[1], impulses[2], impulses[3], impulses[3]);
    }
}

// Both bodies run this on the same numbers in the same order, so they make the same manifolds.
fn visit_pair(first: Body, second: Body) {
    rotations = mat2x4f(first.rotation, second.rotation);
    apart = offset(first.position, second.position);
    travel = (first.velocity - second.velocity) * job.dt;
    let tips = tip_speed(first, templates[template_of(first.info)].shape)
        + tip_speed(second, templates[template_of(second.info)].shape);
    reach = step_reach(travel, tips * job.dt);
    has_history = !has(first.info | second.info, WOKEN);
    search_colliders(first, second);
}

fn is_capsule_body(index: u32) -> bool {
    return CAPSULES && is_one_capsule(templates[template_of(bodies[index].info)].shape);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = complex_lane(id, local);
    if has_overflowed_except(PAIR_POOLS) || lane == NONE {
        return;
    }
    let base = base_in_page(lane);
    let index = body_in_page(lane);
    me = bodies[index];
    load_observation(base);
    head = NONE;
    tail = NONE;
    old = select(first_manifold(base, job.step + 1u), NONE, has(me.info, WOKEN));
    let list = slot(base, pair_list_column(job.step));
    let first = solver_state[list].word + (job.step & 1u) * (arrayLength(&pairs) / 2u);
    let am_capsule = is_capsule_body(index);
    var end = first;
    var at = first;
    for (var more = solver_state[list].word != NONE; more; at++) {
        more = !has(pairs[at].partner, LAST_PAIR);
        partner = pairs[at].partner & ~LAST_PAIR;
        if am_capsule && is_capsule_body(partner) {
            pairs[end] = Pair(pairs[at].impulse, partner);
            end++;
        } else {
            other = bodies[partner];
            am_first = index < partner;
            visit_pair(select_body(other, me, am_first), select_body(me, other, am_first));
        }
    }
    if end == first {
        solver_state[list].word = NONE;
    } else {
        pairs[end - 1u].partner |= LAST_PAIR;
    }
    set_first_manifold(base, head);
    store_observation(base);
    report_truncated_loops();
}
