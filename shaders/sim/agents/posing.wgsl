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

fn template_at(lane: u32) -> u32 {
    return template_of(bodies[agent.first_lane + lane].info);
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

fn is_placed(lane: u32) -> bool {
    return follows_goal(bodies[agent.first_lane + lane].info, base_of(lane));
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

// For a compliant body, once its goal and its parent's have been corrected.
fn aim_motor_at_goal(lane: u32) {
    let joint = templates[template_at(lane)].joint;
    let goal = joint_rotation(joint, goal_of(joint.parent).rotation, goal_of(joint.child).rotation);
    let at = slot(base_of(lane), COLUMN_MOTOR);
    solver_state[slot(at, 1u)].value = spin_between(load_rotation(at), goal);
}

// Where the last step aimed a body. A compliant one may not have got there.
fn aimed_pose(lane: u32) -> Pose {
    var pose = Pose(vec3f(0.0), vec4f(0.0, 0.0, 0.0, 1.0));
    var link = lane;
    while link != 0u && !is_controlled(link) {
        let joint = templates[template_at(link)].joint;
        let motor = load_rotation(slot(base_of(link), COLUMN_MOTOR));
        let anchor = Pose(joint.parent_anchor * agent.scale, compose(joint.parent_frame, motor));
        pose = composed(composed(anchor, inverted(Pose(joint.child_anchor * agent.scale, joint.child_frame))), pose);
        link = joint.parent;
    }
    return composed(present_pose(link), pose);
}
