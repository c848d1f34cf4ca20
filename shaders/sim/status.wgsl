// The counters that the broad phase allocates from, and that the CPU reads after every job.
// A pool that overflows sets its bit in `full`. Later kernels then do nothing, until the CPU has
// grown the pool and starts the job again, so capacity never affects a result.
#import sim/job

struct Status {
    full: atomic<u32>,
    // The steps before the last job that began. If that has overflowed, the bodies are as those left them.
    step: atomic<u32>,
    groups: atomic<u32>,
    // A bit for each level of the grid that holds a group.
    levels: atomic<u32>,
    links: atomic<u32>,
    neighbours: atomic<u32>,
    dropped: atomic<u32>,
    // 1 once the driver has cut a loop short.
    truncated_loops: atomic<u32>,
    // Entries in the log since it was emptied, and deaths since the world began.
    logged: atomic<u32>,
    deaths: atomic<u32>,
    pairs: array<atomic<u32>, MAX_PAGES>,
    manifolds: array<atomic<u32>, MAX_PAGES>,
}

var<storage, read_write> status: Status;

// A kernel's own pools are left out, so that all its lanes still count what they need.
fn has_overflowed_except(own_pools: u32) -> bool {
    return (atomicLoad(&status.full) & ~own_pools) != 0u;
}

// How many of `count` entries from `first` on the pool holds. The rest make the job overflow, or are dropped.
fn claim(pool: u32, capacity: u32, first: u32, count: u32) -> u32 {
    let held = min(count, capacity - min(first, capacity));
    if held < count {
        if (job.final_pools & pool) != 0u {
            atomicAdd(&status.dropped, count - held);
        } else {
            atomicOr(&status.full, pool);
        }
    }
    return held;
}

fn report_truncated_loops() {
    if are_loops_truncated() {
        atomicStore(&status.truncated_loops, 1u);
    }
}
