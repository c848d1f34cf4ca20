// Empties the agents' grid. One invocation is one word.
#import sim/overflow
#import sim/agents/grid

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = workgroup_index(id) * 256u + local;
    if !has_overflowed() && index < arrayLength(&agent_grid) {
        atomicStore(&agent_grid[index], 0u);
    }
}
