// A body's own side of its manifolds. Both bodies run this on the same numbers, the lower index first, so their
// impulses are exact opposites.
#import sim/template_rows
#import sim/contacts/manifolds
#import sim/contacts/material
#import sim/solve/body_rows
#import sim/solve/contact_sum

// It loads its own body as well, which leaves more registers than holding it from one manifold to the next.
fn gather_manifold(sum: ptr<function, ContactSum>, at: u32, index: u32) {
    let partner = manifolds[at].word & PARTNER_MASK;
    let is_first = index < partner;
    let first = load_body(min(index, partner));
    let second = load_body(max(index, partner));
    let n = manifolds[at].value;
    let count = manifolds[at].word >> POINTS_SHIFT;
    let radii = manifolds[at + 1u].value.xy;
    let first_shape = shape_of(first);
    let second_shape = shape_of(second);
    let properties = pair_properties(
        select(vec2f(job.friction, 0.0), manifolds[at + 2u].value.xy, SURFACES),
        first,
        first_shape,
        second,
        second_shape,
        max(index, partner) - min(index, partner),
        is_bullet(first, first_shape) || is_bullet(second, second_shape),
    );
    let apart = offset(first.position, second.position);
    var a = copy_of(first, share_of(first, first_shape));
    var b = copy_of(second, share_of(second, second_shape));
    var is_active = false;
    (*sum).flags |= select(0u, NEAR_PROP, has(select(first_shape.flags, second_shape.flags, is_first), UNJOINTED));
    for (var turn = first_point(count, first_shape.flags | second_shape.flags); turn.passes_left > 0u;) {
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
        let pushes = select(vec2f(0.0), result.pushes, is_last_pass);
        apply_to_copy(&a, first_arm, result.impulse - WARM_START * last, pushes.x * n);
        apply_to_copy(&b, second_arm, WARM_START * last - result.impulse, -pushes.y * n);
        if is_last_pass {
            add_point(sum, result, select(second_arm, first_arm, is_first), n, select(-1.0, 1.0, is_first));
        }
        let other = select_body(first, second, is_first);
        track_partner_speed(sum, other, select(first_arm, second_arm, is_first), contact.gap);
        is_active = is_active || result.is_active;
        (*sum).flags |= select(0u, TOUCHES_BODY, is_felt(contact, result));
        turn = next_point(turn, contact);
    }
    (*sum).count += u32(is_active);
}

fn gather_manifolds(sum: ptr<function, ContactSum>, index: u32, base: u32) {
    var next = first_manifold(base, job.step);
    while next != NONE {
        let at = manifold_half(job.step) + next;
        gather_manifold(sum, at, index);
        next = manifolds[at + 1u].word;
    }
}
