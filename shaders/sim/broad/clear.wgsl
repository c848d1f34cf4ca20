// Starts the broad phase: empties the grid and the counters. One invocation is one slot of the grid.
#import sim/dispatch_size
#import sim/status
#import sim/broad/grid

var<storage, read_write> group_dispatch: DispatchSize;
var<storage, read_write> search_dispatch: DispatchSize;

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = workgroup_index(id) * 256u + lane;
    if index <= job.cell_mask {
        atomicStore(&grid[index], NONE);
    }
    if index != 0u {
        return;
    }
    if has_overflowed_except(0u) {
        // An earlier job overflowed. Now even the kernel whose pool it was must stop.
        atomicOr(&status.full, HALTED);
        return;
    }
    atomicStore(&status.step, job.step);
    atomicStore(&status.groups, 0u);
    atomicStore(&group_dispatch.x, 0u);
    atomicStore(&group_dispatch.y, 0u);
    atomicStore(&search_dispatch.x, 0u);
    atomicStore(&status.levels, 0u);
    atomicStore(&status.links, 0u);
    atomicStore(&status.neighbours, job.max_groups);
    atomicStore(&status.dropped, 0u);
    for (var page = 0u; page < MAX_PAGES; page++) {
        atomicStore(&status.pairs[page], 0u);
        atomicStore(&status.manifolds[page], 0u);
    }
}
