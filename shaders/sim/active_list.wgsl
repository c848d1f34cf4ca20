// The workgroups of a page that have a ragdoll awake. Kernels that sleepers do not need are dispatched over these.
#import sim/job

struct ActiveList {
    // A `DispatchSize`, whose last word is the number of workgroups listed.
    size: vec4u,
    // x is the list, in any order. y is fixed: the sweeps that each of the page's workgroups needs.
    entries: array<vec2u>,
}

var<storage, read> active_list: ActiveList;

// The workgroup of the page that this one of the dispatch stands for, or NONE.
fn active_workgroup(id: vec3u) -> u32 {
    let index = workgroup_index(id);
    if !SLEEP {
        return select(NONE, index, index < page.workgroups);
    }
    if index >= active_list.size.w {
        return NONE;
    }
    return active_list.entries[index].x;
}

fn sweeps_of(workgroup: u32) -> u32 {
    if EXTRA_SWEEPS {
        return max(active_list.entries[workgroup].y, job.sweeps);
    }
    return job.sweeps;
}
