// Empties the agents' grid. One invocation is one slot, and its share of the other words.
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/grid

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let first = workgroup_index(id) * 256u + local;
    if has_overflowed() || first > job.cell_mask {
        return;
    }
    for (var index = first; index < arrayLength(&agent_grid); index += job.cell_mask + 1u) {
        atomicStore(&agent_grid[index], 0u);
    }
    report_truncated_loops();
}
