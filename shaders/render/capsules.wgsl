// Draws each capsule as a quad that covers it, and traces a ray for every sample of the quad.
// It writes the colour, normal and depth that `render/light` shades.
#import render/drawn
#import render/palette
#import render/quads
#import render/view

struct Quad {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) centre_and_radius: vec4f,
    @location(1) @interpolate(flat) axis_and_half_length: vec4f,
    @location(2) @interpolate(flat) colour: vec3f,
}

struct Surface {
    @location(0) colour: vec4f,
    @location(1) normal: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let lane = lane_of(vertex, instance);
    if !is_drawn(lane) {
        return Quad(NOWHERE, vec4f(), vec4f(), vec3f());
    }
    let body = drawn_at(lane, view.eye);
    return Quad(
        cover(body, corner_of(vertex)),
        vec4f(body.centre, body.radius),
        vec4f(body.axis, body.half_length),
        colour_of(lane, body.root),
    );
}

// A corner of a rectangle that faces the eye and is bounded by tangents to the two end spheres.
fn cover(body: Drawn, corner: vec2f) -> vec4f {
    let range = length(body.centre);
    let toward = body.centre / max(range, NEAR);
    let lean = dot(body.axis, toward);
    let depths = range + vec2f(-lean, lean) * body.half_length;
    let radius = body.radius;
    // A capsule that reaches past the eye can be anywhere in the picture.
    if min(depths.x, depths.y) < 1.05 * radius {
        return vec4f(corner, 0.5, 1.0);
    }
    let spare = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(toward.x) > 0.5);
    let across = normalize(cross(toward, select(body.axis, spare, abs(lean) > 0.999999)));
    let along = cross(across, toward);
    let ends = vec2f(-1.0, 1.0) * corner.x * dot(body.axis, along) * body.half_length;
    let clear = depths * depths - radius * radius;
    let slopes = (ends * depths + radius * sqrt(ends * ends + clear)) / clear;
    let slope = corner * vec2f(max(slopes.x, slopes.y), radius * inverseSqrt(min(clear.x, clear.y)));
    return to_clip(range * (toward + slope.x * along + slope.y * across));
}

@fragment
fn fragment(quad: Quad, @builtin(sample_index) sample: u32) -> Surface {
    let ray = normalize(ray_through(vec2i(quad.clip.xy), sample));
    let radius = quad.centre_and_radius.w;
    let axis = quad.axis_and_half_length.xyz;
    let half_length = quad.axis_and_half_length.w;
    // Starting level with the capsule keeps the squares below small, however far away it is.
    let skipped = dot(ray, quad.centre_and_radius.xyz);
    let start = ray * skipped - quad.centre_and_radius.xyz;

    // Where the ray enters the endless cylinder tells which sphere along the segment it hits.
    let ray_across = cross(ray, axis);
    let start_across = cross(start, axis);
    let a = max(dot(ray_across, ray_across), 1e-12);
    let b = dot(ray_across, start_across);
    let c = dot(start_across, start_across) - radius * radius;
    let entry = (-b - sqrt(max(b * b - a * c, 0.0))) / a;
    let from_sphere = start - axis * clamp(dot(start + entry * ray, axis), -half_length, half_length);

    let nearest = -dot(from_sphere, ray);
    let half_chord_squared = radius * radius + nearest * nearest - dot(from_sphere, from_sphere);
    let hit = nearest - sqrt(max(half_chord_squared, 0.0));
    let depth = (skipped + hit) * dot(ray, view.forward);
    if half_chord_squared < 0.0 || depth < NEAR {
        discard;
    }
    let normal = (from_sphere + hit * ray) / radius;
    return Surface(vec4f(quad.colour, 1.0), vec4f(0.5 * normal + 0.5, 1.0), NEAR / depth);
}
