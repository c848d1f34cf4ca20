// Where agents find each other. It is cleared to zero in each step, and holds in turn:
//
// - the bits of the largest radius
// - the head of each slot's chain of agents, plus 1
// - for each crowd that can be made for, CROWD_SAMPLES of its members who are on their feet
// - for each ragdoll, if there are props, the velocity that agents add to it
#import sim/job

var<storage, read_write> agent_grid: array<atomic<u32>>;

// In m/s: pushes are summed as integers, so that their order does not matter.
const PUSH_UNIT = 1.0 / 65536.0;

fn agent_cell(position: vec3i) -> vec2u {
    return (vec2u(position.xz) ^ vec2u(1u << 31u)) / job.agent_cell;
}

fn cell_head(cell: vec2u) -> u32 {
    return 1u + ((cell.x + cell.y * 19349663u) & job.cell_mask);
}

fn crowd_sample(crowd: u32, sample: u32) -> u32 {
    return 2u + job.cell_mask + crowd * CROWD_SAMPLES + sample;
}

fn push_word(ragdoll: u32, axis: u32) -> u32 {
    return crowd_sample(TARGET_CROWDS, 2u * ragdoll + axis);
}
