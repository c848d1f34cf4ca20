// Shades what each sample sees, and averages the four samples of a pixel into the target.
#import render/environment
#import render/srgb
#import render/sunlight
#import render/gbuffer_input

@group(1) @binding(3) var occlusion: texture_2d<f32>;
@group(1) @binding(4) var emissions: texture_multisampled_2d<f32>;

// What a white surface gives back when it faces the sun, the open sky, and the sunlit ground.
const SUN = vec3f(1.16, 1.05, 0.88);
const SKYLIGHT = vec3f(0.44, 0.50, 0.62);
const BOUNCE = vec3f(0.36, 0.32, 0.27);
// The share of light that a surface other than metal reflects head on, and the most that it does at its rim.
const REFLECTANCE = 0.035;
const SHEEN = 0.3;
// The sun has no size here, so a smoother surface would show a highlight of less than a pixel.
const LEAST_ROUGHNESS = 0.2;
// Light above this is rolled off towards white instead of being clipped.
const SHOULDER = 0.75;
// Samples whose normals have a smaller cosine than this are shaded apart.
const ALIKE = 0.98;

@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(place.xy);
    let first = seen_at(pixel, 0u);
    let first_colour = textureLoad(colours, pixel, 0);
    let first_emission = textureLoad(emissions, pixel, 0);
    let first_normal = normal_at(pixel, 0u);
    var sample_depths = vec4f(first.depth);
    var one_surface = true;
    for (var sample = 1u; sample < 4u; sample++) {
        let seen = seen_at(pixel, sample);
        sample_depths[sample] = seen.depth;
        let alike = all(textureLoad(colours, pixel, i32(sample)) == first_colour)
            && all(textureLoad(emissions, pixel, i32(sample)) == first_emission)
            && dot(normal_at(pixel, sample), first_normal) > ALIKE;
        one_surface &= seen.is_drawn == first.is_drawn && (alike || !seen.is_drawn);
    }

    let open = open_sky(pixel, sample_depths);
    let samples = select(4u, 1u, one_surface);
    var sum = vec3f();
    for (var sample = 0u; sample < samples; sample++) {
        sum += roll_off(shade(pixel, sample, open[sample]));
    }
    let colour = sum / f32(samples);
    return vec4f(select(colour, to_srgb(colour), ENCODE_SRGB), 1.0);
}

// For each sample, the mean of one tile of the occlusion, over the pixels at about its depth.
fn open_sky(pixel: vec2i, sample_depths: vec4f) -> vec4f {
    let tolerance = max(vec4f(0.04 * view.ragdoll_size), 6.0 * view.pixel * sample_depths);
    var sum = vec4f();
    var weights = vec4f();
    for (var index = 0; index < 16; index++) {
        let found = textureLoad(occlusion, within_picture(pixel + vec2i(index & 3, index >> 2u) - 1), 0);
        let weight = max(2.0 - abs(sample_depths - found.y) / tolerance, vec4f(1e-3));
        sum += min(weight, vec4f(1.0)) * found.x;
        weights += min(weight, vec4f(1.0));
    }
    return sum / weights;
}

fn shade(pixel: vec2i, sample: u32, open: f32) -> vec3f {
    let seen = seen_at(pixel, sample);
    let direction = normalize(seen.ray);
    if seen.depth >= FAR {
        return sky_colour(direction);
    }
    let position = seen.ray * seen.depth;
    let normal = select(UP, normal_at(pixel, sample), seen.is_drawn);
    // The ground casts no shadow, so it needs no lift.
    let unshadowed = sunlight_at(position, select(vec3f(), normal, seen.is_drawn));
    // A little of the occlusion on direct light too keeps creases visible in the sun.
    let sun = SUN * saturate(dot(normal, view.to_sun)) * unshadowed * mix(open, 1.0, 0.55);
    let light = sun + mix(BOUNCE, SKYLIGHT, 0.5 + 0.5 * normal.y) * open;
    if !seen.is_drawn {
        return through_haze(ground_colour(seen.ray, seen.depth) * light, length(position));
    }
    let surface = textureLoad(colours, pixel, i32(sample));
    let emission = textureLoad(emissions, pixel, i32(sample));
    let colour = from_srgb(surface.rgb);
    // It fades out as a surface turns matt.
    let gloss = min(surface.a / SATIN, 1.0);
    let highlight = gloss * sun * highlight_of(1.0 - surface.a, dot(normal, normalize(view.to_sun - direction)));
    let sheen = gloss * SHEEN * pow(max(1.0 + dot(normal, direction), 1e-3), 4.0) * SKYLIGHT * open;
    let dielectric = colour * light + REFLECTANCE * highlight + sheen;
    let mirrored = surroundings(reflect(direction, normal), 1.0 - surface.a) * open;
    let metal = colour * (mix(light, mirrored, gloss) + 0.5 * highlight);
    return through_haze(mix(dielectric, metal, emission.a) + from_srgb(emission.rgb), length(position));
}

// Blinn-Phong, normalised, with the exponent that matches GGX's roughness.
fn highlight_of(roughness: f32, cosine_to_halfway: f32) -> f32 {
    let exponent = 2.0 / pow(max(roughness, LEAST_ROUGHNESS), 4.0) - 2.0;
    return (exponent + 8.0) / 8.0 * pow(max(cosine_to_halfway, 1e-3), exponent);
}

// What a metal mirrors: the sky and the ground, with a horizon that blurs as it gets rougher.
fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    let blur = max(roughness, 0.02);
    return mix(BOUNCE, sky_colour(abs(direction)), smoothstep(-blur, blur, direction.y));
}

fn roll_off(light: vec3f) -> vec3f {
    let room = 1.0 - SHOULDER;
    return select(light, 1.0 - room * exp((SHOULDER - light) / room), light > vec3f(SHOULDER));
}
