// Bends the goals of a standing humanoid's hips, back and neck. A bend is in radians, toward the way that it leans.
#import sim/agents/two_bone

// The share of a lean that is at the hips, and that the neck takes back.
const HIP_SHARE = 0.45;
const RIGHTING = 0.5;
// One who is going backward folds forward, by this share of its lean, which leaves its chest about upright.
const FOLDING = 1.1;
// Forward, in the back and in the neck.
const FLINCH_BENDS = vec2f(0.3, 0.3);
const CLUTCH_BENDS = vec2f(0.25, 0.2);
// More, for a wound below the hips.
const STOOP = 0.35;
// Forward, and over the hurt leg.
const WINCE_BENDS = vec2f(0.14, 0.16);

fn turn_for(bend: vec2f) -> vec4f {
    return normalize(vec4f(0.5 * vec3f(bend.y, 0.0, -bend.x), 1.0));
}

fn hangs_from(lane: u32, above: u32, count: u32) -> bool {
    var link = lane;
    for (var depth = 0u; depth < count && link != above && link != 0u; depth++) {
        link = templates[template_at(link)].joint.parent;
    }
    return link == above;
}

// Turns a body, and all that hangs from it, about its joint. The root turns about its centre.
fn bend_at(first: u32, turn: vec4f, count: u32) {
    let anchor = select(templates[template_at(first)].joint.child_anchor * agent.scale, vec3f(0.0), first == 0u);
    let bend = turning_about(point_of(goal_of(first), anchor), turn);
    for (var lane = 0u; lane < count; lane++) {
        if hangs_from(lane, first, count) {
            store_goal(base_of(lane), composed(bend, goal_of(lane)));
        }
    }
}

// The feet stay where they were.
fn bend_hips(walker: Walker, turn: vec4f, count: u32) {
    let back = turning_about(goal_of(0u).position, conjugate(turn));
    bend_at(0u, turn, count);
    for (var index = 0u; index < 2u; index++) {
        let leg = limb_of(walker, index);
        let chain = chain_of(leg);
        if is_placed(leg.upper) {
            reach_for(leg, chain, point_of(back, chain.ankle), back.rotation);
        }
    }
}

fn bend_trunk(walker: Walker, count: u32) {
    let posture = agent.posture;
    let forward = turned_by(walker.forward, agent.heading);
    let clutch = smoothstep(0.0, 1.0, max(posture.clutch.x, posture.clutch.y));
    let hunch = max(FLINCH_BENDS * smoothstep(0.0, 1.0, posture.flinch), CLUTCH_BENDS * clutch);
    let stoop = STOOP * clutch * f32(templates[template_at(agent.wound.body)].segment >= THIGH);
    let hurt_side = unit_or_zero(goal_of(agent.wound.leg).position.xz - goal_of(0u).position.xz);
    let wince = smoothstep(0.0, 1.0, posture.wince)
        * (WINCE_BENDS.x * forward + WINCE_BENDS.y * left_of(forward) * sign(dot(hurt_side, left_of(forward))));
    let lean = posture.lean + wince + stoop * forward;
    let folding = FOLDING * max(-dot(posture.lean, forward), 0.0);
    let of_back = (1.0 - HIP_SHARE) * lean + (hunch.x + folding) * forward;

    var joints = 0.0;
    for (var lane = 1u; lane < count; lane++) {
        joints += f32(templates[template_at(lane)].segment == TRUNK);
    }
    bend_hips(walker, turn_for(HIP_SHARE * lean + select(vec2f(0.0), of_back, joints == 0.0)), count);
    for (var lane = 1u; lane < count; lane++) {
        let kind = template_at(lane);
        let is_neck = templates[kind].segment == HEAD && templates[kind].limb == lane;
        if templates[kind].segment == TRUNK || is_neck {
            let of_neck = hunch.y * forward - RIGHTING * (lean + folding * forward);
            bend_at(lane, turn_for(select(of_back / max(joints, 1.0), of_neck, is_neck)), count);
        }
    }
}
