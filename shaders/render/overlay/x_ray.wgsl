// The look of a collider over a skin: orange where it stands out of the skin, blue where it is inside, with a rim.
#import render/overlay/compositing

const OUTSIDE_COLOUR = vec3f(1.0, 0.5, 0.08);
const INSIDE_COLOUR = vec3f(0.15, 0.75, 1.0);

// `edge` is 1 on an outline or a crease, and 0 away from them.
fn x_ray(pixel: vec2f, depth: f32, normal: vec3f, edge: f32) -> vec4f {
    let hidden_by = behind(pixel, depth);
    let shade = mix(0.85 + 0.15 * dot(normal, view.to_sun), 0.55, edge);
    let colour = select(OUTSIDE_COLOUR, INSIDE_COLOUR, hidden_by > 0.0) * shade;
    return overlaid(colour, mix(select(0.42, 0.22, hidden_by > 0.0), 0.95, edge), hidden_by);
}

// For a ray that meets something round.
fn rim(ray: vec3f, normal: vec3f, radius: f32, depth: f32) -> f32 {
    return saturate(1.8 - radius * (1.0 - length(cross(ray, normal))) / (view.pixel * depth));
}
