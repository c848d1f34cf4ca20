// Has the step search the bodies only if some ragdoll is awake, or about to be. Nothing else can touch a sleeper.
// One invocation is one ragdoll.
#import common/body
#import common/ragdoll
#import sim/dispatch_size

var<uniform> page: Page;
var<storage, read> ragdolls: array<Ragdoll>;
var<storage, read_write> search_dispatch: DispatchSize;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = workgroup_index(id) * 64u + local;
    if index >= page.ragdolls || atomicLoad(&search_dispatch.x) != 0u {
        return;
    }
    let flags = ragdolls[page.first_ragdoll + index].flags;
    let is_awake = has(flags, PRESENT) && (flags & (SLEEPS | TO_WAKE)) != SLEEPS;
    // A sample measures the sleepers too.
    if is_awake || job.wakes_all != 0u || job.is_step == 0u {
        let size = folded(job.workgroups);
        atomicStore(&search_dispatch.x, size.x);
        atomicStore(&search_dispatch.y, size.y);
    }
}
