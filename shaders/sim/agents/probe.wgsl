// The distance from a capsule to a body. Places are from an agent's feet.
#import collide/separation
#import sim/capsule
#import sim/contacts/solid

struct Probe {
    centre: vec3f,
    // From there to one end.
    half: vec3f,
    radius: f32,
}

struct Proximity {
    // Toward the probe.
    normal: vec3f,
    gap: f32,
}

// `row` is one of the colliders of a body whose centre is at `place`.
fn proximity(probe: Probe, body: Body, place: vec3f, row: u32, reach: f32) -> Proximity {
    let shape = templates[template_of(body.info)].shape;
    let half_length = length(probe.half);
    let axis = select(vec3f(1.0, 0.0, 0.0), probe.half / max(half_length, 1e-12), half_length > 0.0);
    if is_one_capsule(shape) {
        let theirs = capsule_of(body, shape);
        let between = closest_points(Capsule(axis, half_length, 0.0), theirs, place - probe.centre, 1e-6).between;
        return Proximity(between / max(length(between), 1e-9), length(between) - probe.radius - theirs.radius);
    }
    let across = normalize(cross(axis, select(vec3f(0, 1, 0), vec3f(0, 0, 1), abs(axis.y) > 0.7)));
    let axes = mat3x3f(axis, across, cross(axis, across));
    let mine = Convex(CORE_BOX, probe.centre, axes, vec3f(half_length, 0.0, 0.0), probe.radius, 0u, 1.0);
    let theirs = convex_at(row, place, body.rotation, body.scale);
    let apart = separate(mine, theirs, best_axis(mine, theirs), reach);
    return Proximity(apart.normal, apart.gap);
}

// How far that collider reaches along a direction.
fn extent_of(body: Body, place: vec3f, row: u32, direction: vec3f) -> f32 {
    let shape = templates[template_of(body.info)].shape;
    if is_one_capsule(shape) {
        let capsule = capsule_of(body, shape);
        return dot(place, direction) + abs(dot(capsule.axis, direction)) * capsule.half_length + capsule.radius;
    }
    let convex = convex_at(row, place, body.rotation, body.scale);
    return dot(support(convex, direction), direction) + convex.radius;
}
