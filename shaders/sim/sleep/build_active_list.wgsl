// Wakes the sleepers that were disturbed, and lists the workgroups that have anyone awake.
// One invocation is one workgroup of the page.
#import sim/dispatch_size
#import sim/ragdoll
#import sim/truncated_loops
#import sim/overflow

// `ActiveList`, as it is written.
struct WritableActiveList {
    size: DispatchSize,
    entries: array<vec2u>,
}

var<uniform> page: Page;
var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
// Each lane's ragdoll, or NONE for the padding at the end of a workgroup.
var<storage, read> owners: array<u32>;
var<storage, read_write> active_list: WritableActiveList;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let workgroup = workgroup_index(id) * 64u + local;
    if has_overflowed() || workgroup >= page.workgroups {
        return;
    }
    var is_awake = false;
    var lane = (page.first_workgroup + workgroup) * LANES;
    for (let end = lane + LANES; lane < end && owners[lane] != NONE;) {
        let owner = owners[lane];
        var flags = ragdolls[owner].flags;
        if has(flags, SLEEPS) && (has(flags, TO_WAKE) || job.wakes_all != 0u) {
            wake_bodies(ragdolls[owner]);
            flags &= ~(SLEEPS | TO_WAKE);
            ragdolls[owner].flags = flags;
            ragdolls[owner].still_for = 0.0;
        }
        is_awake = is_awake || (flags & (PRESENT | SLEEPS)) == PRESENT;
        // A dead rig may leave lanes empty.
        lane += max(templates[template_of(bodies[lane].info)].lane_count, 1u);
    }
    if is_awake {
        let place = atomicAdd(&active_list.size.count, 1u);
        active_list.entries[place].x = workgroup;
        atomicMax(&active_list.size.x, folded(place + 1u).x);
        atomicMax(&active_list.size.y, folded(place + 1u).y);
    }
    report_truncated_loops();
}
