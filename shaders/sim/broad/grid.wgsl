// A hashed grid whose cells double in size from level to level. A group is stored under the cell of its
// low corner, in a level whose cells are at least its size. `grid` holds the head of each slot's chain,
// and after those the head of each group's chain of links to other levels.
#import sim/job
#import sim/broad/box

// A neighbour from another level.
struct Link {
    group: u32,
    next: u32,
}

// Makes every coordinate in the world positive, so that division rounds down.
const GRID_ORIGIN = vec3i(-(1 << 19u));

var<storage, read_write> grid: array<atomic<u32>>;

fn cell_size(level: u32) -> u32 {
    return job.finest_cell << level;
}

fn level_for(size: u32) -> u32 {
    let cells = (max(size, 1u) - 1u) / job.finest_cell;
    return 32u - countLeadingZeros(cells);
}

fn cell_at(corner: vec3i, level: u32) -> vec3u {
    return vec3u(corner - GRID_ORIGIN) / cell_size(level);
}

fn cell_slot(cell: vec3u, level: u32) -> u32 {
    return (cell.x + cell.y * 83492791u + cell.z * 19349663u + level * 2654435761u) & job.cell_mask;
}

fn link_slot(group: u32) -> u32 {
    return job.cell_mask + 1u + group;
}
