// A clip may leave a joint open, by moving bones that have no body, or past its limits. Physics takes over from that
// very pose: the joint is allowed those errors at first, and the allowances shrink to nothing.
#import common/measurement
#import sim/agents/goals
#import sim/joint_errors
#import sim/solver_state

var<storage, read_write> measurements: array<Measurement>;

// In each second they shrink by so many radians and rig sizes, and by this share of themselves.
const ALLOWANCE_SPEEDS = vec2f(0.25, 0.02);
const ALLOWANCE_RATE = 1.5;
// The share of what a compliant limb had yielded that each step leaves open, while its motors back it off.
const YIELD_KEPT = 0.7;

// The gap that the clip itself has. The rest of an agent's is from yielding to something, and is closed sooner.
fn animated_gap(joint: JointTemplate, first_base: u32, scale: f32) -> f32 {
    return distance(
        point_of(load_goal(first_base + joint.parent), joint.parent_anchor * scale),
        point_of(load_goal(first_base + joint.child), joint.child_anchor * scale),
    );
}

// Returns whether the lane's joint has any allowance left.
fn shrink_allowances(index: u32, base: u32, kind: u32, flags: u32, can_walk: bool) -> bool {
    let joint = templates[kind].joint;
    let first = index - templates[kind].index;
    let child = bodies[first + joint.child];
    var before = load_allowances(base, flags);
    if has(flags, HANDED_OVER) && joint.colour != NONE {
        before = joint_errors(joint, bodies[first + joint.parent], child);
    }
    let least = ALLOWANCE_SPEEDS * vec2f(1.0, templates[kind].rig_size * child.scale);
    var after = max(before - (least.xxxy + ALLOWANCE_RATE * before) * job.dt, vec4f(0.0));
    let gives_way = AGENTS && has(flags, COMPLIANT) && is_agent(bodies[first].info);
    if AGENTS && can_walk && (gives_way || has(flags, HANDED_OVER)) && joint.colour != NONE {
        let kept = select(0.0, YIELD_KEPT, gives_way);
        after.w = min(after.w, mix(animated_gap(joint, base - templates[kind].index, child.scale), after.w, kept));
    }
    solver_state[slot(base, COLUMN_ALLOWANCE)] = Slot(after.xyz, bitcast<u32>(after.w));
    // This step measures the pose that the last one left.
    measurements[index].flags = with_allowances(measurements[index].flags, gap_and_angle(before));
    return any(before > vec4f(0.0));
}
