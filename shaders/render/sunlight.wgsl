// Looks up the shadow map.
#import render/view

@group(1) @binding(4) var shadow_map: texture_depth_2d_array;
@group(1) @binding(5) var shadow_sampler: sampler_comparison;

// Texels from the middle of the filter to its edge.
const FILTER_REACH = 2.0;

// The share of the sun that reaches a point. It is looked up a filter's reach along `lift`, so that the
// surface that it lies on stays out of the filter.
fn sunlight_at(position: vec3f, lift: vec3f) -> f32 {
    for (var layer = 0u; layer < view.cascade_count; layer++) {
        let cascade = view.cascades[layer];
        let place = to_cascade(cascade, vec4f(position + lift * FILTER_REACH * cascade.texel, 1.0));
        let texel = cascade.texel / cascade.width;
        if all(abs(place.xy - 0.5) < vec2f(0.5 - FILTER_REACH * texel)) {
            return filtered(place, layer, texel);
        }
    }
    return 1.0;
}

// A tent over 4 x 4 texels, from four bilinear lookups.
fn filtered(place: vec3f, layer: u32, texel: f32) -> f32 {
    let in_texels = place.xy / texel - 0.5;
    let part = fract(in_texels);
    let base = floor(in_texels) + 0.5;
    let before = 3.0 - 2.0 * part;
    let after = 1.0 + 2.0 * part;
    let low = (base - 1.0 + (2.0 - part) / before) * texel;
    let high = (base + 1.0 + part / after) * texel;
    let depth = saturate(place.z);
    let top = before.x * lit(low, layer, depth) + after.x * lit(vec2f(high.x, low.y), layer, depth);
    let bottom = before.x * lit(vec2f(low.x, high.y), layer, depth) + after.x * lit(high, layer, depth);
    return (before.y * top + after.y * bottom) / 16.0;
}

fn lit(place: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, place, layer, depth);
}
