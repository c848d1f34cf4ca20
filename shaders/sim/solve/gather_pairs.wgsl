// A body's own side of each of its pairs of capsules. Nothing is written for another body, so there are no atomics, and
// the result never depends on scheduling.
#import collide/sweep
#import sim/template_rows
#import sim/capsule
#import sim/contacts/solid
#import sim/solve/body_rows
#import sim/solve/contact_sum

// Each `Pair` as one row.
var<storage, read_write> pairs: array<vec4u>;

// Both bodies run this on the same numbers, the lower index first, so their impulses are exact opposites. The bodies
// are put in that order before anything is worked out from them: two copies of a formula may be compiled to round
// otherwise.
fn capsule_contact(
    first_body: Body,
    first_shape: Shape,
    second_body: Body,
    second_shape: Shape,
    lanes_apart: u32,
    sweeps: bool,
) -> Contact {
    let a = capsule_of(first_body, first_shape);
    let b = capsule_of(second_body, second_shape);
    let apart = offset(first_body.position, second_body.position);
    let first = Motion(first_body.velocity, first_body.spin);
    let second = Motion(second_body.velocity, second_body.spin);
    let properties = pair_properties(
        mixed_material(first_shape.material, second_shape.material),
        first_body,
        first_shape,
        second_body,
        second_shape,
        lanes_apart,
        sweeps && (is_bullet(first_body, first_shape) || is_bullet(second_body, second_shape)),
    );
    let has_single_body = has(first_shape.flags | second_shape.flags, SINGLE_BODY);
    var sweep = start_sweep(select(vec3f(0.0), (first.linear - second.linear) * job.h, has_single_body));
    var closest = closest_points(a, b, apart, PARALLEL);
    while sweeps && advance(
        &sweep,
        length(closest.between) - a.radius - b.radius,
        closest.between / max(length(closest.between), 1e-6),
    ) {
        closest = closest_points(a, b, apart - advanced(sweep), PARALLEL);
    }
    let distance = length(closest.between);
    // Segments that cross or coincide have no direction between them: part them across the first one.
    let sideways = cross(a.axis, select(vec3f(0, 1, 0), vec3f(0, 0, 1), abs(a.axis.y) > 0.7));
    let normal = normalize(select(closest.between, sideways, distance < 1e-6));
    var gap = distance - a.radius - b.radius;
    let first_arm = closest.on_first - normal * (a.radius + 0.5 * gap);
    var second_arm = first_arm - apart;
    if sweeps {
        second_arm += advanced(sweep);
        gap = select(gap - dot(advanced(sweep), normal), UNLIMITED, has_passed(sweep, normal));
    }
    let velocity = velocity_at(first, first_arm) - velocity_at(second, second_arm);
    return contact_of(first_arm, second_arm, normal, gap, velocity, properties);
}

// `sweeps` is whether any of them may be with a single body.
fn gather_pairs(sum: ptr<function, ContactSum>, index: u32, me: Body, shape: Shape, first_pair: u32, sweeps: bool) {
    var at = first_pair + (job.step & 1u) * (arrayLength(&pairs) / 2u);
    for (var more = first_pair != NONE; more; at++) {
        let row = pairs[at];
        let pair = Pair(bitcast<vec3f>(row.xyz), row.w);
        more = !has(pair.partner, LAST_PAIR);
        let partner = pair.partner & ~LAST_PAIR;
        let other = load_body(partner);
        let other_shape = shape_of(other);
        let is_first = index < partner;
        let first = select_body(other, me, is_first);
        let second = select_body(me, other, is_first);
        let first_shape = select_shape(other_shape, shape, is_first);
        let second_shape = select_shape(shape, other_shape, is_first);
        let lanes_apart = max(index, partner) - min(index, partner);
        let contact = capsule_contact(first, first_shape, second, second_shape, lanes_apart, sweeps);
        (*sum).flags |= select(0u, NEAR_PROP, has(other_shape.flags, UNJOINTED));
        if sweeps {
            track_partner_speed(sum, other, select(contact.first_arm, contact.second_arm, is_first), contact.gap);
        }
        if is_closing(contact) || any(pair.impulse != vec3f(0.0)) {
            let result =
                solve_contact(contact, share_of(first, first_shape), share_of(second, second_shape), pair.impulse);
            pairs[at] = vec4u(bitcast<vec3u>(result.impulse), pair.partner);
            let arm = select(contact.second_arm, contact.first_arm, is_first);
            add_contact(sum, result, arm, contact.normal, select(-1.0, 1.0, is_first));
            (*sum).flags |= select(0u, TOUCHES_BODY, is_felt(contact, result));
        }
    }
}
