// Lists each group's neighbours. A step needs a sleeper's only if it wakes: see sim/sleep/woken_neighbours.
// One invocation is one group.
#import sim/broad/list_neighbours

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let me = workgroup_index(id) * 64u + lane;
    if has_overflowed_except(NEIGHBOUR_POOL) || me >= atomicLoad(&status.groups) {
        return;
    }
    if !SLEEP || (((groups[me].key & SLEEPING) == 0u) | (job.is_step == 0u)) {
        list_neighbours(me);
    }
    report_truncated_loops();
}
