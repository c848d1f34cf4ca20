// Walks the tree of ragdolls, nearer side first, for what the level leaves of each query. One invocation is one query.
#import sim/query/cast
#import sim/query/collider_table
#import sim/query/tree

var<storage, read> bodies: array<Body>;

var<private> best: QueryResult;

// A moving point, and half the size of the box that it carries.
struct Path {
    start: vec3f,
    slowness: vec3f,
    extent: vec3f,
}

fn path_of(start: vec3f, direction: vec3f, extent: vec3f) -> Path {
    return Path(start, 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12)), extent);
}

// How far along it a box is entered, or APART if that is beyond the best so far. A box that is inside out never is.
fn entry_into(path: Path, low: vec3f, high: vec3f) -> f32 {
    let a = (low - path.extent - path.start) * path.slowness;
    let b = (high + path.extent - path.start) * path.slowness;
    let enter = select(a, b, path.slowness < vec3f(0.0));
    let leave = select(b, a, path.slowness < vec3f(0.0));
    let entry = max(max(enter.x, enter.y), max(enter.z, 0.0));
    return select(APART, entry, entry <= min(min(leave.x, leave.y), min(leave.z, best.distance)));
}

fn entry_into_node(path: Path, node: u32) -> f32 {
    let sides = tree[node];
    return entry_into(
        path,
        (vec3f(low_of(sides)) - NODE_ORIGIN) * NODE_UNIT,
        (vec3f(high_of(sides)) - NODE_ORIGIN) * NODE_UNIT,
    );
}

fn meet_collider(row: u32, body: Body, centre: vec3f) -> Intersection {
    let shape = convex_at(row, centre, body.rotation, body.scale);
    if is_overlap() {
        return overlap_with(shape, best_axis(shape, query_shape()));
    }
    if HULLS && shape.kind == CORE_HULL && query.radius == 0.0 {
        return ray_at_hull(shape, geometry[row + 3u].xy);
    }
    return cast_at_convex(shape, best.distance);
}

fn comes_near(body: Body) -> bool {
    let centre = offset(query.origin, body.position);
    let outline = collider_entry_of(body);
    let axes = to_matrix(body.rotation);
    let path =
        path_of(-centre * axes - outline.middle, query.direction * axes, vec3f(length(query.size) + query.radius));
    return entry_into(path, -outline.half_extents, outline.half_extents) < APART;
}

// The nearest of a body's colliders, or the deepest.
fn meet_body(body: Body) -> Intersection {
    var nearest = no_intersection();
    let centre = offset(query.origin, body.position);
    let rows = rows_of_set(body, query.collider_set);
    for (var row = rows.x; row < rows.y; row += COLLIDER_ROWS) {
        if has(collider_surface(row).layer, query.layers) {
            let met = meet_collider(row, body, centre);
            if met.distance < nearest.distance {
                nearest = met;
            }
        }
    }
    return nearest;
}

fn search_body(ragdoll: u32, first: u32, index: u32) {
    let body = bodies[first + index];
    var result = result_of(meet_body(body), FOUND_BODY, template_of(body.info));
    result.ragdoll = ragdoll;
    result.body = index;
    // A tie goes to the first ragdoll and its first body, wherever the tree has put them.
    let is_better = result.distance < best.distance || (result.distance == best.distance && ragdoll < best.ragdoll);
    if is_better && is_overlap() {
        report_overlap(result);
    } else if is_better {
        best = result;
    }
}

fn search_ragdoll(ragdoll: u32) {
    let first = tree[box_of_ragdoll(ragdoll)].w;
    let count = collider_entry_of(bodies[first]).body_count;
    var near = 0u;
    // Bodies are sifted a word's worth at a time, so the costly loop runs only for those that the query comes near.
    for (var start = 0u; start < count; start += 32u) {
        for (var bit = 0u; bit < min(count - start, 32u); bit++) {
            near |= u32(comes_near(bodies[first + start + bit])) << bit;
        }
        for (; near != 0u; near &= near - 1u) {
            search_body(ragdoll, first, start + countTrailingZeros(near));
        }
    }
}

@compute @workgroup_size(QUERY_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_query(id, local) {
        return;
    }
    best = results[query_index];
    let path = path_of(offset(vec3i(0), query.origin), query.direction, half_extents(query_shape()));
    var node = tree_pass.span;
    // A bit for this node and each above it, set if its sibling is still to be searched.
    var waiting = 0u;
    loop {
        if node < tree_pass.leaves {
            let left = entry_into_node(path, 2u * node);
            let right = entry_into_node(path, 2u * node + 1u);
            if min(left, right) < APART {
                node = 2u * node + u32(right < left);
                waiting = 2u * waiting + u32(max(left, right) < APART);
                continue;
            }
        } else if tree[node].w != query.ignored && entry_into_node(path, node) < APART {
            search_ragdoll(tree[node].w);
        }
        if waiting == 0u {
            break;
        }
        let climb = countTrailingZeros(waiting);
        node = (node >> climb) ^ 1u;
        waiting = (waiting >> climb) ^ 1u;
    }
    results[query_index] = best;
    report_truncated_loops();
}
