// Tells the rest of the step what its shots have hit. One invocation is one shot.
#import common/ragdoll
#import sim/query/query
#import sim/query/shot_hit

var<storage, read> ragdolls: array<Ragdoll>;
var<storage, read_write> shot_hits: array<ShotHit>;

@compute @workgroup_size(QUERY_LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if load_query(id, local) {
        let result = results[query_index];
        shot_hits[query_index].point = query.origin + to_fixed(result.point);
        shot_hits[query_index].ragdoll = result.ragdoll;
        shot_hits[query_index].body = result.body;
        shot_hits[query_index].generation = ragdolls[select(0u, result.ragdoll, result.ragdoll != NONE)].generation;
    }
}
