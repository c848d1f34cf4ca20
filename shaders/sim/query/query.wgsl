// A batch of queries, and what they find. The batch is `job.shot_count` queries from `job.first_shot` on: the
// shots that are due in a step, or all that the host asked, under a job of their own.
#import collide/separation
#import sim/status

struct Query {
    origin: vec3i,
    range: f32,
    direction: vec3f,
    radius: f32,
    // An overlap's core, as a `Convex` has it. A ray or a sweep has NONE.
    rotation: vec4f,
    size: vec3f,
    core: u32,
    collider_set: u32,
    layers: u32,
    // A ragdoll that is passed through, or NONE.
    ignored: u32,
}

struct QueryResult {
    // In metres from the query's origin.
    point: vec3f,
    distance: f32,
    normal: vec3f,
    kind: u32,
    query: u32,
    ragdoll: u32,
    body: u32,
    // A body's template, or a piece of the level.
    part: u32,
}

var<storage, read> queries: array<Query>;
// The nearest that each ray or sweep has found, and after those everything that overlaps have, in any order.
var<storage, read_write> results: array<QueryResult>;
var<storage, read_write> overlap_count: atomic<u32>;

var<private> query: Query;
var<private> query_index: u32;

fn load_query(id: vec3u, local: u32) -> bool {
    let index = workgroup_index(id) * QUERY_LANES + local;
    if index >= job.shot_count || has_overflowed_except(0u) {
        return false;
    }
    query_index = job.first_shot + index;
    query = queries[query_index];
    return true;
}

fn is_overlap() -> bool {
    return query.core != NONE;
}

// The query's own shape, at its origin.
fn query_shape() -> Convex {
    let core = select(CORE_BOX, query.core, is_overlap());
    return Convex(core, vec3f(0.0), to_matrix(query.rotation), query.size, query.radius, 0u, 1.0);
}

// Where something was met, and the way out of it. `distance` is APART if it was not.
struct Intersection {
    point: vec3f,
    normal: vec3f,
    distance: f32,
}

fn no_intersection() -> Intersection {
    return Intersection(vec3f(0.0), vec3f(0.0), APART);
}

fn result_of(met: Intersection, kind: u32, part: u32) -> QueryResult {
    return QueryResult(met.point, met.distance, met.normal, kind, query_index, NONE, NONE, part);
}

// The host runs the batch again with more room if the count is too high.
fn report_overlap(result: QueryResult) {
    let at = job.shot_count + atomicAdd(&overlap_count, 1u);
    if at < arrayLength(&results) {
        results[at] = result;
    }
}

// `guess` points from the query's shape toward the other.
fn overlap_with(other: Convex, guess: vec3f) -> Intersection {
    let apart = separate(other, query_shape(), guess, 0.0);
    return Intersection(
        apart.witness - apart.normal * other.radius,
        -apart.normal,
        select(APART, apart.gap, apart.gap < 0.0),
    );
}
