// Copies one buffer to another, to time the memory. One invocation is 16 bytes.

var<storage, read> source: array<vec4u>;
var<storage, read_write> destination: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * ROW + id.x;
    destination[index] = source[index];
}
