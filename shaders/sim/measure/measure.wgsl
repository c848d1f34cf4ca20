// Measures the state that the last step left, from what this step's searches have seen of it. Sleepers keep their
// marks. One invocation is one lane.
#import sim/roster
#import sim/stall
#import sim/measure/kept_observation
#import sim/measure/lane_errors

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = awake_workgroup(id);
    if stalled() || workgroup == NONE {
        return;
    }
    let index = (page.first_workgroup + workgroup) * LANES + lane;
    let me = bodies[index];
    if (me.info & (LIVE | ASLEEP)) == LIVE {
        load_observation(own_base(workgroup, lane));
        mark_errors(index, me);
    }
}
