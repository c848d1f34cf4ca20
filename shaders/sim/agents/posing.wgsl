// What the parts of `place_limbs` share. Poses are from the agent's owner, in the world's axes.
#import sim/agents/agent
#import sim/agents/goals
#import sim/agents/walker
#import sim/animate/aim

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;

var<private> agent: Agent;
var<private> owner: vec3i;

fn base_of(lane: u32) -> u32 {
    return base_in_page(agent.first_lane + lane - page.first_workgroup * LANES);
}

fn goal_of(lane: u32) -> Pose {
    return load_goal(base_of(lane));
}

fn present_pose(lane: u32) -> Pose {
    let body = without_yield(bodies[agent.first_lane + lane], base_of(lane));
    return Pose(offset(owner, body.position), body.rotation);
}

fn is_controlled(lane: u32) -> bool {
    return has(bodies[agent.first_lane + lane].info, CONTROLLED);
}

fn aim_at(lane: u32, pose: Pose) {
    let body = without_yield(bodies[agent.first_lane + lane], base_of(lane));
    var goal = body;
    goal.position = owner + to_fixed(pose.position);
    goal.rotation = pose.rotation;
    if has(body.info, CONTROLLED) {
        set_motion(agent.first_lane + lane, base_of(lane), aimed(body, goal, vec3f(0.0), UNLIMITED));
    }
}
