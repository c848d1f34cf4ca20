// Draws the parts, as `render/capsules` does the other bodies.
#import render/palette
#import render/part

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let part = part_at(lane_of(vertex, instance));
    let shape = part.shape;
    let longest = largest_axis(shape.size);
    let radius = length(shape.size * (1.0 - longest)) + shape.radius;
    let root = drawn_at(part.lane, view.eye).root;
    let holder = Drawn(shape.centre, shape.axes * longest, dot(shape.size, longest), radius, root);
    return quad_of(part, cover(holder, corner_of(vertex)), colour_of(part.lane, root));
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

@fragment
fn fragment(quad: Quad, @builtin(sample_index) sample: u32) -> Traced {
    let shape = shape_of(quad);
    let planes = quad.planes_and_kind.xy;
    let sight = sight_of(quad.clip.xy, sample, shape.centre);
    let chord = chord_of(shape, planes, sight.start * shape.axes, sight.ray * shape.axes);
    let depth = depth_of(sight, chord);
    if depth < NEAR {
        discard;
    }
    let point = (sight.start + chord.entry * sight.ray) * shape.axes;
    let pixel = view.pixel * max(depth, NEAR);
    let shade = crease_shade(to_crease(shape, planes, point, chord.normal) / pixel, length(shape.size) / pixel);
    return Traced(vec4f(quad.extra * shade, 1.0), packed_normal(shape.axes * chord.normal), NEAR / depth);
}
