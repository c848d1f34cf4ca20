// What only a lane itself reads. Each workgroup has PLANES planes of LANES slots, so reads coalesce.
//
// plane           value                               word
// PLANE_VELOCITY  velocity                            first pair in even steps, or NONE
// PLANE_SPIN      spin                                first pair in odd steps, or NONE
// PLANE_GROUND    impulse on each of the two caps (2)
// PLANE_JOINT     the joint's multipliers (JOINT_PLANES)
#import sim/job

struct Slot {
    value: vec3f,
    word: u32,
}

// One side of a contact. A body's pairs are consecutive, and sorted by partner.
struct Pair {
    // On the body with the lower index, in the last substep.
    impulse: vec3f,
    // The other body's index, with LAST_PAIR on the last of the list.
    partner: u32,
}

const LAST_PAIR = 1u << 31u;

var<uniform> page: Page;
var<storage, read_write> own: array<Slot>;

// The index of a lane's slot in plane 0, for a workgroup of this page.
fn own_base(workgroup: u32, lane: u32) -> u32 {
    return workgroup * PLANES * LANES + lane;
}

fn slot(base: u32, plane: u32) -> u32 {
    return base + plane * LANES;
}

fn pair_list_plane(step: u32) -> u32 {
    return PLANE_VELOCITY + (step & 1u);
}
