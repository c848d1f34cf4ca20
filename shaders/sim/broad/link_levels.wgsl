// Finds the pairs of groups that are in different levels, and tells both. The smaller one searches,
// since it has few cells to look in. One invocation is one group.
#import sim/status
#import sim/broad/grid_search

var<storage, read> groups: array<Group>;
var<storage, read_write> links: array<Link>;

var<private> me: u32;

fn visit_group(other: u32) {
    let first = atomicAdd(&status.links, 2u);
    if claim(LINK_POOL, arrayLength(&links), first, 2u) == 2u {
        links[first] = Link(other, atomicExchange(&grid[link_slot(me)], first));
        links[first + 1u] = Link(me, atomicExchange(&grid[link_slot(other)], first + 1u));
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    me = workgroup_index(id) * 64u + lane;
    if has_overflowed_except(LINK_POOL) || me >= atomicLoad(&status.groups) {
        return;
    }
    let group = groups[me];
    for (var above = atomicLoad(&status.levels) & (~1u << group.level); above != 0u; above &= above - 1u) {
        search_level(group.low, group.high, firstTrailingBit(above));
    }
    report_truncated_loops();
}
