// Calls the kernel's `visit_group` once for each group of one level whose box meets the given one.
#import sim/broad/grid

fn search_level(low: vec3i, high: vec3i, level: u32) {
    let size = cell_size(level);
    let first = max(cell_at(low, level), vec3u(1u)) - 1u;
    let last = cell_at(high, level);
    var cell = first;
    while cell.y <= last.y {
        let corner = vec3i(cell * size) + GRID_ORIGIN;
        var other = atomicLoad(&grid[cell_slot(cell, level)]);
        while other != NONE {
            let other_low = groups[other].low;
            // Cells share slots, so a group counts only when it is met under its own.
            let is_home = all(vec3u(other_low - corner) < vec3u(size));
            if is_home && all(other_low <= high) && all(low <= groups[other].high) && groups[other].level == level {
                visit_group(other);
            }
            other = groups[other].next;
        }
        cell.x++;
        if cell.x > last.x {
            cell = vec3u(first.x, cell.y, cell.z + 1u);
        }
        if cell.z > last.z {
            cell = vec3u(first.x, cell.y + 1u, first.z);
        }
    }
}
