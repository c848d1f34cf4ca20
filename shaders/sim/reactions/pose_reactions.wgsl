// Adds what `react` has decided to the goals that `animate` has found, before `place_limbs` corrects them.
// One invocation is one ragdoll.
#import sim/overflow
#import sim/truncated_loops
#import sim/reactions/arms
#import sim/reactions/trunk

var<storage, read> ragdolls: array<Ragdoll>;

// The motors of one who is down close on their goals in this many seconds, at no more than so many rad/s: as it falls,
// and once it has landed.
const MOTOR_LAG = 0.05;
const MOTOR_SPEEDS = vec2f(14.0, 3.5);
// A target stays within this many radians of its joint, so that a limb absorbs a landing and does not spring back.
const YIELD_ANGLE = 0.3;

fn aim_yielding_motor(lane: u32) {
    let joint = templates[template_at(lane)].joint;
    let at = slot(base_of(lane), COLUMN_MOTOR);
    let now = joint_rotation(joint, present_pose(joint.parent).rotation, present_pose(joint.child).rotation);
    let lead = rotation_vector(compose(load_rotation(at), conjugate(now)));
    store_rotation(at, turn(now, clamp_length(lead, YIELD_ANGLE)));
    aim_motor_at_goal(lane);
    let pace = pace_factor(agent);
    let spin = solver_state[slot(at, 1u)].value * min(job.dt / (MOTOR_LAG * pace), 1.0);
    let most = select(MOTOR_SPEEDS.x, MOTOR_SPEEDS.y, agent.fall.landed_for > 0.0) / pace;
    solver_state[slot(at, 1u)].value = clamp_length(spin, most);
}

fn aim_bodies(count: u32, is_down: bool) {
    for (var lane = 0u; lane < count; lane++) {
        if !has(load_factors(base_of(lane)).flags, COMPLIANT) {
            aim_at(lane, goal_of(lane));
        } else if is_down {
            aim_yielding_motor(lane);
        } else {
            aim_motor_at_goal(lane);
        }
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = ragdoll_in(page, workgroup, local);
    if has_overflowed() || id == NONE || !has(agents[id].flags, REACTS) {
        return;
    }
    agent = agents[id];
    let is_down = agent.fall.tone > 0.0;
    let is_up = is_on_its_feet(agent);
    if !is_down && (!is_up || is_relaxed(agent.posture)) {
        return;
    }
    owner = ragdolls[id].position;
    let walker = walker_at(agent.walker);
    let count = templates[template_at(0u)].body_count;
    if is_up {
        bend_trunk(walker, count);
    }
    let braces = is_down && ragdolls[id].playing.number - walker.first_pose <= POSE_BRACE_BACK;
    // The hand that clutches goes last, since the wound may be in the other arm.
    for (var turn = 0u; turn < 2u; turn++) {
        pose_arm(walker, turn ^ u32(agent.posture.clutch.x > 0.0), braces);
    }
    aim_bodies(count, is_down);
    report_truncated_loops();
}
