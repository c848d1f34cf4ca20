// For passes that draw into one layer of the shadow map.
#import render/view

var<uniform> layer: u32;

// The tangent at which the depth bias stops growing. Little light falls on a face that is steeper to the sun.
const STEEPEST = 8.0;

// From the cascade's coordinates.
fn to_shadow_clip(place: vec3f) -> vec4f {
    return vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, place.z, 1.0);
}

// Metres that a face is moved away from the sun, so that it does not shadow itself.
fn depth_bias(normal: vec3f) -> f32 {
    let tangent = length(cross(normal, view.to_sun)) / max(abs(dot(normal, view.to_sun)), 1e-3);
    return SLOPE_TEXELS * view.cascades[layer].texel * min(tangent, STEEPEST);
}
