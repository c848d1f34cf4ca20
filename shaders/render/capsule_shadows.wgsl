// Draws the capsules into one layer of the shadow map. The depth is that of a capsule's axis, which lies
// behind its lit side, so it cannot shadow itself.
#import render/shadow_pass
#import render/collider_visibility
#import render/quads

// In the cascade's coordinates.
struct Quad {
    @builtin(position) clip: vec4f,
    // From the capsule's centre, in radii.
    @location(0) place: vec2f,
    // Half the segment's length in radii, the centre's depth, and the depth gained from there to the end.
    @location(1) @interpolate(flat) segment: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let lane = lane_of(vertex, instance);
    if !shows_colliders(lane, layer + 1u) || !is_one_capsule(lane) {
        return Quad(NOWHERE, vec2f(), vec3f());
    }
    let body = drawn_at(lane, view.eye);
    let cascade = view.cascades[layer];
    let centre = to_cascade(cascade, vec4f(body.centre, 1.0));
    let half = to_cascade(cascade, vec4f(body.axis * body.half_length, 0.0));
    let radius = body.radius / cascade.width;
    let half_length = length(half.xy) / radius;
    let along = select(vec2f(1.0, 0.0), half.xy / (half_length * radius), half_length > 1e-4);
    let place = corner_of(vertex) * vec2f(half_length + 1.0, 1.0);
    let corner = centre.xy + radius * (place.x * along + place.y * vec2f(-along.y, along.x));
    return Quad(to_shadow_clip(vec3f(corner, 0.5)), place, vec3f(half_length, centre.z, half.z));
}

@fragment
fn fragment(quad: Quad) -> @builtin(frag_depth) f32 {
    let half_length = quad.segment.x;
    let on_axis = clamp(quad.place.x, -half_length, half_length);
    if length(quad.place - vec2f(on_axis, 0.0)) > 1.0 {
        discard;
    }
    return saturate(quad.segment.y + quad.segment.z * on_axis / max(half_length, 1e-4));
}
