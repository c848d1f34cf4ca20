// Finds the lane that an invocation stands for, in a dispatch over an active list.
#import sim/list_layout
#import sim/solver_state

var<storage, read> active_lists: array<u32>;

fn list_head(list: u32, word: u32) -> u32 {
    return active_lists[head_word(list, word)];
}

// A dispatch that is folded into rows may have workgroups to spare.
fn is_listed_workgroup(workgroup: u32) -> bool {
    return workgroup * page.per_workgroup < list_head(page.list, LIST_COUNT);
}

fn lane_in_list(list: u32, first_entry: u32, per_workgroup: u32, workgroup: u32, local: u32) -> u32 {
    let width = LANES / per_workgroup;
    let member = local / width;
    let place = workgroup * per_workgroup + member;
    let last = list_head(list, LIST_COUNT) - 1u;
    let entry = active_lists[first_entry + min(place, last)];
    let lane = local - member * width;
    let exists = (member < per_workgroup) & (place <= last) & (lane <= (entry & LISTED_LANE_MASK));
    return select(NONE, (entry >> LISTED_LANE_BITS) + lane, exists);
}

// The lane in the page, or NONE for an invocation that is left over, in a dispatch over a class's list.
fn class_lane(workgroup: u32, local: u32) -> u32 {
    return lane_in_list(page.list, page.first_entry, page.per_workgroup, workgroup, local);
}

// The same in a dispatch over list 0.
fn active_lane(workgroup: u32, local: u32) -> u32 {
    if !is_listed_workgroup(workgroup) {
        return NONE;
    }
    let entry = active_lists[page.first_entry + workgroup];
    let list = entry >> LIST_SHIFT;
    let in_list = entry & ((1u << LIST_SHIFT) - 1u);
    return lane_in_list(list, list_head(list, LIST_FIRST), list_head(list, LIST_PER_WORKGROUP), in_list, local);
}
