// Draws each body that is one capsule. It writes the colour, normal and depth that `render/light` shades.
#import render/palette
#import render/quads
#import render/trace

struct Quad {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) centre_and_radius: vec4f,
    @location(1) @interpolate(flat) axis_and_half_length: vec4f,
    @location(2) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let lane = lane_of(vertex, instance);
    if !is_one_capsule(lane) {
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

@fragment
fn fragment(quad: Quad, @builtin(sample_index) sample: u32) -> Traced {
    let sight = sight_of(quad.clip.xy, sample, quad.centre_and_radius.xyz);
    let axis = quad.axis_and_half_length;
    let chord = chord_of_capsule(sight.start, sight.ray, axis.xyz, axis.w, quad.centre_and_radius.w);
    let depth = depth_of(sight, chord);
    if depth < NEAR {
        discard;
    }
    return Traced(vec4f(quad.colour, 1.0), packed_normal(chord.normal), NEAR / depth);
}
