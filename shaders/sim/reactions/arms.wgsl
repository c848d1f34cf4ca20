// Moves the goals of a reacting humanoid's arms. Directions are forward, outward and up, by the chest.
#import sim/agents/two_bone

// Where a hand goes, in lengths of the arm: for balance, and in a flinch.
const FOR_BALANCE = vec3f(0.3, 0.68, -0.45);
const IN_FLINCH = vec3f(0.45, 0.05, -0.3);
const FLINCH_WEIGHT = 0.6;
// The way that an elbow points while its hand is on a wound, which keeps the arm out of the chest: for a wound on its
// own side, and for one that is so many lengths of the arm across.
const CLUTCHING_ELBOWS = array(vec3f(0.3, 0.7, -0.6), vec3f(0.9, 0.3, -0.4));
const ACROSS_BODY = 0.55;
const FRONT_BIAS = 0.5;
// Where a hurt arm has its hand, for the other to hold it.
const CRADLED = vec3f(0.6, -0.12, -0.5);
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

// Where the middle of a hand is when it is on the wound. That is toward the front, even for one in the back.
fn place_on_wound(walker: Walker, hand: u32) -> vec3f {
    let kind = template_at(agent.wound.body);
    let front = rotate(conjugate(templates[kind].rest_rotation), lifted(walker.forward, 0.0));
    let point = agent.wound.point - 2.0 * front * min(dot(agent.wound.point, front), 0.0);
    let half_length = templates[kind].shape.half_length * agent.scale;
    let on_axis = vec3f(clamp(point.x, -half_length, half_length), 0.0, 0.0);
    let depth = distance(point, on_axis);
    let thickness = templates[template_at(hand)].shape.radius * agent.scale;
    let outward = clamp_length((point - on_axis + FRONT_BIAS * depth * front) * 1e6, depth + thickness);
    return point_of(goal_of(agent.wound.body), on_axis + outward);
}

// Swivels an arm about the line to its hand, a share of the way.
fn with_elbow_toward(swing: Pose, chain: Chain, hand: vec3f, way: vec3f, share: f32) -> Pose {
    let axis = clamp_length((hand - chain.hip) * 1e6, 1.0);
    let now = cross(axis, point_of(swing, chain.knee) - chain.hip);
    let wanted = cross(axis, way);
    let angle = share * atan2(dot(cross(now, wanted), axis), dot(now, wanted) + 1e-12);
    return composed(turning_about(chain.hip, vec4f(axis * sin(0.5 * angle), cos(0.5 * angle))), swing);
}

// `side` is 0 for the left.
fn pose_arm(walker: Walker, side: u32, braces: bool) {
    if walker.arms[side] == NONE {
        return;
    }
    let arm = limb_of(walker, walker.arms[side]);
    let posture = agent.posture;
    let weights = smoothstep(vec3f(0.0), vec3f(1.0), vec3f(posture.arms_out, posture.flinch, posture.clutch[side]));
    let is_hurt = templates[template_at(agent.wound.body)].limb == templates[template_at(arm.upper)].limb;
    let cradling = smoothstep(0.0, 1.0, posture.clutch[1u - side]) * f32(is_hurt);
    if !is_placed(arm.upper) || (all(weights == vec3f(0.0)) && cradling == 0.0 && !braces) {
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
    }
    hand = mix(hand, chain.hip + to_goals * CRADLED, cradling);
    // It goes round the front of the body, and not through it.
    let detour = to_goals[0] * weights.z * (1.0 - weights.z);
    hand = mix(hand, place_on_wound(walker, arm.end), weights.z) + detour;
    var reach = reach_to(chain, hand);
    let across = saturate(-dot(hand - chain.hip, to_goals[1]) / length_squared(to_goals[1]) / ACROSS_BODY);
    let elbow = mix(CLUTCHING_ELBOWS[0], CLUTCHING_ELBOWS[1], across * across);
    reach.swing = with_elbow_toward(reach.swing, chain, hand, to_goals * elbow, weights.z);
    apply_reach(arm, chain, reach, vec4f(0.0, 0.0, 0.0, 1.0));
}
