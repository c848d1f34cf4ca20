// Fits one row of the tree: the leaves to the sorted ragdolls, or nodes to those below. One invocation is one node.
#import sim/query/tree

var<storage, read> keys: array<vec2u>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = item_of(id, local, tree_pass.span);
    if index == NONE {
        return;
    }
    let node = tree_pass.span + index;
    if node < tree_pass.leaves {
        let a = tree[2u * node];
        let b = tree[2u * node + 1u];
        tree[node] = node_of(min(low_of(a), low_of(b)), max(high_of(a), high_of(b)), NONE);
    } else if index < tree_pass.ragdoll_count {
        let ragdoll = keys[index].y & ((1u << BODY_INDEX_BITS) - 1u);
        tree[node] = vec4u(tree[box_of_ragdoll(ragdoll)].xyz, ragdoll);
    } else {
        tree[node] = EMPTY_NODE;
    }
}
