// Solves one joint. Impulses are those on the child; the parent gets the opposite.
//
// The anchor is one 3×3 block, and it is eliminated from the angular rows (a Schur complement): they see the
// spin that the joint will have once its anchor holds, and the inertia of the two bodies about it.
#import sim/solver_state
#import sim/solve/limit

struct Joint {
    parent: Mass,
    child: Mass,
    parent_arm: vec3f,
    child_arm: vec3f,
    // The anchor's error as a velocity to undo, and as a distance to project out.
    bias: vec3f,
    gap: vec3f,
    anchor_mass: mat3x3f,
    anchor_impulse: vec3f,
    // Only the first sweep does.
    will_leak: bool,
    // The anchor impulse that cancels what a unit moment does to the anchor, negated.
    coupling: mat3x3f,
    // The relative spin from a unit moment, with the anchor held.
    turning: mat3x3f,
    // The moment against each rad/s of relative spin that keeps a light body steady under a heavy load.
    geometric_damping: f32,
    limits: Limits,
    turning_mass: mat3x3f,
    most_friction: f32,
    friction_impulse: vec3f,
    // Damping is friction that grows by this for each rad/s, so it can stop a joint but never turn it back.
    damping: f32,
    passive_impulse: vec3f,
    // See `turns_of`.
    turns: u32,
    drive: Drive,
    // Whether it has the rows below. The compiler knows: see `JointContext.may_slide`.
    may_slide: bool,
    // The relative velocity of the anchors from a unit impulse.
    sliding: mat3x3f,
    // Takes a relative velocity to what is left of it once the locked axes hold.
    slip: mat3x3f,
    linear_limits: Limits,
    linear_drive: Drive,
}

// The two bodies' velocities, or their corrections.
struct Ends {
    parent: Motion,
    child: Motion,
}

fn store_joint(joint: Joint, at: u32) {
    solver_state[slot(at, JOINT_ANCHOR)].value = joint.anchor_impulse;
    solver_state[slot(at, JOINT_LIMITS)].value = kept_impulses(joint.limits);
    if FRICTION {
        solver_state[slot(at, JOINT_FRICTION)].value = joint.friction_impulse;
    }
    if DRIVES {
        solver_state[slot(at, JOINT_DRIVE)].value = joint.drive.impulse;
    }
    if SLIDING && joint.may_slide {
        solver_state[slot(at, JOINT_LINEAR_LIMITS)].value = kept_impulses(joint.linear_limits);
        solver_state[slot(at, JOINT_LINEAR_DRIVE)].value = joint.linear_drive.impulse;
    }
}

// All of the joint's impulses together, at the anchor.
fn joint_impulse(joint: Joint) -> Motion {
    var sum = Motion(joint.anchor_impulse, total_impulse(joint.limits));
    if FRICTION {
        sum.angular += joint.friction_impulse + joint.passive_impulse;
    }
    if DRIVES {
        sum.angular += joint.drive.frame * joint.drive.impulse;
    }
    if SLIDING && joint.may_slide {
        sum.linear += total_impulse(joint.linear_limits) + joint.linear_drive.frame * joint.linear_drive.impulse;
    }
    return sum;
}

fn apply_impulse(joint: Joint, ends: Ends, impulse: Motion) -> Ends {
    let on_child = Motion(impulse.linear, cross(joint.child_arm, impulse.linear) + impulse.angular);
    let on_parent = Motion(-impulse.linear, -cross(joint.parent_arm, impulse.linear) - impulse.angular);
    return Ends(
        add(ends.parent, motion_from(joint.parent, on_parent)),
        add(ends.child, motion_from(joint.child, on_child)),
    );
}

fn anchor_velocity(joint: Joint, ends: Ends) -> vec3f {
    return velocity_at(ends.child, joint.child_arm) - velocity_at(ends.parent, joint.parent_arm);
}

// The relative spin once the anchor has undone `parting`.
fn held_spin(joint: Joint, ends: Ends, parting: vec3f) -> vec3f {
    return ends.child.angular - ends.parent.angular - parting * joint.coupling;
}

fn solve_sliding(joint: ptr<function, Joint>, ends: Ends, projects: bool) -> Ends {
    let velocity = anchor_velocity(*joint, ends) * (*joint).slip;
    var impulse = vec3f(0.0);
    if !projects {
        let driven = drive_impulse((*joint).linear_drive, velocity);
        impulse = (*joint).linear_drive.frame * (driven - (*joint).linear_drive.impulse);
        (*joint).linear_drive.impulse = driven;
    }
    (*joint).linear_limits = solve_limits((*joint).linear_limits, velocity + (*joint).sliding * impulse, projects);
    return apply_impulse(*joint, ends, Motion(impulse + total_change((*joint).linear_limits), vec3f(0.0)));
}

// Returns the moment that the drive and friction add.
fn solve_drive_and_friction(joint: ptr<function, Joint>, spin: vec3f) -> vec3f {
    var moment = vec3f(0.0);
    if DRIVES {
        let driven = drive_impulse((*joint).drive, spin);
        moment += (*joint).drive.frame * (driven - (*joint).drive.impulse);
        (*joint).drive.impulse = driven;
    }
    if FRICTION {
        let stopping = (*joint).friction_impulse - (*joint).turning_mass * spin - moment;
        let viscous = select(0.0, (*joint).damping * length(spin), TISSUE);
        let friction = clamp_length(stopping, (*joint).most_friction + viscous);
        moment += friction - (*joint).friction_impulse;
        (*joint).friction_impulse = friction;
    }
    return moment;
}

// The drive, friction, the limits and the anchor, in that order, so that the firmest have the last word.
// Projection is the last two again, on small moves instead of velocities, and it keeps no multiplier. The two are one
// function so that some lanes can project while others solve velocities, without diverging.
fn solve_joint(joint: ptr<function, Joint>, start: Ends, projects: bool) -> Ends {
    var ends = start;
    if SLIDING && (*joint).may_slide {
        ends = solve_sliding(joint, ends, projects);
    }
    let parting = anchor_velocity(*joint, ends);
    let error = parting + select((*joint).bias, (*joint).gap, projects);
    var spin = held_spin(*joint, ends, error);
    var moment = select(-(*joint).geometric_damping, 0.0, projects) * spin;
    spin += (*joint).turning * moment;
    if (DRIVES || FRICTION) && !projects {
        let driven = solve_drive_and_friction(joint, spin);
        spin += (*joint).turning * driven;
        moment += driven;
    }
    (*joint).limits = solve_limits((*joint).limits, spin, projects);
    moment += total_change((*joint).limits);

    let leak = select(0.0, LEAK, (*joint).will_leak & !projects);
    (*joint).will_leak &= projects;
    let forgotten = leak * min(length(parting) / LEAK_SPEED, 1.0) * (*joint).anchor_impulse;
    let impulse = -((*joint).anchor_mass * error + (*joint).coupling * moment + forgotten);
    (*joint).anchor_impulse += select(impulse, vec3f(0.0), projects);
    return apply_impulse(*joint, ends, Motion(impulse, moment));
}

// Follows the joint's load, as a share of what breaks it, and returns whether it has got there.
fn is_overloaded(joint: Joint, inverse_break_loads: vec2f, at: u32) -> bool {
    let impulse = joint_impulse(joint);
    let loads = vec2f(length(impulse.linear), length(impulse.angular)) * inverse_break_loads * job.inverse_h;
    let load = mix(
        bitcast<f32>(solver_state[slot(at, JOINT_ANCHOR)].word),
        max(loads.x, loads.y),
        min(job.h / LOAD_TIME, 1.0),
    );
    solver_state[slot(at, JOINT_ANCHOR)].word = bitcast<u32>(load);
    return load > 1.0;
}
