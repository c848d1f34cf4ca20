// What a skin leaves for `render/light`.
#import render/instance_flags
#import render/gbuffer_output
#import render/skins/skinned
#import render/srgb

var<storage, read> instance_flags: array<u32>;

@group(1) @binding(3) var roughness_map: texture_2d<f32>;
@group(1) @binding(4) var roughness_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var emission_map: texture_2d<f32>;
@group(1) @binding(8) var emission_sampler: sampler;

// In linear light, with the share of it that covers the mesh's own.
const HIGHLIGHT_COLOUR = vec4f(1.0, 0.35, 0.02, 0.75);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // Sampling outside a triangle would bring in other parts of an atlas.
    @location(2) @interpolate(perspective, centroid) uvs: vec4f,
    @location(3) @interpolate(perspective, centroid) colour: vec4f,
    // A colour that covers the material's, and by how much.
    @location(4) @interpolate(perspective, centroid) cover: vec4f,
    // At the middle of the pixel, as `place` is, so that their derivatives agree.
    @location(5) normal_map_uv: vec2f,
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
        vertex.uvs,
        base * vertex.colour * vec4f(vertex.colour.rgb, 1.0),
        select(cover, HIGHLIGHT_COLOUR, vertex.owners.y == pass_instances.highlight),
        uv_in(NORMAL_MAP, vertex.uvs),
    );
}

fn colour_at(corner: Corner) -> vec4f {
    let colour = corner.colour * textureSample(colour_map, colour_sampler, uv_in(COLOUR_MAP, corner.uvs));
    return vec4f(mix(colour.rgb, corner.cover.rgb, corner.cover.a), colour.a);
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-37));
}

// The tangents come from how the texture lies across the pixel, so a mesh needs none.
fn mapped_normal(corner: Corner, normal: vec3f) -> vec3f {
    let mapped = 2.0 * textureSample(normal_map, normal_sampler, uv_in(NORMAL_MAP, corner.uvs)).xyz - 1.0;
    let places = mat2x3f(dpdx(corner.place), dpdy(corner.place)) * (1.0 / view.pixel);
    let across = dpdx(corner.normal_map_uv);
    let down = dpdy(corner.normal_map_uv);
    let handedness = sign(across.x * down.y - down.x * across.y);
    let along_u = places * vec2f(down.y, -across.y) * handedness;
    let along_v = places * vec2f(-down.x, across.x) * handedness;
    let tangent = unit(along_u - normal * dot(normal, along_u));
    // Green is toward the top of the image, where V is least.
    let bitangent = cross(normal, tangent) * -sign(dot(cross(normal, tangent), along_v));
    return unit((mapped.x * tangent + mapped.y * bitangent) * finish.normal_scale + max(mapped.z, 1e-3) * normal);
}

fn gbuffer_sample(corner: Corner, colour: vec3f, is_front: bool) -> GBufferSample {
    let side = select(-1.0, 1.0, is_front);
    let face = cross(dpdy(corner.place) / view.pixel, dpdx(corner.place) / view.pixel);
    var normal = unit(select(side * face, corner.normal, dot(corner.normal, corner.normal) > 1e-4));
    var roughness_and_metallic = vec2f(finish.roughness, finish.metallic);
    var emission = finish.emission;
    if HAS_MAPS {
        normal = mapped_normal(corner, normal);
        roughness_and_metallic *= textureSample(roughness_map, roughness_sampler, uv_in(ROUGHNESS_MAP, corner.uvs)).gb;
        emission *= textureSample(emission_map, emission_sampler, uv_in(EMISSION_MAP, corner.uvs)).rgb;
    }
    // A colour that covers the material has a meaning, which nothing may tint.
    let uncovered = 1.0 - corner.cover.a;
    emission *= uncovered / max(1.0, max(emission.r, max(emission.g, emission.b)));
    return GBufferSample(
        vec4f(to_srgb(saturate(colour)), 1.0 - roughness_and_metallic.x),
        packed_normal(side * normal),
        vec4f(to_srgb(emission), uncovered * roughness_and_metallic.y),
    );
}
