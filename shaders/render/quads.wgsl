// Each instance is a batch of quads, one for each lane: instances of four vertices would leave a GPU idle.

// Outside every clip volume.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn lane_of(vertex: u32, instance: u32) -> u32 {
    return instance * QUADS_PER_BATCH + vertex / 4u;
}

// -1 or 1 along each side.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u)) * 2.0 - 1.0;
}
