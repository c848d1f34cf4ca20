// What every kernel knows about the job (a step or a sample) that it is part of.

struct Job {
    gravity: vec3f,
    // Seconds in a substep.
    h: f32,
    // Seconds in a step.
    dt: f32,
    inverse_h: f32,
    friction: f32,
    has_ground: u32,
    // Over the joints, in each substep.
    sweeps: u32,
    step: u32,
    // Workgroups in each row of a dispatch that is too long for one dimension.
    row_length: u32,
    workgroups: u32,
    // The grid's number of cells, less one, and the size of the finest in BOX_UNITs.
    cell_mask: u32,
    finest_cell: u32,
    // The pools that cannot grow any more, and so drop what they cannot hold instead of overflowing.
    final_pools: u32,
    // Seconds since the positions in `measurements` were taken.
    since_mark: f32,
    // Always 2. A loop up to it cannot be unrolled: see `are_loops_truncated`.
    two: u32,
    // 1 in a step, and 0 in a sample.
    is_step: u32,
    // The rows of `event_table` that say which events have fired for each ragdoll.
    fired_rows: u32,
    // Set in the step after the host has moved a body, which may have been holding anyone up.
    wakes_all: u32,
    max_groups: u32,
    // The shots that are due in this step.
    first_shot: u32,
    shot_count: u32,
    // Where the first ragdoll's `fired_rows` are.
    first_fired: u32,
    // A step with many shots or rules takes them in slices, a dispatch each. These ranges are the slice in hand: the
    // shots that do their damage, those that push, and the world's own rules followed by the host's commands.
    damaging_shots: vec2u,
    pushing_shots: vec2u,
    rules: vec2u,
    // Whether it is the first slice of shots, and the last that has damage or rules.
    is_first_slice: u32,
    is_last_slice: u32,
    // The side of a cell of the agents' grid, in POSITION_UNITs.
    @size(16) agent_cell: u32,
}

// A run of workgroups with buffers of its own for what only a body's owner reads.
struct Page {
    first_workgroup: u32,
    workgroups: u32,
    index: u32,
    // The bit of this page's pair pool in `Status.full` and `Job.final_pools`.
    pool: u32,
    first_ragdoll: u32,
    ragdolls: u32,
    // The active list that this dispatch is over, and how many there are.
    list: u32,
    lists: u32,
    // As in that list's head.
    first_entry: u32,
    per_workgroup: u32,
    // Of a sweep over its joints, and the most sweeps that any of its rigs asks for.
    turns: u32,
    sweeps: u32,
}

var<uniform> job: Job;

fn workgroup_index(id: vec3u) -> u32 {
    return id.x + id.y * job.row_length;
}

// Mesa 22's lavapipe silently ends all loops once a shader has run 65,535 iterations. Every kernel whose loops could
// add up to that ends with `report_truncated_loops`, from sim/status or sim/truncated_loops.
fn are_loops_truncated() -> bool {
    var turns = 0u;
    for (var bits = job.two; bits != 0u; bits >>= 1u) {
        turns++;
    }
    return turns != 2u;
}
