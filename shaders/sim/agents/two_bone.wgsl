// Two-bone inverse kinematics, as a correction to a limb's animated pose.
#import sim/agents/posing

// A limb is straightened to no more than this share of its length, unless its clip has it so.
const STRAIGHTEST = 0.995;

// A limb's joints as its clip has them.
struct Chain {
    hip: vec3f,
    knee: vec3f,
    ankle: vec3f,
    hinge: vec3f,
}

fn chain_of(limb: Limb) -> Chain {
    let upper = goal_of(limb.upper);
    return Chain(
        point_of(upper, limb.hip * agent.scale),
        point_of(upper, limb.knee * agent.scale),
        point_of(goal_of(limb.lower), limb.ankle * agent.scale),
        rotate(upper.rotation, limb.hinge),
    );
}

fn reach_of(chain: Chain) -> f32 {
    let full = distance(chain.hip, chain.knee) + distance(chain.knee, chain.ankle);
    return max(STRAIGHTEST * full, distance(chain.hip, chain.ankle));
}

// The turn about the hinge that puts the ankle so far from the hip.
fn bend_for(chain: Chain, span: f32) -> vec4f {
    let up = chain.hip - chain.knee;
    let down = chain.ankle - chain.knee;
    let along = dot(up, chain.hinge) * dot(down, chain.hinge);
    let now = vec2f(dot(up, down) - along, dot(cross(up, down), chain.hinge));
    let across = 0.5 * (dot(up, up) + dot(down, down) - span * span) - along;
    let cosine = clamp(across / max(length(now), 1e-12), -1.0, 0.9);
    let wanted = vec2f(cosine, sqrt(1.0 - cosine * cosine));
    let start = unit_or_zero(now);
    let sine = start.x * wanted.y - start.y * wanted.x;
    return normalize(vec4f(chain.hinge * sine, max(1.0 + dot(start, wanted), 1e-6)));
}

// Moves each of a limb's bodies from its goal by the correction for its part.
fn correct_limb(limb: Limb, upper: Pose, lower: Pose, foot: Pose) {
    for (var index = 0u; index < limb.member_count; index++) {
        let member = clips[limb.first_member + index];
        let correction = Pose(
            select(select(foot.position, lower.position, member.y == 1u), upper.position, member.y == 0u),
            select(select(foot.rotation, lower.rotation, member.y == 1u), upper.rotation, member.y == 0u),
        );
        let goal = composed(correction, goal_of(member.x));
        aim_at(member.x, goal);
        store_goal(base_of(member.x), goal);
    }
    for (var index = 0u; index < limb.member_count && !is_controlled(limb.upper); index++) {
        aim_motor_at_goal(clips[limb.first_member + index].x);
    }
}

// The corrections that put the ankle as near as it can be to a point: at the knee, and then at the hip.
struct Reach {
    bend: Pose,
    swing: Pose,
}

fn reach_to(chain: Chain, point: vec3f) -> Reach {
    let span = min(distance(chain.hip, point), reach_of(chain));
    let bend = turning_about(chain.knee, bend_for(chain, span));
    let bent = point_of(bend, chain.ankle);
    return Reach(bend, turning_about(chain.hip, shortest_arc(bent - chain.hip, point - chain.hip)));
}

// Returns where the ankle then is. The foot is turned by `tilt` from how the clip has it.
fn apply_reach(limb: Limb, chain: Chain, reach: Reach, tilt: vec4f) -> vec3f {
    let ankle = point_of(reach.swing, point_of(reach.bend, chain.ankle));
    correct_limb(limb, reach.swing, composed(reach.swing, reach.bend), Pose(ankle - rotate(tilt, chain.ankle), tilt));
    return ankle;
}

fn reach_for(limb: Limb, chain: Chain, point: vec3f, tilt: vec4f) -> vec3f {
    return apply_reach(limb, chain, reach_to(chain, point), tilt);
}
