// For passes over the whole picture: what each sample sees. The ground is not drawn but traced here.
#import render/view

@group(1) @binding(0) var colours: texture_multisampled_2d<f32>;
@group(1) @binding(1) var normals: texture_multisampled_2d<f32>;
@group(1) @binding(2) var depths: texture_depth_multisampled_2d;

const UP = vec3f(0.0, 1.0, 0.0);
// Pixels under the ground at which a thing still shows, so that a floor that is level with it hides it.
const FLUSH = 0.05;

// One triangle that covers the picture.
@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

struct VisibleSurface {
    ray: vec3f,
    // FAR for the sky.
    depth: f32,
    // A body or the level, and not the ground or the sky.
    is_drawn: bool,
}

fn seen_at(pixel: vec2i, sample: u32) -> VisibleSurface {
    let ray = ray_through(pixel, sample);
    let stored = textureLoad(depths, pixel, i32(sample));
    let body = select(FAR, NEAR / stored, stored > 0.0);
    let ground = select(FAR, min(view.eye_height / -ray.y, FAR), view.eye_height > 0.0 && ray.y < 0.0);
    let is_drawn = stored > 0.0 && body < ground * (1.0 + FLUSH * view.pixel / max(-ray.y, view.pixel));
    return VisibleSurface(ray, select(ground, body, is_drawn), is_drawn);
}

fn normal_at(pixel: vec2i, sample: u32) -> vec3f {
    return normalize(textureLoad(normals, pixel, i32(sample)).xyz - 0.5);
}

fn within_picture(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}
