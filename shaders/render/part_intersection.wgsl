// Parts as the eye sees them.
#import render/part

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let part = part_at(lane_of(vertex, instance), 0u);
    let shape = part.shape;
    let longest = largest_axis(shape.size);
    let radius = length(shape.size * (1.0 - longest)) + shape.radius;
    let holder = DrawnBody(shape.centre, shape.axes * longest, dot(shape.size, longest), radius, 0u);
    return quad_of(part, cover(holder, corner_of(vertex)), colour_of_flags(instance_flags[part.lane]));
}

// Metres along a face from a point of it to the nearest crease.
fn to_crease(shape: Convex, planes: vec2u, point: vec3f, normal: vec3f) -> f32 {
    if shape.kind == CORE_CYLINDER {
        return max(shape.size.x - abs(point.x), shape.size.y - length(point.yz));
    }
    if shape.kind == CORE_BOX {
        let room = shape.size - abs(point) + APART * abs(normal);
        return select(min(room.x, min(room.y, room.z)), APART, is_capsule(shape));
    }
    var nearest = APART;
    for (var row = planes.x; row < planes.y; row++) {
        let plane = float_row(row);
        let distance = (plane.w * shape.scale - dot(plane.xyz, point)) / max(length(cross(plane.xyz, normal)), 1e-6);
        nearest = select(nearest, min(nearest, distance), dot(plane.xyz, normal) < cos(CREASE));
    }
    return nearest;
}

struct SeenPart {
    ray: vec3f,
    // Under NEAR if the ray misses.
    depth: f32,
    normal: vec3f,
    // Both in pixels.
    to_crease: f32,
    width: f32,
}

fn seen_part(quad: Quad, sample: u32) -> SeenPart {
    let shape = shape_of(quad);
    let planes = quad.planes_and_kind.xy;
    let sight = sight_of(quad.clip.xy, sample, shape.centre);
    let chord = chord_of(shape, planes, sight.start * shape.axes, sight.ray * shape.axes);
    let depth = depth_of(sight, chord);
    if depth < NEAR {
        return SeenPart();
    }
    let point = (sight.start + chord.entry * sight.ray) * shape.axes;
    let pixel = view.pixel * depth;
    let crease = to_crease(shape, planes, point, chord.normal);
    return SeenPart(sight.ray, depth, shape.axes * chord.normal, crease / pixel, length(shape.size) / pixel);
}
