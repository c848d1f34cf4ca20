// Measures the state that the last step left, from what this step's searches have seen of it. Sleepers keep their
// measurements. One invocation is one active lane.
#import sim/active_list
#import sim/overflow
#import sim/metrics/stored_observation
#import sim/metrics/lane_errors

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = active_lane(workgroup_index(id), local);
    if has_overflowed() || lane == NONE {
        return;
    }
    let index = body_in_page(lane);
    let me = bodies[index];
    if (me.info & (LIVE | ASLEEP)) == LIVE {
        load_observation(base_in_page(lane));
        measure_errors(index, me);
    }
}
