// For passes over the whole picture: what each sample sees. The ground is not drawn but traced here.
#import render/view

@group(1) @binding(0) var colours: texture_multisampled_2d<f32>;
@group(1) @binding(1) var normals: texture_multisampled_2d<f32>;
@group(1) @binding(2) var depths: texture_depth_multisampled_2d;

const UP = vec3f(0.0, 1.0, 0.0);

// One triangle that covers the picture.
@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

struct Seen {
    ray: vec3f,
    // FAR for the sky.
    depth: f32,
    is_body: bool,
}

fn seen_at(pixel: vec2i, sample: u32) -> Seen {
    let ray = ray_through(pixel, sample);
    let stored = textureLoad(depths, pixel, i32(sample));
    let body = select(FAR, NEAR / stored, stored > 0.0);
    let ground = select(FAR, min(view.eye_height / -ray.y, FAR), view.eye_height > 0.0 && ray.y < 0.0);
    return Seen(ray, min(body, ground), body < ground);
}

fn normal_at(pixel: vec2i, sample: u32) -> vec3f {
    return normalize(textureLoad(normals, pixel, i32(sample)).xyz - 0.5);
}

fn within_picture(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}
