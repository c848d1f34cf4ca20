// A line with round ends, or a dot. Its ends are from the eye.

struct Stroke {
    start: vec3f,
    // In sRGB, as 0xRRGGBB.
    colour: u32,
    end: vec3f,
    // In pixels of a picture that is 720 high.
    width: f32,
}
