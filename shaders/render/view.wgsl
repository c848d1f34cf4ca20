// The camera and the lighting. Positions are in metres from the eye, along the world's axes.
#import render/anchor

// One layer of the shadow map. Each row takes a position to one coordinate: across, down and away from the
// sun, from 0 to 1.
struct Cascade {
    rows: array<vec4f, 3>,
    // Metres.
    texel: f32,
    width: f32,
}

struct View {
    eye: Anchor,
    right: vec3f,
    // Metres across a pixel at a depth of one metre.
    pixel: f32,
    up: vec3f,
    // Above the ground; 0 where no ground is drawn.
    eye_height: f32,
    forward: vec3f,
    // The distance at which haze has hidden most of what is there.
    haze_distance: f32,
    to_sun: vec3f,
    // The longest extent of a typical ragdoll.
    ragdoll_size: f32,
    // In pixels.
    size: vec2f,
    // The eye's X and Z within the grid's largest cell.
    grid_offset: vec2f,
    cascades: array<Cascade, CASCADES>,
    cascade_count: u32,
    // The style: one of the BY_ constants, a ragdoll or NONE, metres, and the bits SKELETONS and LIMITS.
    colouring: u32,
    focus: u32,
    skin_distance: f32,
    overlays: u32,
    // Of the world.
    ragdolls: u32,
    last_step: u32,
}

var<uniform> view: View;

// The depth buffer holds NEAR / depth, which keeps its precision at any distance.
const NEAR = 1e-4;
// The depth of the sky.
const FAR = 1e12;

// Where in a pixel its four samples are: the pattern that Vulkan, Metal and Direct3D share.
const SAMPLE_X = vec4f(0.375, 0.875, 0.125, 0.625);
const SAMPLE_Y = vec4f(0.125, 0.375, 0.625, 0.875);

// The point at a depth of one metre that a sample looks at.
fn ray_through(pixel: vec2i, sample: u32) -> vec3f {
    let place = (vec2f(pixel) + vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]) - 0.5 * view.size) * view.pixel;
    return view.forward + place.x * view.right - place.y * view.up;
}

fn to_clip(position: vec3f) -> vec4f {
    let place = vec2f(dot(position, view.right), dot(position, view.up));
    return vec4f(place / (0.5 * view.size * view.pixel), NEAR, dot(position, view.forward));
}

fn to_cascade(cascade: Cascade, point: vec4f) -> vec3f {
    return vec3f(dot(cascade.rows[0], point), dot(cascade.rows[1], point), dot(cascade.rows[2], point));
}
