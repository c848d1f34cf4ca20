// What a skin leaves for `render/light`.
#import render/instance_flags
#import render/gbuffer_output
#import render/skins/skinned
#import render/srgb

var<storage, read> instance_flags: array<u32>;

// The share of a collider's gloss that a skin has.
const SKIN_GLOSS = 0.4;
// In linear light, with the share of it that covers the mesh's own.
const HIGHLIGHT_COLOUR = vec4f(1.0, 0.35, 0.02, 0.75);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // Sampling outside a triangle would bring in other parts of an atlas.
    @location(2) @interpolate(perspective, centroid) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) colour: vec4f,
    // A colour that covers the material's, and by how much.
    @location(4) @interpolate(perspective, centroid) cover: vec4f,
}

@vertex
fn vertex(vertex: Vertex, @builtin(instance_index) instance: u32) -> Corner {
    let member = shown[pass_instances.first_shown + instance];
    let rows = matrix_of(vertex, member.x);
    let place = vec4f(vertex.position, 1.0) * rows;
    // The inverse's transpose, to within a positive factor.
    let cofactors =
        mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let normal = vertex.normal.xyz * cofactors * sign(dot(rows[0].xyz, cofactors[0]));

    let flags_word = instance_flags[member.y + vertex.owners.x];
    let own_colour = from_srgb(colour_of_flags(flags_word));
    let base = vec4f(select(finish.colour.rgb, own_colour, finish.varies != 0u), finish.colour.a);
    let cover = vec4f(own_colour, f32((flags_word & TINTED) != 0u));
    return Corner(
        to_clip(place),
        place,
        normal * inverseSqrt(max(dot(normal, normal), 1e-37)),
        vertex.uv,
        base * vertex.colour * vec4f(vertex.colour.rgb, 1.0),
        select(cover, HIGHLIGHT_COLOUR, vertex.owners.y == pass_instances.highlight),
    );
}

fn colour_at(corner: Corner) -> vec4f {
    let colour = corner.colour * textureSample(picture, picture_sampler, corner.uv);
    return vec4f(mix(colour.rgb, corner.cover.rgb, corner.cover.a), colour.a);
}

fn gbuffer_sample(corner: Corner, colour: vec3f, is_front: bool) -> GBufferSample {
    let face = cross(dpdy(corner.place) / view.pixel, dpdx(corner.place) / view.pixel);
    let has_normal = dot(corner.normal, corner.normal) > 1e-4;
    let normal = select(face, select(-corner.normal, corner.normal, is_front), has_normal);
    let unit = normal * inverseSqrt(max(dot(normal, normal), 1e-37));
    return GBufferSample(vec4f(to_srgb(saturate(colour)), SKIN_GLOSS), packed_normal(unit));
}
