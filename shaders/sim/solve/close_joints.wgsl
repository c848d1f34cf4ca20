// Closes the gaps that a step's substeps have left in a tree of joints, which they do in hard impacts and between very
// unequal masses. Each limb is moved onto its parent, and then the whole is moved to keep its centre of mass. That is
// exact at any mass ratio, and changes no velocity and no angle. One invocation is one active lane.
#import sim/active_list
#import sim/overflow
#import sim/truncated_loops
#import sim/solve/integrate

var<storage, read_write> bodies: array<BodyRows>;
var<storage, read> templates: array<Template>;

// In `verdicts`: the ragdoll has a gap to close, and it has a body that cannot be moved.
const IS_OPEN = 1u;
const IS_FIXED = 2u;

// At each ragdoll's first lane.
var<workgroup> verdicts: array<atomic<u32>, LANES>;
var<workgroup> parents: array<u32, LANES>;
// Lanes with one root are one piece of a ragdoll that has come apart.
var<workgroup> roots: array<u32, LANES>;
// The lanes' gaps, then their moves and masses, and then how far static geometry puts them back.
var<workgroup> vectors: array<vec4f, LANES>;

// The part of a joint's gap that is to be closed.
fn excess_gap(lane: Lane, joint: JointTemplate) -> vec3f {
    let parent = load_pose(lane.index - place_of(template_of(lane.body.info)) + joint.parent, lane.body.scale);
    let gap = offset(parent.position, lane.body.position)
        + rotate(lane.body.rotation, joint.child_anchor * parent.scale)
        - rotate(parent.rotation, joint.parent_anchor * parent.scale);
    let allowed = max(CLOSED_GAP, select(0.0, joint.tolerance.x, TUNED_JOINTS))
        + load_allowances(lane.base, lane.factors.flags).w;
    return select(vec3f(0.0), gap - clamp_length(gap, allowed), has(joint.flags, CLOSES) & (length(gap) > allowed));
}

fn kept_out_of_statics(lane: Lane, linear: vec3f) -> vec3f {
    return clamped_by_statics(lane, lane.body, Motion(linear, vec3f(0.0)), -UNLIMITED, CLOSING_DEPTH);
}

// A score that rises in each step that leaves a gap, and falls in the others.
fn closings_slot(root: Lane) -> u32 {
    return slot(root.base, COLUMN_JOINT + JOINT_LIMITS);
}

fn count_closing(root: Lane, has_gap: bool) {
    let before = min(solver_state[closings_slot(root)].word, 2u * MAX_CLOSINGS * CLOSING_WEIGHT);
    if has_gap || before > 0u {
        solver_state[closings_slot(root)].word = select(before - 1u, before + CLOSING_WEIGHT, has_gap);
    }
}

// A limb that is caught keeps its joint open, and closing that in every step would drive it further in, and keep the
// ragdoll twitching. So a gap that keeps coming back is left, and so is that of a slow ragdoll among levels and props.
fn is_held_open(root: Lane) -> bool {
    let is_slow =
        (LEVEL || SWEPT) && length(solver_state[slot(root.base, COLUMN_SWEEP_VELOCITY)].value) < CLOSING_SPEED;
    return solver_state[closings_slot(root)].word >= MAX_CLOSINGS * CLOSING_WEIGHT || is_slow;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if has_overflowed() || !is_listed_workgroup(workgroup_index(id)) {
        return;
    }
    let listed = active_lane(workgroup_index(id), local);
    let lane = lane_with(listed, local, load_pose(body_of(listed), bodies[body_of(listed)].spin_and_scale.w));
    let kind = template_of(lane.body.info);
    let joint = joint_of(kind);
    let is_live = has(lane.body.info, LIVE);
    let is_jointed = is_live & (joint.colour != NONE) & !has(lane.body.info, BROKEN);
    let first = select(local, local - place_of(kind), is_live);
    let gap = select(vec3f(0.0), excess_gap(lane, joint), is_jointed);
    parents[local] = select(NONE, first + joint.parent, is_jointed);
    vectors[local] = vec4f(gap, 0.0);
    atomicStore(&verdicts[local], 0u);
    workgroupBarrier();
    if is_live {
        let is_fixed =
            lane.body.inverse_mass == 0.0 || has(lane.body.info, FAULTS) || (local == first && is_held_open(lane));
        atomicOr(&verdicts[first], select(0u, IS_OPEN, any(gap != vec3f(0.0))) | select(0u, IS_FIXED, is_fixed));
    }
    workgroupBarrier();
    let verdict = atomicLoad(&verdicts[first]);
    let is_open = verdict == IS_OPEN;
    if is_live && local == first {
        count_closing(lane, has(verdict, IS_OPEN));
    }
    let end = select(first, first + templates[kind].body_count, is_open);

    var shift = vec3f(0.0);
    var root = local;
    for (var above = select(NONE, local, is_open); above != NONE; above = parents[above]) {
        shift -= vectors[above].xyz;
        root = above;
    }
    workgroupBarrier();
    roots[local] = root;
    vectors[local] = vec4f(shift, 1.0) * reciprocal_or_zero(lane.body.inverse_mass);
    workgroupBarrier();

    var moment = vec4f(0.0);
    for (var other = first; other < end; other++) {
        moment += select(vec4f(0.0), vectors[other], roots[other] == root);
    }
    shift -= moment.xyz * reciprocal_or_zero(moment.w);
    workgroupBarrier();
    if is_open {
        vectors[local] = vec4f(kept_out_of_statics(lane, shift) - shift, 0.0);
    }
    workgroupBarrier();

    // What would be pushed into the ground lifts the rest instead.
    var lift = vec3f(0.0);
    for (var other = first; other < end; other++) {
        let theirs = vectors[other].xyz;
        lift = select(lift, theirs, (roots[other] == root) & (length_squared(theirs) > length_squared(lift)));
    }
    if is_open {
        let position = lane.body.position + to_fixed(kept_out_of_statics(lane, shift + lift));
        bodies[lane.index].position_and_info = vec4i(position, i32(lane.body.info));
    }
    report_truncated_loops();
}
