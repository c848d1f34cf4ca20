// A body's own side of its manifolds. Both bodies run this on the same numbers, the lower index first, so their
// impulses are exact opposites.
#import sim/contacts/manifolds
#import sim/contacts/material
#import sim/solve/body_rows
#import sim/solve/contact_sum

fn gather_manifold(sum: ptr<function, ContactSum>, at: u32, me: Body, shape: Shape, other: Body, is_first: bool) {
    let first = select_body(other, me, is_first);
    let second = select_body(me, other, is_first);
    let n = manifolds[at].value;
    let count = manifolds[at].word >> POINTS_SHIFT;
    let radii = manifolds[at + 1u].value.xy;
    let other_shape = templates[template_of(other.info)].shape;
    let first_shape = select_shape(other_shape, shape, is_first);
    let second_shape = select_shape(shape, other_shape, is_first);
    let properties = PairProperties(
        select(vec2f(job.friction, 0.0), manifolds[at + 2u].value.xy, SURFACES),
        has(first.info | second.info, CONTROLLED),
        is_bullet(first, first_shape) || is_bullet(second, second_shape),
    );
    let apart = offset(first.position, second.position);
    var a = copy_of(first, share_of(first, first_shape));
    var b = copy_of(second, share_of(second, second_shape));
    var is_active = false;
    for (var turn = first_point(count, shape.flags | other_shape.flags); turn.passes_left > 0u;) {
        let point = at + HEAD_SLOTS + turn.point * POINT_SLOTS;
        let is_last_pass = turn.passes_left == 1u;
        let first_arm = rotate(first.rotation, manifolds[point].value) - radii.x * n;
        let second_arm = rotate(second.rotation, manifolds[point + 1u].value) + radii.y * n;
        let velocity = velocity_at(Motion(first.velocity, first.spin), first_arm)
            - velocity_at(Motion(second.velocity, second.spin), second_arm);
        let contact =
            contact_of(first_arm, second_arm, n, dot(first_arm - apart - second_arm, n), velocity, properties);
        let last = manifolds[point + 2u].value;
        let result = solve_contact(between_copies(contact, a, b), a.share, b.share, last);
        manifolds[point + 2u].value = result.impulse;
        let push = select(0.0, result.push, is_last_pass) * n;
        apply_to_copy(&a, first_arm, result.impulse - WARM_START * last, push);
        apply_to_copy(&b, second_arm, WARM_START * last - result.impulse, -push);
        if is_last_pass {
            add_point(sum, result, select(second_arm, first_arm, is_first), n, select(-1.0, 1.0, is_first));
        }
        track_partner_speed(sum, other, select(first_arm, second_arm, is_first), contact.gap);
        is_active = is_active || result.is_active;
        turn = next_point(turn, contact);
    }
    (*sum).count += u32(is_active);
}

fn gather_manifolds(sum: ptr<function, ContactSum>, index: u32, base: u32, me: Body, shape: Shape) {
    var next = select(first_manifold(base, job.step), NONE, has(me.info, ASLEEP));
    while next != NONE {
        let at = manifold_half(job.step) + next;
        let partner = manifolds[at].word & PARTNER_MASK;
        gather_manifold(sum, at, me, shape, load_body(partner), index < partner);
        next = manifolds[at + 1u].word;
    }
}
