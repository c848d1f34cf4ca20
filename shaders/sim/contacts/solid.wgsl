// The extent of a body of any colliders. Without SHAPES every body is one capsule, and none of this is read.
#import common/body
#import sim/job

fn is_one_capsule(shape: Shape) -> bool {
    return !SHAPES || (CAPSULES && has(shape.flags, ONE_CAPSULE));
}

// A ball inside the body's largest collider: its centre, from the body's, and its radius. It is this centre
// that must never cross static geometry.
fn core_of(body: Body) -> vec4f {
    let kind = template_of(body.info);
    if SHAPES {
        return vec4f(rotate(body.rotation, templates[kind].volume.core), templates[kind].volume.core_radius)
            * body.scale;
    }
    return vec4f(0.0, 0.0, 0.0, templates[kind].shape.radius * body.scale);
}

// A pinned body goes where it is told, and so does a controlled limb: only its root speaks for a controlled ragdoll.
fn can_tunnel(body: Body) -> bool {
    let kind = template_of(body.info);
    return templates[kind].inverse_mass > 0.0 && (templates[kind].index == 0u || !has(body.info, CONTROLLED));
}

// The fastest that spin moves any point that can touch. A ball's turning in place does not count.
fn tip_speed(body: Body, shape: Shape) -> f32 {
    let of_capsule = length(cross(body.spin, x_axis(body.rotation))) * (shape.half_length * body.scale);
    return select(
        length(body.spin) * (shape.half_length + shape.radius) * body.scale,
        of_capsule,
        is_one_capsule(shape),
    );
}

// The layers that a body is in, and those that it meets.
fn filter_of(body: Body) -> vec2u {
    if SURFACES {
        return templates[template_of(body.info)].volume.layers;
    }
    return vec2u(NONE);
}

fn filters_meet(a: vec2u, b: vec2u) -> bool {
    return all((a & b.yx) != vec2u(0u));
}

// Whether the scene lets two bodies touch.
fn can_meet(a: Body, b: Body) -> bool {
    return has(a.info & b.info, SOLID) && filters_meet(filter_of(a), filter_of(b));
}

// Whether `me` solves such a contact. Bodies that only follow their animation pass through each other, and one of those
// wakes a sleeper if it moves, and is not to give way to one. An agent's gives way to any.
fn solves_contact(me: Body, other: Body) -> bool {
    return (AGENTS && is_agent(me.info)) || !(has(me.info, CONTROLLED) && has(other.info, CONTROLLED | ASLEEP));
}

// It is compiled out only where a level takes its place, so that worlds with and without it share their kernels.
fn has_ground() -> bool {
    return MAY_HAVE_GROUND && job.has_ground != 0u;
}

fn meets_ground(body: Body) -> bool {
    return filters_meet(filter_of(body), GROUND_FILTER);
}

const GROUND_FILTER = vec2u(LEVEL_LAYER, NONE);
