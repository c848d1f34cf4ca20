// Adds what `react` has decided to the goals that `animate` has found, before `place_limbs` corrects them.
// One invocation is one ragdoll.
#import sim/overflow
#import sim/truncated_loops
#import sim/reactions/arms
#import sim/reactions/trunk

var<storage, read> ragdolls: array<Ragdoll>;

// The motors of one who is down close on their goals in this many seconds, at no more than so many rad/s.
const MOTOR_LAG = 0.05;
const MOTOR_SPEED = 14.0;

fn aim_bodies(count: u32, is_down: bool) {
    let pace = pace_factor(agent);
    for (var lane = 0u; lane < count; lane++) {
        aim_at(lane, goal_of(lane));
        if has(load_factors(base_of(lane)).flags, COMPLIANT) {
            aim_motor_at_goal(lane);
            let at = slot(base_of(lane), COLUMN_MOTOR + 1u);
            let spin = solver_state[at].value;
            let slowed = clamp_length(spin * min(job.dt / (MOTOR_LAG * pace), 1.0), MOTOR_SPEED / pace);
            solver_state[at].value = select(spin, slowed, is_down);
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
    let is_up = has(agent.flags, AGENT_ACTIVE) && !has(agent.flags, RISING) && agent.blend_left == 0.0;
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
    for (var side = 0u; side < 2u; side++) {
        pose_arm(walker, side, braces);
    }
    aim_bodies(count, is_down);
    report_truncated_loops();
}
