// For passes that draw over the finished picture. They show through their own ragdoll, and not through much more.
#import render/srgb
#import render/view

@group(1) @binding(2) var depths: texture_depth_multisampled_2d;

// In ragdoll sizes behind a surface: where an overlay starts to fade, and where it is gone.
const SEE_THROUGH = vec2f(0.25, 0.5);

// Metres behind what the pixel shows.
fn behind(pixel: vec2f, depth: f32) -> f32 {
    return depth - NEAR / max(textureLoad(depths, vec2i(pixel), 0), NEAR / FAR);
}

// The colour is in sRGB.
fn overlaid(colour: vec3f, alpha: f32, hidden_by: f32) -> vec4f {
    let faded = alpha * (1.0 - smoothstep(SEE_THROUGH.x, SEE_THROUGH.y, hidden_by / view.ragdoll_size));
    return vec4f(select(from_srgb(colour), colour, ENCODE_SRGB), faded);
}
