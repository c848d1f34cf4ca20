// A quad for each body that is one capsule.
#import render/collider_visibility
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
    if !shows_colliders(lane, 0u) || !is_one_capsule(lane) {
        return Quad(NOWHERE, vec4f(), vec4f(), vec3f());
    }
    let body = drawn_at(lane, view.eye);
    return Quad(
        cover(body, corner_of(vertex)),
        vec4f(body.centre, body.radius),
        vec4f(body.axis, body.half_length),
        colour_of_flags(instance_flags[lane]),
    );
}

fn chord_of_quad(quad: Quad, sight: Sight) -> Chord {
    let axis = quad.axis_and_half_length;
    return chord_of_capsule(sight.start, sight.ray, axis.xyz, axis.w, quad.centre_and_radius.w);
}
