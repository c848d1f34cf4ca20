// Looks up the shadow map.
#import render/view

@group(1) @binding(5) var shadow_map: texture_depth_2d_array;
@group(1) @binding(6) var shadow_sampler: sampler_comparison;

// Texels from the middle of the filter to its edge.
const FILTER_REACH = 3.0;
// Texels that a point is lifted off its surface: enough to leave only the filter's faint rim on it.
const LIFT = 2.0;

// The share of the sun that reaches a point. It is looked up a little way along `lift`, so that the surface
// that it lies on stays out of the filter.
fn sunlight_at(position: vec3f, lift: vec3f) -> f32 {
    for (var layer = 0u; layer < view.cascade_count; layer++) {
        let cascade = view.cascades[layer];
        let place = to_cascade(cascade, vec4f(position + lift * LIFT * cascade.texel, 1.0));
        let texel = cascade.texel / cascade.width;
        if all(abs(place.xy - 0.5) < vec2f(0.5 - FILTER_REACH * texel)) {
            return filtered(place, layer, texel);
        }
    }
    return 1.0;
}

// The weights 1 3 4 3 1 along each side, sliding smoothly over 6 x 6 texels. Each bilinear lookup is placed
// so that it gives four of them their weights.
fn filtered(place: vec3f, layer: u32, texel: f32) -> f32 {
    let in_texels = place.xy / texel - 0.5;
    let part = fract(in_texels);
    let base = floor(in_texels) + 0.5;
    var weights = array(4.0 - 3.0 * part, vec2f(7.0), 1.0 + 3.0 * part);
    var places = array(
        (base - 2.0 + (3.0 - 2.0 * part) / weights[0]) * texel,
        (base + (3.0 + part) / weights[1]) * texel,
        (base + 2.0 + part / weights[2]) * texel,
    );
    var sum = 0.0;
    for (var y = 0; y < 3; y++) {
        for (var x = 0; x < 3; x++) {
            let at = vec2f(places[x].x, places[y].y);
            let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, at, layer, saturate(place.z));
            sum += weights[x].x * weights[y].y * lit;
        }
    }
    return sum / 144.0;
}
