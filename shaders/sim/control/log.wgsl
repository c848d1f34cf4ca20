// Notes what has happened to the invocation's ragdoll.
#import sim/control/ragdoll_lanes

struct LogEntry {
    step: u32,
    ragdoll: u32,
    generation: u32,
    // With the rig that the ragdoll had then.
    kind: u32,
    // A lane of the ragdoll, an event, or a shot's record and the body that it hit.
    subject: u32,
}

// Each thing is logged once, and the CPU keeps room for all that can still happen. It sorts the entries too.
var<storage, read_write> log_entries: array<LogEntry>;

fn log_entry(kind: u32, subject: u32) {
    let place = atomicAdd(&status.logged, 1u);
    if place < arrayLength(&log_entries) {
        log_entries[place] = LogEntry(job.step, my_id, me.generation, kind | (me.rig << LOG_RIG_SHIFT), subject);
    }
}
