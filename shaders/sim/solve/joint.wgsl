// One joint: friction, the angular limits, and the anchor as one 3×3 block, in that order.
// Impulses are those on the child; the parent gets the opposite.
#import sim/own
#import sim/solve/limit

// A joint's planes in `own`, from its first.
const ANCHOR_IMPULSE = 0u;
const LIMIT_IMPULSES = 1u;
const FRICTION_IMPULSE = 2u;

struct Joint {
    parent: Mass,
    child: Mass,
    parent_arm: vec3f,
    child_arm: vec3f,
    gap: vec3f,
    anchor_mass: mat3x3f,
    anchor_impulse: vec3f,
    twist: Limit,
    first_swing: Limit,
    second_swing: Limit,
    turning_mass: mat3x3f,
    most_friction: f32,
    friction_impulse: vec3f,
}

fn make_joint(kind: JointTemplate, parent_body: Body, parent: Mass, child_body: Body, child: Mass, at: u32) -> Joint {
    let geometry = joint_geometry(kind, parent_body, child_body);
    var joint: Joint;
    joint.parent = parent;
    joint.child = child;
    joint.gap = geometry.gap;
    // Both impulses act at one point between the anchors, so an open joint makes no torque of its own.
    let childs_part = child.inverse * reciprocal_or_zero(child.inverse + parent.inverse);
    joint.child_arm = geometry.child_arm - childs_part * geometry.gap;
    joint.parent_arm = geometry.parent_arm + (1.0 - childs_part) * geometry.gap;
    let response = point_response(child, joint.child_arm) + point_response(parent, joint.parent_arm);
    joint.anchor_mass = invert_response(response, child.inverse + parent.inverse);
    joint.anchor_impulse = WARM_START * own[slot(at, ANCHOR_IMPULSE)].value;

    let limit_impulses = own[slot(at, LIMIT_IMPULSES)].value;
    joint.twist = make_limit(geometry.twist, parent, child, limit_impulses.x);
    joint.first_swing = make_limit(geometry.swing[0], parent, child, limit_impulses.y);
    joint.second_swing = make_limit(geometry.swing[1], parent, child, limit_impulses.z);

    if JOINT_FRICTION {
        joint.turning_mass = invert_response(spin_response(child) + spin_response(parent), child.across + parent.across);
        // Torques grow as weight times length.
        let area = child_body.scale * child_body.scale;
        joint.most_friction = kind.friction * area * area * job.h;
        joint.friction_impulse = WARM_START * own[slot(at, FRICTION_IMPULSE)].value;
    }
    return joint;
}

fn store_joint(joint: Joint, at: u32) {
    own[slot(at, ANCHOR_IMPULSE)].value = joint.anchor_impulse;
    own[slot(at, LIMIT_IMPULSES)].value = vec3f(joint.twist.impulse, joint.first_swing.impulse, joint.second_swing.impulse);
    if JOINT_FRICTION {
        own[slot(at, FRICTION_IMPULSE)].value = joint.friction_impulse;
    }
}

fn joint_moment(joint: Joint) -> vec3f {
    return joint.twist.axis * joint.twist.impulse + joint.first_swing.axis * joint.first_swing.impulse
        + joint.second_swing.axis * joint.second_swing.impulse + joint.friction_impulse;
}

fn apply_impulse(joint: Joint, impulse: vec3f, moment: vec3f, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    *child = add(*child, motion_from(joint.child, Motion(impulse, cross(joint.child_arm, impulse) + moment)));
    *parent = add(*parent, motion_from(joint.parent, Motion(-impulse, -cross(joint.parent_arm, impulse) - moment)));
}

fn warm_start_joint(joint: Joint, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    apply_impulse(joint, joint.anchor_impulse, joint_moment(joint), parent, child);
}

fn anchor_velocity(joint: Joint, parent: Motion, child: Motion) -> vec3f {
    return velocity_at(child, joint.child_arm) - velocity_at(parent, joint.parent_arm);
}

fn solve_joint(joint: ptr<function, Joint>, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    if JOINT_FRICTION {
        let stopping = (*joint).friction_impulse - (*joint).turning_mass * ((*child).angular - (*parent).angular);
        let total = clamp_length(stopping, (*joint).most_friction);
        (*child).angular += spin_from((*joint).child, total - (*joint).friction_impulse);
        (*parent).angular -= spin_from((*joint).parent, total - (*joint).friction_impulse);
        (*joint).friction_impulse = total;
    }
    var twist = (*joint).twist;
    var first_swing = (*joint).first_swing;
    var second_swing = (*joint).second_swing;
    solve_limit(&twist, parent, child);
    solve_limit(&first_swing, parent, child);
    solve_limit(&second_swing, parent, child);
    (*joint).twist.impulse = twist.impulse;
    (*joint).first_swing.impulse = first_swing.impulse;
    (*joint).second_swing.impulse = second_swing.impulse;

    let parting = anchor_velocity(*joint, *parent, *child);
    let forgotten = LEAK * min(length(parting) / LEAK_SPEED, 1.0) * (*joint).anchor_impulse;
    let impulse = -((*joint).anchor_mass * (parting + BIAS * job.inverse_h * (*joint).gap)) - forgotten;
    (*joint).anchor_impulse += impulse;
    apply_impulse(*joint, impulse, vec3f(0.0), parent, child);
}

// The same rows on small moves instead of velocities.
fn project_joint(joint: Joint, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    project_limit(joint.twist, parent, child);
    project_limit(joint.first_swing, parent, child);
    project_limit(joint.second_swing, parent, child);
    let push = -(joint.anchor_mass * (anchor_velocity(joint, *parent, *child) + PROJECTION * joint.gap));
    apply_impulse(joint, push, vec3f(0.0), parent, child);
}
