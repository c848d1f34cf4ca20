// Calls the kernel's `visit_body`, in rising order, for each body whose box meets the given body's
// and that its rig does not exclude.
#import common/body
#import sim/broad/box

var<storage, read> boxes: array<PackedBox>;
var<storage, read> groups: array<Group>;
var<storage, read> neighbours: array<PackedBox>;

// A bit for each of a group's bodies that may be touched.
fn candidates(probe: vec3u, key: u32, kind: u32, first_of_ragdoll: u32) -> u32 {
    let first = first_body_of(key);
    var mask = 0u;
    for (var member = 0u; member < body_count_of(key); member++) {
        mask |= u32(boxes_meet(probe, boxes[first + member].sides)) << member;
    }
    let place = first - first_of_ragdoll;
    if place < templates[kind].body_count {
        mask &= ~(templates[kind].excluded[place / 32u] >> (place % 32u));
    }
    return mask;
}

// Each inner loop runs until its lane has found work for the next, which keeps the lanes in step.
fn search_bodies(index: u32, info: u32) {
    let box = boxes[index];
    if box.word == NONE {
        return;
    }
    let probe = box_probe(box.sides);
    let kind = template_of(info);
    let first_of_ragdoll = index - templates[kind].index;
    var next = groups[box.word].first_neighbour;
    let end = next + groups[box.word].neighbour_count;
    var key = 0u;
    var mask = 0u;
    loop {
        while mask == 0u && next < end {
            var meets = false;
            for (; !meets && next < end; next++) {
                let neighbour = neighbours[next];
                key = neighbour.word;
                meets = has(key, OVERSIZED) || boxes_meet(probe, neighbour.sides);
            }
            if meets {
                mask = candidates(probe, key, kind, first_of_ragdoll);
            }
        }
        if mask == 0u {
            break;
        }
        visit_body(first_body_of(key) + firstTrailingBit(mask));
        mask &= mask - 1u;
    }
}
