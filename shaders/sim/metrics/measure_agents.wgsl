// Adds what each agent has kept of its run to the figures. One invocation is one ragdoll.
#import common/ragdoll
#import sim/overflow
#import sim/agents/agent
#import sim/metrics/histograms

var<uniform> page: Page;
var<storage, read> ragdolls: array<Ragdoll>;

fn raise(sum: u32, value: f32) {
    if bitcast<u32>(value) > atomicLoad(&histograms.sums[sum]) {
        atomicMax(&histograms.sums[sum], bitcast<u32>(value));
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    if has_overflowed() {
        return;
    }
    open_sums(local);
    let id = ragdoll_in(page, workgroup, local);
    if id != NONE && !has(ragdolls[id].flags, NEW_SPAWN) {
        raise(PEAK_DENSITY, agents[id].peak_density);
        raise(PEAK_CRUSH, agents[id].peak_crush);
        count(SUM_ARRIVED, u32(has(ragdolls[id].flags, ARRIVED)));
        count(SUM_FALLS, agents[id].falls);
        count(SUM_GET_UPS, agents[id].get_ups);
        if agents[id].planted_for > 0.0 {
            count(SUM_FOOTED, 1u);
            record(HISTOGRAM_SLIDE, agents[id].slid / agents[id].planted_for);
        }
    }
    close_sums(local);
}
