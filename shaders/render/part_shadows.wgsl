// Draws the parts into one layer of the shadow map, at the depth of half way through them.
#import render/shadow_pass
#import render/part

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Quad {
    let part = part_at(lane_of(vertex, instance), layer + 1u);
    let shape = part.shape;
    let cascade = view.cascades[layer];
    let ways = mat2x3f(cascade.rows[0].xyz, cascade.rows[1].xyz) * cascade.width;
    let reach = vec2f(dot(abs(ways[0] * shape.axes), shape.size), dot(abs(ways[1] * shape.axes), shape.size));
    let away = ways * (corner_of(vertex) * (reach + shape.radius));
    return quad_of(part, to_shadow_clip(vec3f(to_cascade(cascade, vec4f(shape.centre + away, 1.0)).xy, 0.5)), away);
}

@fragment
fn fragment(quad: Quad) -> @builtin(frag_depth) f32 {
    let shape = shape_of(quad);
    let chord = chord_of(shape, quad.planes_and_kind.xy, quad.extra * shape.axes, -view.to_sun * shape.axes);
    if chord.entry > chord.exit {
        discard;
    }
    let behind = max(0.5 * (chord.entry + chord.exit), chord.entry + depth_bias(shape.axes * chord.normal));
    return saturate(to_cascade(view.cascades[layer], vec4f(shape.centre - view.to_sun * behind, 1.0)).z);
}
