// Bounds each body and each group over the coming step, and inserts the groups in the grid.
// It also takes out any ragdoll that has a faulty body. One invocation is one lane.
#import common/vector
#import sim/template_rows
#import sim/capsule
#import sim/dispatch_size
#import sim/status
#import sim/broad/grid
#import sim/contacts/solid

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> boxes: array<PackedBox>;
var<storage, read_write> groups: array<Group>;
// The size of the dispatches that have an invocation for each group, where ragdolls can come apart.
var<storage, read_write> group_dispatch: DispatchSize;

// Keeps a body's box within what packing can hold.
const LONGEST_SWEEP = 40.0;
// An agent's group reaches so many seconds ahead of it, and these shares of its size round it and below it.
const LOOKOUT_TIME = 0.15;
const LOOKOUT_SHARES = vec2f(0.13, 0.25);

var<workgroup> lows: array<vec3i, LANES>;
var<workgroup> highs: array<vec3i, LANES>;
// At a ragdoll's first lane, its faults; at a group's, its number in the workgroup.
var<workgroup> faults: array<atomic<u32>, LANES>;
var<workgroup> ranks: array<u32, LANES>;
var<workgroup> group_count: atomic<u32>;
var<workgroup> first_group: u32;

struct Box {
    low: vec3i,
    high: vec3i,
}

fn swept_box(body: Body, capsule: Capsule) -> Box {
    let travel = clamp_length(body.velocity * job.dt, LONGEST_SWEEP);
    let swept_axis = min(abs(capsule.axis) + job.dt * length(cross(body.spin, capsule.axis)), vec3f(1.0));
    var extent = swept_axis * capsule.half_length + capsule.radius + 0.5 * MARGIN;
    let whole = body.position >> vec3u(BOX_SHIFT);
    var rest = offset(whole << vec3u(BOX_SHIFT), body.position);
    let kind = template_of(body.info);
    if !is_one_capsule(shape_of(body)) {
        let axes = to_matrix(body.rotation) * body.scale;
        let turn = min(job.dt * length(body.spin), 1.0) * (capsule.half_length + capsule.radius);
        extent = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * templates[kind].volume.half_extents + turn
            + 0.5 * MARGIN;
        rest += axes * templates[kind].volume.middle;
    }
    return Box(
        whole + vec3i(floor((rest + min(travel, vec3f(0.0)) - extent) / BOX_UNIT)),
        whole + vec3i(floor((rest + max(travel, vec3f(0.0)) + extent) / BOX_UNIT)),
    );
}

// Whether a lane starts a group. A ragdoll that has come apart has one for each run of bodies that are still near each
// other.
fn starts_group(lane: u32, place: u32, rest_size: f32) -> bool {
    if place % GROUP_SIZE == 0u {
        return true;
    }
    return BREAKS && any(abs(lows[lane] - lows[lane - 1u]) > vec3i(i32(2.0 * rest_size / BOX_UNIT)));
}

// An agent looks round and under itself, and sees a step ahead what is coming: see `sim/agents/sense_bodies`.
fn lookout(leader: Body, rest_size: f32) -> Box {
    let looks = is_agent(leader.info);
    let ahead = clamp_length(leader.velocity * select(job.dt, max(LOOKOUT_TIME, job.dt), looks), LONGEST_SWEEP);
    let around = select(0.0, rest_size, looks) * LOOKOUT_SHARES;
    return Box(
        vec3i(floor((min(ahead, vec3f(0.0)) - around.xyx) / BOX_UNIT)),
        vec3i(ceil((max(ahead, vec3f(0.0)) + vec3f(around.x, 0.0, around.x)) / BOX_UNIT)),
    );
}

fn insert_group(index: u32, first_body: u32, lane: u32, count: u32, rest_size: f32, marks: u32) {
    var low = lows[lane];
    var high = highs[lane];
    for (var other = lane + 1u; other < lane + count; other++) {
        low = min(low, lows[other]);
        high = max(high, highs[other]);
    }
    if AGENTS {
        let more = lookout(bodies[first_body], rest_size);
        low += more.low;
        high += more.high;
    }
    let extent = high - low;
    let size = max(extent.x, max(extent.y, extent.z));
    // A ragdoll that curls up keeps its level, so a crowd of one size needs no links.
    let level = level_for(max(u32(size), u32(rest_size / BOX_UNIT)));
    let key = group_key(first_body, count) | marks | select(0u, OVERSIZED, size >= LARGEST_PACKED);
    let next = atomicExchange(&grid[cell_slot(cell_at(low, level), level)], index);
    groups[index] = Group(low, key, high, next, level);
    atomicStore(&grid[link_slot(index)], NONE);
    if !has(atomicLoad(&status.levels), 1u << level) {
        atomicOr(&status.levels, 1u << level);
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = workgroup_index(id);
    if workgroup >= job.workgroups {
        return;
    }
    let index = workgroup * LANES + lane;
    let body = bodies[index];
    let kind = template_of(body.info);
    let place = place_of(kind);
    let body_count = templates[kind].body_count;
    let is_live = has(body.info, LIVE) && !has_overflowed_except(0u);
    atomicStore(&faults[lane], 0u);
    if lane == 0u {
        atomicStore(&group_count, 0u);
    }
    workgroupBarrier();

    let is_finite =
        is_finite_stored(body.velocity) && is_finite_stored(body.spin) && is_finite_stored(body.rotation.xyz)
        && is_finite_stored(body.rotation.www);
    let own_fault = fault_of(body.info) | select(NOT_FINITE, 0u, is_finite);
    if is_live && own_fault != 0u {
        atomicOr(&faults[lane - place], own_fault);
    }
    let box = swept_box(body, capsule_of(body, shape_of(body)));
    lows[lane] = box.low;
    highs[lane] = box.high;
    workgroupBarrier();

    let fault = atomicLoad(&faults[lane - place]);
    if is_live && fault != 0u {
        bodies[index].info = with_fault(body.info & ~LIVE, fault);
    }
    let is_inserted = is_live && fault == 0u && place < body_count;
    let rest_size = templates[kind].rig_size * body.scale;
    var leader = lane - place % GROUP_SIZE;
    var count = min(body_count - place, GROUP_SIZE - place % GROUP_SIZE);
    if BREAKS && is_inserted {
        for (leader = lane; !starts_group(leader, place + leader - lane, rest_size); leader--) {}
        var run = 1u;
        for (; leader == lane && run < count && !starts_group(lane + run, place + run, rest_size); run++) {}
        count = run;
    }
    if is_inserted && leader == lane {
        ranks[lane] = atomicAdd(&group_count, 1u);
    }
    workgroupBarrier();
    if lane == 0u {
        first_group = atomicAdd(&status.groups, atomicLoad(&group_count));
        if BREAKS {
            let size = folded((first_group + atomicLoad(&group_count) + 63u) / 64u);
            atomicMax(&group_dispatch.x, size.x);
            atomicMax(&group_dispatch.y, size.y);
        }
    }
    workgroupBarrier();

    let group = select(NONE, first_group + ranks[leader], is_inserted);
    boxes[index] = PackedBox(pack_box(box.low, box.high), group);
    if is_inserted && leader == lane {
        if ISOLATION && has(body.info, ISOLATED) {
            groups[group] = Group(vec3i(0), index - place, vec3i(0), body_count, NO_LEVEL);
        } else {
            insert_group(group, index, lane, count, rest_size, select(0u, SLEEPING, has(body.info, ASLEEP)));
        }
    }
    report_truncated_loops();
}
