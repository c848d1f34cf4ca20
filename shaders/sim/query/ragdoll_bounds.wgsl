// Bounds each ragdoll, and gives it a key to be sorted by. One invocation is one ragdoll.
#import sim/ragdoll
#import sim/query/collider_table
#import sim/query/tree

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> sorted_keys: array<vec2u>;

// 39 bits of the Z curve through cells of half a metre, and then the ragdoll, so that no two keys are equal.
fn key_of(centre: vec3u, id: u32) -> vec2u {
    var key = vec2u(0u);
    for (var bit = 15u; bit >= 3u; bit--) {
        let bits = (centre >> vec3u(bit)) & vec3u(1u);
        key = vec2u((key.x << 3u) | (key.y >> 29u), (key.y << 3u) | dot(bits, vec3u(4u, 1u, 2u)));
    }
    return vec2u((key.x << BODY_INDEX_BITS) | (key.y >> (32u - BODY_INDEX_BITS)), (key.y << BODY_INDEX_BITS) | id);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let ragdoll = item_of(id, local, tree_pass.ragdoll_count);
    if ragdoll == NONE {
        return;
    }
    let first = ragdolls[ragdoll].first_lane;
    let end = first + collider_entry_of(bodies[first]).body_count;
    var low = vec3f(APART);
    var high = vec3f(-APART);
    var flags = 0u;
    for (var lane = first; lane < end; lane++) {
        let body = bodies[lane];
        let outline = collider_entry_of(body);
        let axes = to_matrix(body.rotation);
        let middle = offset(vec3i(0), body.position) + axes * outline.middle;
        let extent = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * outline.half_extents;
        low = select(low, min(low, middle - extent), outline.has_colliders);
        high = select(high, max(high, middle + extent), outline.has_colliders);
        flags |= body.info;
    }
    let in_units = mat2x3f(floor(low / NODE_UNIT) + NODE_ORIGIN, ceil(high / NODE_UNIT) + NODE_ORIGIN);
    let least = vec3u(clamp(in_units[0], vec3f(0.0), vec3f(65535.0)));
    let most = vec3u(clamp(in_units[1], vec3f(0.0), vec3f(65535.0)));
    let is_there = (flags & (LIVE | FAULTS)) == LIVE && all(least <= most);
    tree[box_of_ragdoll(ragdoll)] = select(EMPTY_NODE, node_of(least, most, first), is_there);
    sorted_keys[ragdoll] = key_of(select(vec3u(0xffffu), (least + most) / 2u, is_there), ragdoll);
    report_truncated_loops();
}
