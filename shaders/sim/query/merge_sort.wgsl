// One pass of a merge sort: joins each MERGED_RUNS runs of keys into one. One invocation is one key, which finds
// its place by counting the lesser keys of each run.
#import sim/query/tree

var<storage, read> keys: array<vec2u>;
var<storage, read_write> sorted_keys: array<vec2u>;

fn count_lesser(key: vec2u, first: u32) -> u32 {
    var low = first;
    var high = min(first + tree_pass.span, tree_pass.ragdoll_count);
    while low < high {
        let middle = (low + high) / 2u;
        let other = keys[middle];
        let is_lesser = other.x < key.x || (other.x == key.x && other.y < key.y);
        low = select(low, middle + 1u, is_lesser);
        high = select(middle, high, is_lesser);
    }
    return low - first;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = item_of(id, local, tree_pass.ragdoll_count);
    if index == NONE {
        return;
    }
    let key = keys[index];
    let first = index - index % (MERGED_RUNS * tree_pass.span);
    var place = first + index % tree_pass.span;
    for (var other = 1u; other < MERGED_RUNS; other++) {
        place += count_lesser(key, first + (index / tree_pass.span + other) % MERGED_RUNS * tree_pass.span);
    }
    sorted_keys[place] = key;
    report_truncated_loops();
}
