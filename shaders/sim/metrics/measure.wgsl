// Measures the state that the last step left, from what this step's searches have seen of it. Sleepers keep their
// measurements. One invocation is one lane.
#import sim/active_list
#import sim/overflow
#import sim/metrics/stored_observation
#import sim/metrics/lane_errors

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = active_workgroup(id);
    if has_overflowed() || workgroup == NONE {
        return;
    }
    let index = (page.first_workgroup + workgroup) * LANES + lane;
    let me = bodies[index];
    if (me.info & (LIVE | ASLEEP)) == LIVE {
        load_observation(state_base(workgroup, lane));
        measure_errors(index, me);
    }
}
