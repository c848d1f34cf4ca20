// An agent's limb is compliant while physics has it, and motors pull it toward where it would have been put.
#import sim/animate/aim
#import sim/control/modes

// The first body of the limb that a body, other than the root, is part of or is held by. The trunk and the head count
// as one limb, and so does an accessory of theirs.
fn limb_at(lane: u32) -> u32 {
    let kind = template_at(lane);
    if templates[kind].segment == ACCESSORY {
        let holder = template_at(templates[kind].joint.parent);
        return select(lane, templates[holder].limb, templates[holder].segment > HEAD);
    }
    if templates[kind].segment > HEAD {
        return templates[kind].limb;
    }
    return branch_of(lane);
}

// How a body has turned from its pose at rest.
fn turn_since_rest(lane: u32) -> vec4f {
    return compose(bodies[me.first_lane + lane].rotation, conjugate(templates[template_at(lane)].rest_rotation));
}

fn is_compliant(lane: u32) -> bool {
    return has(load_factors(base_of(lane)).flags, COMPLIANT);
}

fn motor_strength(lane: u32) -> f32 {
    return bitcast<f32>(solver_state[slot(base_of(lane), COLUMN_MOTOR + 1u)].word);
}

fn set_motor_strength(lane: u32, strength: f32) {
    solver_state[slot(base_of(lane), COLUMN_MOTOR + 1u)].word = bitcast<u32>(strength);
}

// Its target starts where the joint is. A body that `is_loose` has no limits, no friction with the level, and no
// contact with the rest of the ragdoll. Any of those could wedge it against a controlled body, which nothing can stop,
// until it was shot out.
fn start_motor(lane: u32, strength: f32, is_loose: bool) {
    let joint = templates[template_at(lane)].joint;
    set_body_mode(lane, POWERED | select(0u, EASY, is_loose), 1.0, 0u);
    solver_state[slot(base_of(lane), COLUMN_JOINT + JOINT_DRIVE)].value = vec3f(0.0);
    set_private_flags(base_of(lane), COMPLIANT | MOTOR_ON, true);
    let parent = bodies[me.first_lane + joint.parent].rotation;
    let child = bodies[me.first_lane + joint.child].rotation;
    store_rotation(slot(base_of(lane), COLUMN_MOTOR), joint_rotation(joint, parent, child));
    set_motor_strength(lane, strength);
}

fn can_comply(lane: u32) -> bool {
    return templates[template_at(lane)].joint.colour != NONE && has(bodies[me.first_lane + lane].info, CONTROLLED);
}

// For a body that is to get out of something at once, and not be eased out as from a clip.
fn make_compliant(lane: u32, strength: f32, is_loose: bool) {
    if can_comply(lane) {
        start_motor(lane, strength, is_loose);
        set_private_flags(base_of(lane), EASING_OUT, false);
    }
}

fn end_compliance(lane: u32) {
    if is_compliant(lane) {
        set_body_mode(lane, CONTROLLED, 1.0, 0u);
    }
}

fn forget_touches() {
    for (var lane = 0u; lane < my_bodies; lane++) {
        solver_state[slot(base_of(lane), COLUMN_YIELD)].word = 0u;
    }
}
