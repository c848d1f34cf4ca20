// The sky and the ground, in linear light.
#import render/grid
#import render/view

const HORIZON = vec3f(0.84, 0.86, 0.89);
const ZENITH = vec3f(0.20, 0.42, 0.82);
// Below the horizon, where there is no ground.
const NADIR = vec3f(0.42, 0.48, 0.58);
const GROUND = vec3f(0.56, 0.545, 0.50);

fn sky_colour(direction: vec3f) -> vec3f {
    return mix(HORIZON, select(NADIR, ZENITH, direction.y > 0.0), 1.0 - exp(-5.5 * abs(direction.y)));
}

fn ground_colour(ray: vec3f, depth: f32) -> vec3f {
    let place = ray.xz * depth + view.grid_offset;
    let sideways = view.right.xz - ray.xz * view.right.y / ray.y;
    let upwards = view.up.xz - ray.xz * view.up.y / ray.y;
    let footprint = view.pixel * depth * sqrt(sideways * sideways + upwards * upwards);
    return GROUND * grid_shade(place, footprint);
}

fn through_haze(colour: vec3f, range: f32) -> vec3f {
    let thickness = range / view.haze_distance;
    return mix(colour, HORIZON, thickness * thickness / (1.0 + thickness * thickness));
}
