// Writes what the host has sent into one buffer. A copy would not wait for a step that overflowed. One invocation is
// one word.
#import sim/job
#import sim/overflow

// An index and a value each. No index comes twice.
var<storage, read> words: array<vec2u>;
var<storage, read_write> overwritten: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = workgroup_index(id) * 64u + local;
    if !has_overflowed() && index < arrayLength(&words) {
        overwritten[words[index].x] = words[index].y;
    }
}
