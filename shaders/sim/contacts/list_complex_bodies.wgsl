// Makes the list that sim/complex_list describes. One invocation is one active lane.
#import sim/active_list
#import sim/dispatch_size
#import sim/overflow

struct ComplexBodies {
    size: DispatchSize,
    lanes: array<u32>,
}

var<storage, read_write> complex_bodies: ComplexBodies;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = active_lane(workgroup_index(id), local);
    if has_overflowed() || lane == NONE || !has_complex_pair(base_in_page(lane)) {
        return;
    }
    let place = atomicAdd(&complex_bodies.size.count, 1u);
    complex_bodies.lanes[place] = lane;
    if place % 64u == 0u {
        let size = folded(place / 64u + 1u);
        atomicMax(&complex_bodies.size.x, size.x);
        atomicMax(&complex_bodies.size.y, size.y);
    }
}
