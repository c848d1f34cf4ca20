// The colliders of the bodies that are not one capsule. Each has a quad.
#import render/collider_visibility
#import render/quads
#import render/trace
#import sim/query/hull_chord
#import sim/query/collider_table

// A lane, and which of its body's colliders.
var<storage, read> parts: array<vec2u>;

struct Part {
    // Its centre is from the eye.
    shape: Convex,
    planes: vec2u,
    lane: u32,
    exists: bool,
}

// `number` is that of the pass.
fn part_at(index: u32, number: u32) -> Part {
    let part = parts[min(index, arrayLength(&parts) - 1u)];
    let body = bodies[part.x];
    let rows = rows_of_set(body, 0u);
    let row = min(rows.x + COLLIDER_ROWS * part.y, arrayLength(&geometry) - COLLIDER_ROWS);
    let is_listed = index < arrayLength(&parts) && rows.x + COLLIDER_ROWS * part.y < rows.y;
    let shape = convex_at(row, from_anchor(view.eye, body.position), body.rotation, body.scale);
    let is_shown = shows_colliders(part.x, number) && is_drawn(part.x) && !is_one_capsule(part.x);
    return Part(shape, geometry[row + 3u].xy, part.x, is_listed && is_shown);
}

// A part as it is handed to each fragment, which spares those from reading it.
struct Quad {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) centre_and_radius: vec4f,
    @location(1) @interpolate(flat) x_axis: vec3f,
    @location(2) @interpolate(flat) y_axis: vec3f,
    @location(3) @interpolate(flat) size_and_scale: vec4f,
    @location(4) @interpolate(flat) planes_and_kind: vec3u,
    // Its colour, or in the shadow map the way from its centre to the fragment.
    @location(5) extra: vec3f,
}

fn quad_of(part: Part, clip: vec4f, extra: vec3f) -> Quad {
    let shape = part.shape;
    return Quad(
        select(NOWHERE, clip, part.exists),
        vec4f(shape.centre, shape.radius),
        shape.axes[0],
        shape.axes[1],
        vec4f(shape.size, shape.scale),
        vec3u(part.planes, shape.kind),
        extra,
    );
}

fn shape_of(quad: Quad) -> Convex {
    let axes = mat3x3f(quad.x_axis, quad.y_axis, cross(quad.x_axis, quad.y_axis));
    let ball = quad.centre_and_radius;
    return Convex(quad.planes_and_kind.z, ball.xyz, axes, quad.size_and_scale.xyz, ball.w, 0u, quad.size_and_scale.w);
}

fn within_slab(chord: Chord, axis: vec3f, half: f32, start: vec3f, ray: vec3f) -> Chord {
    return clipped(clipped(chord, vec4f(axis, half), start, ray), vec4f(-axis, half), start, ray);
}

fn chord_of_tube(start: vec3f, ray: vec3f, radius: f32) -> Chord {
    let squared = max(dot(ray.yz, ray.yz), 1e-12);
    let middle = -dot(start.yz, ray.yz) / squared;
    let room = radius * radius - length_squared(vec3f(0.0, start.yz + middle * ray.yz));
    let half = sqrt(max(room, 0.0) / squared);
    return Chord(middle - half, select(middle + half, -APART, room < 0.0), radial(start + (middle - half) * ray));
}

// The line and the normal are in the shape's frame.
fn chord_of(shape: Convex, planes: vec2u, start: vec3f, ray: vec3f) -> Chord {
    if is_capsule(shape) {
        return chord_of_capsule(start, ray, vec3f(1, 0, 0), shape.size.x, shape.radius);
    }
    if shape.kind == CORE_CYLINDER {
        return within_slab(chord_of_tube(start, ray, shape.size.y), vec3f(1, 0, 0), shape.size.x, start, ray);
    }
    var chord = within_slab(whole_line(), vec3f(1, 0, 0), shape.size.x, start, ray);
    chord = within_slab(chord, vec3f(0, 1, 0), shape.size.y, start, ray);
    chord = within_slab(chord, vec3f(0, 0, 1), shape.size.z, start, ray);
    if shape.kind == CORE_HULL && chord.entry <= chord.exit {
        return chord_of_hull(planes, shape.scale, start, ray);
    }
    return chord;
}
