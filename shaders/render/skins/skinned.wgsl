// A vertex of a skin, moved by its bones, and its material. An instance is one ragdoll.
#import render/view

struct MaterialBinding {
    // In linear light.
    colour: vec4f,
    // For each map, two rows that take a vertex's texture coordinates to its own, and then their offset.
    map_rows: array<vec4f, 12>,
    emission: vec3f,
    // What has less alpha is cut away.
    cutoff: f32,
    // Whether the ragdoll's colour takes the place of this one.
    varies: u32,
    roughness: f32,
    metallic: f32,
    // 0 with no normal map.
    normal_scale: f32,
}

// Of a batch in one pass.
struct PassInstances {
    first_shown: u32,
    bindings: u32,
    // A mesh, or NONE.
    highlight: u32,
}

var<uniform> pass_instances: PassInstances;
var<storage, read> matrices: array<vec4f>;
var<storage, read> shown: array<vec2u>;

@group(1) @binding(0) var<uniform> finish: MaterialBinding;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;

const COLOUR_MAP = 0u;
const ROUGHNESS_MAP = 1u;
const NORMAL_MAP = 2u;
const EMISSION_MAP = 3u;

struct Vertex {
    @location(0) position: vec3f,
    // The body that carries it, and its mesh.
    @location(1) owners: vec2u,
    @location(2) normal: vec4f,
    // Two sets of texture coordinates.
    @location(3) uvs: vec4f,
    // The square roots of linear light, and alpha.
    @location(4) colour: vec4f,
    // Eight of each, strongest first, two to a word.
    @location(5) bindings: vec4u,
    @location(6) weights: vec4u,
}

fn uv_in(map: u32, uvs: vec4f) -> vec2f {
    let row = 3u * map;
    return vec2f(dot(finish.map_rows[row], uvs), dot(finish.map_rows[row + 1u], uvs)) + finish.map_rows[row + 2u].xy;
}

// By rows.
fn matrix_of(vertex: Vertex, member: u32) -> mat3x4f {
    var sum: mat3x4f;
    var total = 0.0;
    for (var index = 0u; index < 8u; index++) {
        let shift = 16u * (index % 2u);
        let weight = f32((vertex.weights[index / 2u] >> shift) & 0xffffu);
        if weight == 0.0 {
            break;
        }
        let row = 3u * (member * pass_instances.bindings + ((vertex.bindings[index / 2u] >> shift) & 0xffffu));
        sum += mat3x4f(matrices[row], matrices[row + 1u], matrices[row + 2u]) * weight;
        total += weight;
    }
    return sum * (1.0 / max(total, 1.0));
}
