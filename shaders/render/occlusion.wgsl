// Estimates how much of the sky nearby surfaces hide from each pixel, from the depths around it. The pixels of
// each 4 x 4 tile look in different places, and `render/light` averages them.
#import render/gbuffer_input

const TAPS = 12u;
// How far away a surface still counts, in ragdoll sizes.
const REACH = 0.35;
// The least and the most of that on the screen: in pixels, and as a share of the picture's height.
const MIN_PIXELS = 3.0;
const MAX_SHARE = 0.15;
// The sine of the angle under which a surface is taken to be the pixel's own.
const GRAZING = 0.1;
// Taps find only surfaces that the camera sees, so each stands for more.
const STRENGTH = 4.0;
const GOLDEN_ANGLE = 2.3999632;

// The share of the sky that is open, and the depth that it was found at.
@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec2f {
    let pixel = vec2i(place.xy);
    let seen = seen_at(pixel, 0u);
    if seen.depth >= FAR {
        return vec2f(1.0, FAR);
    }
    let position = seen.ray * seen.depth;
    let normal = select(UP, normal_at(pixel, 0u), seen.is_drawn);
    let pixel_width = view.pixel * seen.depth;
    let reach = max(REACH * view.ragdoll_size, MIN_PIXELS * pixel_width);
    let radius = min(reach / pixel_width, MAX_SHARE * view.size.y);

    let in_tile = f32((pixel.x & 3) + 4 * (pixel.y & 3));
    let start = fract(in_tile * 7.0 / 16.0) + 1.0 / 32.0;
    let angle = (in_tile / 8.0 - 1.0) * 3.14159265;
    var heading = vec2f(cos(angle), sin(angle));
    let turn = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var hidden = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let away = heading * (1.0 + radius * (f32(tap) + start) / f32(TAPS));
        let other = seen_at(within_picture(pixel + vec2i(round(away))), 0u);
        let between = other.ray * other.depth - position;
        let apart = max(length(between), NEAR);
        hidden += max(dot(normal, between) / apart - GRAZING, 0.0) * saturate(2.0 - 1.5 * apart / reach);
        heading = turn * heading;
    }
    return vec2f(exp(-STRENGTH * hidden / f32(TAPS)), seen.depth);
}
