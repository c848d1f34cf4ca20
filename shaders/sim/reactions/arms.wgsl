// Moves the goals of a reacting humanoid's arms. A direction from the shoulder is forward, outward and up, by the chest.
#import sim/agents/two_bone

// Where a hand goes, in lengths of the arm: for balance, and in a flinch.
const FOR_BALANCE = vec3f(0.3, 0.68, -0.45);
const IN_FLINCH = vec3f(0.45, 0.05, -0.3);
const FLINCH_WEIGHT = 0.6;
// Arms that balance swing against the lean, by this many lengths for each radian.
const COUNTERSWING = 0.9;
// An arm that breaks a fall is a little bent.
const BRACING_REACH = 0.93;

// The axes of directions, in model space.
fn axes_of(walker: Walker, side: u32) -> mat3x3f {
    let outward = left_of(walker.forward) * select(1.0, -1.0, side == 1u);
    return mat3x3f(lifted(walker.forward, 0.0), lifted(outward, 0.0), vec3f(0.0, 1.0, 0.0));
}

// From model space at rest to a pose of a body.
fn turn_from_rest(lane: u32, pose: Pose) -> vec4f {
    return compose(pose.rotation, conjugate(templates[template_at(lane)].rest_rotation));
}

// As near to the way of the fall as an arm can point. The far one comes round the front of the chest.
fn bracing_direction(fall: vec3f) -> vec3f {
    let forward = max(fall.x, -0.55) + 0.9 * max(-fall.y, 0.0);
    let least_outward = mix(0.5, 0.0, smoothstep(0.0, 0.6, forward));
    return normalize(vec3f(forward, max(fall.y + 0.25, least_outward), min(fall.z + 0.2 * max(forward, 0.0), 0.6)));
}

// Where the middle of a hand is when it is on the wound. One in the back is held from the front.
fn place_on_wound(walker: Walker, hand: u32) -> vec3f {
    let kind = template_at(agent.wound.body);
    let front = rotate(conjugate(templates[kind].rest_rotation), lifted(walker.forward, 0.0));
    let point = agent.wound.point - 2.0 * front * min(dot(agent.wound.point, front), 0.0);
    let half_length = templates[kind].shape.half_length * agent.scale;
    let outward = point - vec3f(clamp(point.x, -half_length, half_length), 0.0, 0.0);
    let thickness = templates[template_at(hand)].shape.radius * agent.scale;
    return point_of(goal_of(agent.wound.body), point + clamp_length(outward * 1e3, thickness));
}

// `side` is 0 for the left.
fn pose_arm(walker: Walker, side: u32, braces: bool) {
    if walker.arms[side] == NONE {
        return;
    }
    let arm = limb_of(walker, walker.arms[side]);
    let posture = agent.posture;
    let weights = smoothstep(vec3f(0.0), vec3f(1.0), vec3f(posture.arms_out, posture.flinch, posture.clutch[side]));
    if !is_placed(arm.upper) || (all(weights == vec3f(0.0)) && !braces) {
        return;
    }
    var chain = chain_of(arm);
    chain.ankle = goal_of(arm.end).position;
    let axes = axes_of(walker, side);
    let chest = turn_from_rest(walker.chest, goal_of(walker.chest));
    let to_goals = to_matrix(chest) * axes * reach_of(chain);
    var hand = chain.ankle;
    if braces {
        let fall = rotate(conjugate(turn_from_rest(walker.chest, present_pose(walker.chest))), agent.fall.landing);
        hand = chain.hip + to_goals * bracing_direction(normalize(fall) * axes) * BRACING_REACH;
    } else {
        let lean = rotate(conjugate(chest), lifted(posture.lean, 0.0)) * axes;
        let balancing = FOR_BALANCE - COUNTERSWING * vec3f(lean.x, 0.0, lean.y);
        hand = mix(hand, chain.hip + to_goals * clamp_length(balancing, BRACING_REACH), weights.x);
        hand = mix(hand, chain.hip + to_goals * IN_FLINCH, FLINCH_WEIGHT * weights.y);
        // It goes round the front of the body, and not through it.
        let detour = to_goals[0] * weights.z * (1.0 - weights.z);
        hand = mix(hand, place_on_wound(walker, arm.end), weights.z) + detour;
    }
    reach_for(arm, chain, hand, vec4f(0.0, 0.0, 0.0, 1.0));
}
