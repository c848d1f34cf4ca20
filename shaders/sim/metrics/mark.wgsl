// Remembers where each body is, for speeds to be measured from. One invocation is one lane.
#import common/body
#import common/measurement
#import sim/job
#import sim/overflow

var<storage, read> bodies: array<Body>;
var<storage, read_write> measurements: array<Measurement>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = workgroup_index(id);
    if !has_overflowed() && workgroup < job.workgroups {
        let index = workgroup * LANES + lane;
        measurements[index].position = bodies[index].position;
    }
}
