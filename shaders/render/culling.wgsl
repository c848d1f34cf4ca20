// What can show in the picture and in the shadow map. Places are from the eye.
#import render/view

// Texels within a layer's edge at which the next may still be looked up: the reach of both filters, and the lift.
const CASCADE_OVERLAP = 9.0;

fn is_in_picture(centre: vec3f, radius: f32) -> bool {
    let slopes = 0.5 * view.size * view.pixel;
    let outside = abs(vec2f(dot(centre, view.right), dot(centre, view.up))) - slopes * dot(centre, view.forward);
    return all(outside <= radius * sqrt(1.0 + slopes * slopes));
}

// Metres by which a point is outside a layer, as seen from the sun; negative inside.
fn outside_cascade(layer: u32, point: vec3f) -> f32 {
    let cascade = view.cascades[layer];
    let from_middle = abs(to_cascade(cascade, vec4f(point, 1.0)).xy - 0.5);
    return (max(from_middle.x, from_middle.y) - 0.5) * cascade.width;
}

// A bit for each layer that a ball must be drawn into. A point takes its shadow from the first layer that covers it,
// so a ball that is well inside one is needed in no later one.
fn cascades_of(centre: vec3f, radius: f32) -> u32 {
    var layers = 0u;
    var deepest = 0.0;
    // A uniform as the bound would cost what `render/style` avoids.
    for (var layer = 0u; layer < CASCADES; layer++) {
        let outside = outside_cascade(layer, centre);
        layers |= u32(outside <= radius && deepest < radius + CASCADE_OVERLAP * view.cascades[layer].texel) << layer;
        deepest = max(deepest, -outside);
    }
    return layers & ((1u << view.cascade_count) - 1u);
}
