// Marks the sleepers that a moving body may touch in this step. One invocation is one lane.
#import sim/job
#import sim/truncated_loops
#import sim/overflow
#import sim/broad/body_search

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
// Each lane's ragdoll.
var<storage, read> owners: array<u32>;
// Each `Ragdoll` as words, since many invocations set one's flags.
var<storage, read_write> ragdolls: array<atomic<u32>>;

const WANTED_MARKS = SLEEPING;

fn visit_body(index: u32) {
    atomicOr(&ragdolls[owners[index] * RAGDOLL_WORDS + RAGDOLL_FLAGS_WORD], TO_WAKE);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = workgroup_index(id);
    if has_overflowed() || workgroup >= job.workgroups {
        return;
    }
    let index = workgroup * LANES + lane;
    let info = bodies[index].info;
    // A sleeper's neighbours are not listed.
    if !has(info, ASLEEP) && (has(info, MOVING) || length(bodies[index].velocity) > THROWN_SPEED) {
        search_bodies(index, info);
    }
    report_truncated_loops();
}
