// What the passes that draw geometry leave for `render/light`, and the lines that they draw on them.

struct GBufferSample {
    // In sRGB, with the smoothness: 1 less the roughness.
    @location(0) colour: vec4f,
    // From 0 to 1.
    @location(1) normal: vec4f,
    // The light that it gives off, in sRGB, with how metallic it is.
    @location(2) emission: vec4f,
}

struct Traced {
    @location(0) colour: vec4f,
    @location(1) normal: vec4f,
    @location(2) emission: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Faces that meet at more than this many radians have a line between them.
const CREASE = 0.5;
// How much darker that is, in sRGB.
const CREASE_CONTRAST = 0.26;
// It fades in as its face grows from the first number of pixels across to the second.
const CREASE_FADE = vec2f(2.0, 8.0);

fn packed_normal(normal: vec3f) -> vec4f {
    return vec4f(0.5 * normal + 0.5, 1.0);
}

// What a colour is multiplied by near a crease. Both are in pixels.
fn crease_shade(distance: f32, face_width: f32) -> f32 {
    return 1.0 - CREASE_CONTRAST * saturate(1.1 - distance) * smoothstep(CREASE_FADE.x, CREASE_FADE.y, face_width);
}
