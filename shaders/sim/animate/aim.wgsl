// Gives a body the velocities that take it to where its animation wants it.
#import common/vector
#import sim/solver_state

// A target that jumps, at a cut between clips or as a fallen body is taken under control, is followed no
// faster than this, in rig sizes a second and rad/s. Fast clips stay under both.
const FASTEST_FOLLOW = 15.0;
const FASTEST_TURN = 60.0;

// The spin whose first-order substeps turn `start` into `end` in one step.
fn spin_between(start: vec4f, end: vec4f) -> vec3f {
    let spin = clamp_length(rotation_vector(compose(end, conjugate(start))) / job.dt, FASTEST_TURN);
    return spin * (1.0 + length_squared(spin) * job.h * job.h / 12.0);
}

fn joint_rotation(joint: JointTemplate, parent: vec4f, child: vec4f) -> vec4f {
    return compose(conjugate(compose(parent, joint.parent_frame)), compose(child, joint.child_frame));
}

// `start`, with the velocities that take it to `goal` in one step.
fn aimed(start: Body, goal: Body, travel: vec3f, size: f32) -> Body {
    var body = start;
    body.velocity = travel
        + clamp_length(offset(start.position, goal.position) / job.dt - travel, FASTEST_FOLLOW * size);
    body.spin = spin_between(start.rotation, goal.rotation);
    return body;
}

// What a controlled body has given way by is not the animation's doing, and is to give it no velocity.
fn without_yield(body: Body, base: u32) -> Body {
    var start = body;
    start.position -= to_fixed(solver_state[slot(base, COLUMN_YIELD)].value);
    return start;
}

fn set_motion(index: u32, base: u32, moving: Body) {
    bodies[index].velocity = moving.velocity;
    bodies[index].spin = moving.spin;
    solver_state[slot(base, COLUMN_VELOCITY)].value = moving.velocity;
    solver_state[slot(base, COLUMN_SPIN)].value = moving.spin;
}
