// A hierarchy of boxes over the ragdolls, made afresh for each batch of queries.
//
// It is a full binary tree whose leaves are the ragdolls in their order along a Z curve. Node 1 is the root, and
// node n has 2n and 2n + 1 below it. A node has its low and high side on each axis in 16 bits each, and a leaf its
// ragdoll too. After the leaves come the ragdolls' boxes in their own order, each with its first lane.
#import common/body
#import sim/status

// One pass over the tree.
struct TreePass {
    ragdoll_count: u32,
    // A power of two, so also the first leaf's number.
    leaves: u32,
    // The keys in each run that is in order, the nodes in the row that is fitted, or the node that is searched from.
    span: u32,
}

var<uniform> tree_pass: TreePass;
var<storage, read_write> tree: array<vec4u>;

// Metres in one unit of a node's sides, and the units from their zero to the world's origin.
const NODE_UNIT = 1.0 / 16.0;
const NODE_ORIGIN = 32768.0;
// Its low sides are above its high ones.
const EMPTY_NODE = vec4u(0xffffu, 0xffffu, 0xffffu, NONE);

fn low_of(node: vec4u) -> vec3u {
    return node.xyz & vec3u(0xffffu);
}

fn high_of(node: vec4u) -> vec3u {
    return node.xyz >> vec3u(16u);
}

fn node_of(low: vec3u, high: vec3u, word: u32) -> vec4u {
    return vec4u(low | (high << vec3u(16u)), word);
}

fn box_of_ragdoll(id: u32) -> u32 {
    return 2u * tree_pass.leaves + id;
}

// The item of a pass that an invocation stands for, or NONE.
fn item_of(id: vec3u, local: u32, count: u32) -> u32 {
    let index = workgroup_index(id) * 64u + local;
    return select(NONE, index, index < count && !has_overflowed_except(0u));
}
