// Lists the neighbours of each group that has been woken since the broad phase. One invocation is one group.
#import common/body
#import sim/broad/list_neighbours

var<storage, read> bodies: array<Body>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let me = workgroup_index(id) * 64u + lane;
    if has_overflowed_except(NEIGHBOUR_POOL) || me >= atomicLoad(&status.groups) {
        return;
    }
    let key = groups[me].key;
    if has(key, SLEEPING) && !has(bodies[first_body_of(key)].info, ASLEEP) {
        list_neighbours(me);
    }
    report_truncated_loops();
}
