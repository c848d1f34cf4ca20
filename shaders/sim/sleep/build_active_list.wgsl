// Wakes the sleepers that are marked, and adds each ragdoll that is awake to the list of its class.
// One invocation is one ragdoll.
#import sim/dispatch_size
#import sim/list_layout
#import sim/overflow
#import sim/ragdoll
#import sim/truncated_loops

var<uniform> page: Page;
var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> active_lists: array<atomic<u32>>;

fn list_head(list: u32, word: u32) -> u32 {
    return atomicLoad(&active_lists[head_word(list, word)]);
}

// Returns the workgroup that the entry begins, or NONE.
fn append(list: u32, entry: u32) -> u32 {
    let place = atomicAdd(&active_lists[head_word(list, LIST_COUNT)], 1u);
    atomicStore(&active_lists[list_head(list, LIST_FIRST) + place], entry);
    let per_workgroup = list_head(list, LIST_PER_WORKGROUP);
    if place % per_workgroup != 0u {
        return NONE;
    }
    let size = folded(place / per_workgroup + 1u);
    atomicMax(&active_lists[head_word(list, LIST_COLUMNS)], size.x);
    atomicMax(&active_lists[head_word(list, LIST_ROWS)], size.y);
    return place / per_workgroup;
}

fn list_by_modes(usual: u32, first_lane: u32) -> u32 {
    var in_all = NONE;
    var in_any = 0u;
    let end = first_lane + templates[template_of(bodies[first_lane].info)].body_count;
    for (var index = first_lane; index < end; index++) {
        in_all &= bodies[index].info;
        in_any |= bodies[index].info;
    }
    let simulated = select(usual, list_head(usual, LIST_IF_POWERED), has(in_any, POWERED));
    return select(simulated, list_head(usual, LIST_IF_CONTROLLED), has(in_all, CONTROLLED));
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = workgroup_index(id) * 64u + local;
    if has_overflowed() || index >= page.ragdolls {
        return;
    }
    let me = page.first_ragdoll + index;
    var flags = ragdolls[me].flags;
    if has(flags, SLEEPS) && (has(flags, TO_WAKE) || job.wakes_all != 0u) {
        wake_bodies(ragdolls[me]);
        flags &= ~(SLEEPS | TO_WAKE);
        ragdolls[me].flags = flags;
        ragdolls[me].still_for = 0.0;
    }
    if (flags & (PRESENT | SLEEPS)) == PRESENT {
        let listing = ragdolls[me].listing;
        let first_lane = ragdolls[me].first_lane;
        var list = listing >> LISTED_LANE_BITS;
        if ANIMATION {
            list = list_by_modes(list, first_lane);
        }
        let in_page = first_lane - page.first_workgroup * LANES;
        let workgroup = append(list, (in_page << LISTED_LANE_BITS) | (listing & LISTED_LANE_MASK));
        if workgroup != NONE {
            append(0u, (list << LIST_SHIFT) | workgroup);
        }
    }
    report_truncated_loops();
}
