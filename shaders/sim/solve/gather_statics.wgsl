// A body's contacts with static geometry, and the last word that it has.
#import sim/contacts/solid
#import sim/solve/contact_sum

// From the body's centre to where it touches.
fn static_arm(contact: StaticContact, rotation: vec4f) -> vec3f {
    return select(x_axis(rotation) * contact.anchor.x, rotate(rotation, contact.anchor), SHAPES)
        - contact.radius * contact.normal;
}

// `grip` multiplies friction and restitution.
fn gather_statics(sum: ptr<function, ContactSum>, base: u32, me: Body, shape: Shape, share: Mass, grip: f32) {
    let statics = load_statics(base);
    let place = offset(statics.start, me.position);
    let count = select(0u, statics.count, has(me.info, LIVE));
    var copy = copy_of(me, share);
    var is_active = false;
    (*sum).static_gap = UNLIMITED;
    for (var turn = first_point(count, shape.flags); turn.passes_left > 0u;) {
        let index = turn.point;
        let is_last_pass = turn.passes_left == 1u;
        let plane = load_static(base, index, shape.radius * me.scale);
        let arm = static_arm(plane, me.rotation);
        let gap = dot(place + arm, plane.normal) - plane.height;
        let velocity = velocity_at(Motion(me.velocity, me.spin), arm);
        let contact = contact_of(
            arm,
            vec3f(0.0),
            plane.normal,
            gap,
            velocity,
            static_properties(grip * plane.material, me, shape, has((*sum).flags, NEAR_PROP)),
        );
        let last = solver_state[impulse_slot(base, index)].value;
        let result = solve_contact(between_copies(contact, copy, BodyCopy()), share, Mass(), last);
        solver_state[impulse_slot(base, index)].value = result.impulse;
        apply_to_copy(
            &copy,
            arm,
            result.impulse - WARM_START * last,
            select(0.0, result.pushes.x, is_last_pass) * plane.normal,
        );
        if is_last_pass {
            add_point(sum, result, arm, plane.normal, 1.0);
        }
        is_active = is_active || result.is_active;
        (*sum).flags |= select(0u, TOUCHES_WALL, is_felt(contact, result) & (plane.normal.y < WALKABLE));
        (*sum).static_gap = min((*sum).static_gap, gap);
        turn = next_point(turn, contact);
    }
    (*sum).count += u32(is_active);
}

// Amends a move so that no contact ends it deeper than `most` or half the core, or than it was.
fn clamp_to_statics(
    base: u32,
    me: Body,
    shape: Shape,
    rotation: vec4f,
    step: Motion,
    least_gap: f32,
    most: f32,
) -> vec3f {
    let depth = min(most, 0.5 * core_of(me).w);
    let farthest = length(step.linear) + length(step.angular) * (shape.half_length + shape.radius) * me.scale;
    var linear = step.linear;
    if least_gap - farthest < -depth {
        let statics = load_statics(base);
        let place = offset(statics.start, me.position);
        for (var index = 0u; index < statics.count; index++) {
            let plane = load_static(base, index, shape.radius * me.scale);
            let before = dot(place + static_arm(plane, me.rotation), plane.normal) - plane.height;
            let after = dot(place + linear + static_arm(plane, rotation), plane.normal) - plane.height;
            linear += plane.normal * max(min(before, -depth) - after, 0.0);
        }
    }
    return linear;
}
