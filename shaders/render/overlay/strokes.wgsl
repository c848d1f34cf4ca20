// Draws the strokes over the picture, as a quad each.
#import render/overlay/compositing
#import render/overlay/stroke
#import render/quads

struct Strokes {
    unused: vec4u,
    list: array<Stroke>,
}

var<storage, read> strokes: Strokes;

// Metres of depth at which a stroke is cut off.
const NEAREST = 0.01;

struct Quad {
    @builtin(position) clip: vec4f,
    // In pixels along and across the stroke from its middle, and the inverse of its depth.
    @location(0) place: vec3f,
    // Half its length and half its width.
    @location(1) @interpolate(flat) extents: vec2f,
    @location(2) @interpolate(flat) colour: vec3f,
}

// In pixels from the middle of the picture, with the inverse of the depth.
fn projected(point: vec3f, other: vec3f) -> vec3f {
    let depth = dot(point, view.forward);
    let seen = mix(point, other, saturate((NEAREST - depth) / max(dot(other, view.forward) - depth, 1e-9)));
    let clip = to_clip(select(point, seen, depth < NEAREST));
    return vec3f(clip.xy * 0.5 * view.size, 1.0) / clip.w;
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> Quad {
    let stroke = strokes.list[min(vertex / 6u, arrayLength(&strokes.list) - 1u)];
    if max(dot(stroke.start, view.forward), dot(stroke.end, view.forward)) < 2.0 * NEAREST {
        return Quad(NOWHERE, vec3f(), vec2f(), vec3f());
    }
    let start = projected(stroke.start, stroke.end);
    let end = projected(stroke.end, stroke.start);
    let span = distance(start.xy, end.xy);
    let along = select(vec2f(1.0, 0.0), (end.xy - start.xy) / span, span > 1e-3);
    let extents = 0.5 * vec2f(span, max(stroke.width * sqrt(view.size.y / 720.0), 1.0));
    let corner = corner_of(vertex % 6u - 2u * (vertex % 6u / 3u));
    let place = corner * (vec2f(extents.x, 0.0) + extents.y + 1.0);
    let pixel = 0.5 * (start.xy + end.xy) + place.x * along + place.y * vec2f(-along.y, along.x);
    let nearness = select(start.z, end.z, corner.x > 0.0);
    let clip = vec4f(2.0 * pixel / view.size, 0.5, 1.0);
    return Quad(clip, vec3f(place, nearness), extents, unpack4x8unorm(stroke.colour).zyx);
}

@fragment
fn fragment(quad: Quad) -> @location(0) vec4f {
    let away = length(vec2f(max(abs(quad.place.x) - quad.extents.x, 0.0), quad.place.y));
    return overlaid(quad.colour, saturate(quad.extents.y + 0.5 - away), behind(quad.clip.xy, 1.0 / quad.place.z));
}
