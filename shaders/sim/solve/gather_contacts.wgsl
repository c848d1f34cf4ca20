// A body's own side of each of its contacts. Nothing is written for another body, so there are no
// atomics, and the result never depends on scheduling.
#import collide/sweep
#import sim/capsule
#import sim/own
#import sim/solve/gather_manifolds
#import sim/solve/gather_statics

// Each `Pair` as one row.
var<storage, read_write> pairs: array<vec4u>;

// Metres above the ground at which a cap starts to be watched, besides what it moves in a substep.
const GROUND_REACH = 0.08;

fn gather_ground(
    sum: ptr<function, ContactSum>,
    me: Body,
    capsule: Capsule,
    share: Mass,
    pairing: Pairing,
    end: f32,
    at: u32,
) {
    let up = vec3f(0.0, 1.0, 0.0);
    let arm = capsule.axis * (capsule.half_length * end) - capsule.radius * up;
    let velocity = velocity_at(Motion(me.velocity, me.spin), arm);
    let contact = contact_of(arm, vec3f(0.0), up, height_of(me) + arm.y, velocity, pairing);
    if contact.gap < GROUND_REACH + 2.0 * job.h * abs(velocity.y) {
        let last_impulse = own[at].value;
        if is_closing(contact) || any(last_impulse != vec3f(0.0)) {
            let result = solve_contact(contact, share, Mass(), last_impulse);
            own[at].value = result.impulse;
            add_contact(sum, result, arm, up, 1.0);
        }
    }
}

// Both bodies run this on the same numbers, the lower index first, so their impulses are exact opposites.
fn capsule_contact(me: Body, mine: Capsule, other: Body, theirs: Capsule, is_first: bool, pairing: Pairing) -> Contact {
    let a = select_capsule(theirs, mine, is_first);
    let b = select_capsule(mine, theirs, is_first);
    let apart = offset(select(other.position, me.position, is_first), select(me.position, other.position, is_first));
    let first = Motion(select(other.velocity, me.velocity, is_first), select(other.spin, me.spin, is_first));
    let second = Motion(select(me.velocity, other.velocity, is_first), select(me.spin, other.spin, is_first));
    var sweep = start_sweep((first.linear - second.linear) * job.h);
    var closest = closest_points(a, b, apart, PARALLEL);
    while SWEPT && advance(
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
    if SWEPT {
        second_arm += advanced(sweep);
        gap = select(gap - dot(advanced(sweep), normal), UNLIMITED, has_passed(sweep, normal));
    }
    let velocity = velocity_at(first, first_arm) - velocity_at(second, second_arm);
    return contact_of(first_arm, second_arm, normal, gap, velocity, pairing);
}

fn gather_contacts(index: u32, base: u32, me: Body, shape: Shape, first_pair: u32) -> ContactSum {
    var sum: ContactSum;
    let capsule = capsule_of(me, shape);
    let share = split_mass(mass_of(me, shape), split_of(me.info));
    if STATICS {
        gather_statics(&sum, base, me, shape, share);
    }
    if SHAPES {
        gather_manifolds(&sum, index, base, me, shape);
    }
    if !is_one_capsule(shape) {
        return sum;
    }
    if has_ground() && (me.info & (SOLID | ASLEEP)) == SOLID && meets_ground(me) {
        let pairing = Pairing(mixed_material(shape.material, PLAIN_MATERIAL), false, is_bullet(me, shape));
        gather_ground(&sum, me, capsule, share, pairing, -1.0, slot(base, PLANE_GROUND));
        gather_ground(&sum, me, capsule, share, pairing, 1.0, slot(base, PLANE_GROUND + 1u));
    }
    var at = first_pair + (job.step & 1u) * (arrayLength(&pairs) / 2u);
    for (var more = first_pair != NONE; more; at++) {
        let row = pairs[at];
        let pair = Pair(bitcast<vec3f>(row.xyz), row.w);
        more = !has(pair.partner, LAST_PAIR);
        let partner = pair.partner & ~LAST_PAIR;
        let other = load_body(partner);
        let other_shape = templates[template_of(other.info)].shape;
        let is_first = index < partner;
        let has_bullet = is_bullet(me, shape) || is_bullet(other, other_shape);
        let pairing = Pairing(
            mixed_material(shape.material, other_shape.material),
            has(me.info | other.info, CONTROLLED),
            has_bullet,
        );
        let contact = capsule_contact(me, capsule, other, capsule_of(other, other_shape), is_first, pairing);
        if is_closing(contact) || any(pair.impulse != vec3f(0.0)) {
            let their_share = split_mass(mass_of(other, other_shape), split_of(other.info));
            let first = select_mass(their_share, share, is_first);
            let result = solve_contact(contact, first, select_mass(share, their_share, is_first), pair.impulse);
            pairs[at] = vec4u(bitcast<vec3u>(result.impulse), pair.partner);
            let arm = select(contact.second_arm, contact.first_arm, is_first);
            add_contact(&sum, result, arm, contact.normal, select(-1.0, 1.0, is_first));
        }
    }
    return sum;
}
