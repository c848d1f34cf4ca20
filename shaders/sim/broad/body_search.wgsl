// Calls the kernel's `visit_body`, in rising order, for each body whose box meets the given body's
// and that its rig does not exclude. Only groups whose keys have all the kernel's WANTED_MARKS are searched.
#import common/body
#import sim/broad/box

var<storage, read> boxes: array<PackedBox>;
var<storage, read> neighbours: array<PackedBox>;

// A bit for each body from `place` on that a broken joint no longer keeps this one from touching.
fn released(kind: u32, first_of_ragdoll: u32, place: u32) -> u32 {
    let me = templates[kind].index;
    var mask = 0u;
    // A joint that is in its child's lane is not in that child's list.
    let own_end = 2u * me + 1u;
    var end = select(templates[kind].first_end, own_end, templates[kind].joint.child == me);
    while end != NONE {
        let joint = kind - me + end / 2u;
        let other = select(templates[joint].joint.child, templates[joint].joint.parent, end % 2u == 1u) - place;
        if has(bodies[first_of_ragdoll + end / 2u].info, BROKEN) && has(templates[joint].joint.flags, RELEASES)
            && other < 32u {
            mask |= 1u << other;
        }
        end = select(templates[joint].joint.next_end[end % 2u], templates[kind].first_end, end == own_end);
    }
    return mask;
}

// Where a clip puts two bodies of a ragdoll is no matter for physics. Nor do an agent's compliant bodies fight the
// rest for that place.
fn are_posed(a: u32, b: u32, root: u32) -> bool {
    let are_animated = has(a, POWERED | CONTROLLED) && has(b, POWERED | CONTROLLED);
    return has(a & b, CONTROLLED) || (AGENTS && is_agent(root) && are_animated && has(a | b, EASY | OF_AGENT));
}

// A bit for each of a group's bodies that may be touched.
fn candidates(probe: vec3u, key: u32, info: u32, first_of_ragdoll: u32) -> u32 {
    let first = first_body_of(key);
    var mask = 0u;
    for (var member = 0u; member < body_count_of(key); member++) {
        mask |= u32(boxes_meet(probe, boxes[first + member].sides)) << member;
    }
    let kind = template_of(info);
    let place = first - first_of_ragdoll;
    if place < templates[kind].body_count {
        var excluded = templates[kind].excluded[place / 32u] >> (place % 32u);
        if BREAKS {
            excluded &= ~released(kind, first_of_ragdoll, place);
        }
        mask &= select(~excluded, 0u, has(info, NO_SELF_COLLISION));
        let if_posed = select(0u, mask, ANIMATION && has(info, select(CONTROLLED, CONTROLLED | POWERED, AGENTS)));
        for (var left = if_posed; ANIMATION && left != 0u; left &= left - 1u) {
            let theirs = bodies[first + firstTrailingBit(left)].info;
            mask &= ~(u32(are_posed(info, theirs, bodies[first_of_ragdoll].info)) << firstTrailingBit(left));
        }
    }
    return mask;
}

// A bit for each of `count` neighbours, from `first` on, whose box meets the body's.
fn neighbours_met(probe: vec3u, first: u32, count: u32) -> u32 {
    var mask = 0u;
    for (var place = 0u; place < count; place++) {
        let neighbour = neighbours[first + place];
        let is_near = has(neighbour.word, OVERSIZED) || boxes_meet(probe, neighbour.sides);
        mask |= u32(is_near && (neighbour.word & WANTED_MARKS) == WANTED_MARKS) << place;
    }
    return mask;
}

// Groups whose candidates are found before any is visited. Most bodies meet fewer.
const BATCH = 8u;

// Groups, their candidates and the visits each have a loop of their own, so that lanes do the same work at the same
// time. Nested, every visit would wait for some lane to search its next group.
fn search_bodies(index: u32, info: u32) {
    let box = boxes[index];
    if box.word == NONE {
        return;
    }
    let probe = box_probe(box.sides);
    let first_of_ragdoll = index - templates[template_of(info)].index;
    let list = neighbours[box.word].sides.xy;
    // Each group's first body, and its candidates.
    var batch: array<vec2u, BATCH>;
    var next = list.x;
    loop {
        let count = min(list.y - next, 32u);
        var met = neighbours_met(probe, next, count);
        var held = 0u;
        for (; met != 0u && held < BATCH; met &= met - 1u) {
            let key = neighbours[next + firstTrailingBit(met)].word;
            let mask = candidates(probe, key, info, first_of_ragdoll);
            batch[held] = vec2u(first_body_of(key), mask);
            held += u32(mask != 0u);
        }
        next += min(count, firstTrailingBit(met));

        var group = vec2u(0u);
        for (var taken = 0u; group.y != 0u || taken < held; group.y &= group.y - 1u) {
            if group.y == 0u {
                group = batch[taken];
                taken++;
            }
            visit_body(group.x + firstTrailingBit(group.y));
        }
        if next == list.y {
            break;
        }
    }
}
