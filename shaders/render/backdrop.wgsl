// The sky and the ground, in linear light.
#import render/view

const HORIZON = vec3f(0.84, 0.86, 0.89);
const ZENITH = vec3f(0.20, 0.42, 0.82);
// Below the horizon, where there is no ground.
const NADIR = vec3f(0.42, 0.48, 0.58);
const GROUND = vec3f(0.56, 0.545, 0.50);
// How much darker a line of the grid is than the ground.
const GRID_CONTRAST = 0.2;
// The grid has lines at every power of ten metres, up to GRID_PERIOD.
const GRID_LEVELS = 5u;
// Lines fade in as their spacing grows from the first number of pixels to the second.
const GRID_FADE = vec2f(12.0, 120.0);

fn sky_colour(direction: vec3f) -> vec3f {
    return mix(HORIZON, select(NADIR, ZENITH, direction.y > 0.0), 1.0 - exp(-5.5 * abs(direction.y)));
}

fn ground_colour(ray: vec3f, depth: f32) -> vec3f {
    let place = ray.xz * depth + view.grid_offset;
    // How far X and Z move from one pixel to the next.
    let sideways = view.right.xz - ray.xz * view.right.y / ray.y;
    let upwards = view.up.xz - ray.xz * view.up.y / ray.y;
    let footprint = view.pixel * depth * sqrt(sideways * sideways + upwards * upwards);
    let widest = max(footprint.x, footprint.y);
    var line = 0.0;
    var spacing = GRID_PERIOD;
    for (var level = 0u; level < GRID_LEVELS; level++) {
        let pixels_away = abs(fract(place / spacing + 0.5) - 0.5) * spacing / footprint;
        let fade = saturate((spacing / widest - GRID_FADE.x) / (GRID_FADE.y - GRID_FADE.x));
        line = max(line, saturate(1.1 - min(pixels_away.x, pixels_away.y)) * sqrt(fade));
        spacing *= 0.1;
    }
    return GROUND * (1.0 - GRID_CONTRAST * line);
}

fn through_haze(colour: vec3f, range: f32) -> vec3f {
    let thickness = range / view.haze_distance;
    return mix(colour, HORIZON, thickness * thickness / (1.0 + thickness * thickness));
}
