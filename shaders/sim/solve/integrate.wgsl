// The two ends of a substep: where a body would go by itself, and moving it once its constraints are solved.
#import sim/broad/box
#import sim/capsule
#import sim/solve/gather_statics
#import sim/solve/lane

// Metres. With the world's edge, it keeps a fixed-point position from wrapping round.
const LONGEST_MOVE = 40.0;

// A body's velocity, and the move that projects its errors out.
struct BodyUpdate {
    velocity: Motion,
    correction: Motion,
}

// The gyroscopic term of a body of revolution: its spin precesses about its axis, which keeps the energy.
// `axis` is the one after the substep's turn; with the one before, angular momentum drifts.
fn precess(spin: vec3f, axis: vec3f, mass: Mass) -> vec3f {
    let rate = -dot(spin, axis) * mass.extra * reciprocal_or_zero(mass.across + mass.extra);
    return rotate(normalize(vec4f(axis * (0.5 * job.h * rate), 1.0)), spin);
}

// The same for three unequal moments: the angular momentum precesses about X and then about Y.
fn tumble(spin: vec3f, rotation: vec4f, shape: Shape) -> vec3f {
    let inverse = shape.inverse_across + vec3f(shape.inverse_extra, shape.inverse_second, 0.0);
    var momentum = rotate(conjugate(rotation), spin) / inverse;
    momentum = rotate(normalize(vec4f(-0.5 * job.h * shape.inverse_extra * momentum.x, 0.0, 0.0, 1.0)), momentum);
    momentum = rotate(normalize(vec4f(0.0, -0.5 * job.h * shape.inverse_second * momentum.y, 0.0, 1.0)), momentum);
    return rotate(rotation, inverse * momentum);
}

// The ground has the last word: no body ends a move deeper than `depth`, or than it was.
fn lowest_move(before: Body, after: Body, shape: Shape, depth: f32) -> f32 {
    if !is_one_capsule(shape) {
        let core = core_of(before);
        return min(height_of(before) + core.y, 0.5 * core.w) - core_of(after).y - height_of(before);
    }
    let capsule = capsule_of(before, shape);
    let deepest = min(height_of(before) - reach_down(capsule), -min(depth, capsule.radius));
    return deepest + reach_down(capsule_of(after, shape)) - height_of(before);
}

// The share of its move that a lone body may make. What it can touch in this step was listed along its course, so one
// that has been thrown off that waits for the next step, or it would pass through whatever it met. It keeps its
// velocity, and keeps ahead of what has hit it.
fn swept_share(base: u32, me: Body, velocity: vec3f, fastest_partner: f32) -> f32 {
    let swerve = length(velocity - solver_state[slot(base, COLUMN_SWEEP_VELOCITY)].value);
    let allowed = max((core_of(me).w + MARGIN) / job.dt, fastest_partner);
    return select(1.0, allowed / max(swerve, allowed), swerve > allowed);
}

// The body's own inverse mass, without what a hold adds.
fn bare_inverse_mass(body: Body, factors: Factors) -> f32 {
    return templates[template_of(body.info)].inverse_mass / (factors.weight * body.scale * body.scale * body.scale);
}

// What gravity adds to the velocity in a substep. The mass that a hold adds weighs nothing.
fn fall_of(lane: Lane) -> vec3f {
    let inverse_mass = lane.body.inverse_mass;
    let share =
        select(1.0, inverse_mass * reciprocal_or_zero(bare_inverse_mass(lane.body, lane.factors)), CONTROL_JOINTS);
    return select(vec3f(0.0), job.gravity * job.h * lane.factors.gravity * share, inverse_mass > 0.0);
}

// The velocity after gravity and damping.
fn unconstrained_velocity(lane: Lane) -> Motion {
    let kind = template_of(lane.body.info);
    let damping = damping_of(kind);
    let kept = select(vec2f(1.0), 1.0 / (1.0 + damping * job.h), lane.body.inverse_mass > 0.0);
    return Motion(
        (solver_state[slot(lane.base, COLUMN_VELOCITY)].value + fall_of(lane)) * kept.x,
        solver_state[slot(lane.base, COLUMN_SPIN)].value * kept.y,
    );
}

// `solved` is as it was loaded from workgroup memory.
fn fault_in(body: Body, solved: BodyUpdate, step: Motion) -> u32 {
    let is_finite = is_finite_stored(solved.velocity.linear) && is_finite_stored(solved.velocity.angular)
        && is_finite_stored(solved.correction.linear) && is_finite_stored(solved.correction.angular);
    if !is_finite {
        return NOT_FINITE;
    }
    let place = offset(vec3i(0), body.position) + step.linear;
    let is_outside = any(abs(step.linear) > vec3f(LONGEST_MOVE)) || any(abs(place) > vec3f(WORLD_EDGE));
    return select(0u, LEFT_WORLD, is_outside);
}

// `next` is the body once it has turned, and `least_gap` is the least of its gaps to a level.
fn clamped_by_statics(lane: Lane, next: Body, step: Motion, least_gap: f32, depth: f32) -> vec3f {
    let me = lane.body;
    var linear = step.linear;
    if STATICS && !XPBD {
        linear = clamp_to_statics(lane.base, me, lane.shape, next.rotation, step, least_gap, depth);
    }
    if !XPBD && has_ground() && has(me.info, SOLID) && meets_ground(me) {
        linear.y = max(linear.y, lowest_move(me, next, lane.shape, depth));
    }
    return linear;
}

// Shortens a move that would take a body through something.
fn clamped_move(lane: Lane, next: Body, velocity: vec3f, step: Motion, contacts: ContactSum) -> vec3f {
    let me = lane.body;
    var clamped = step;
    if SWEPT && has(lane.shape.flags, SINGLE_BODY) {
        clamped.linear -= (1.0 - swept_share(lane.base, me, velocity, contacts.fastest_partner)) * job.h * velocity;
    }
    if is_bullet(me, lane.shape) {
        clamped.linear *= 1.0 - contacts.overshoot;
    }
    return clamped_by_statics(lane, next, clamped, contacts.static_gap, GROUND_DEPTH);
}

// The body at the end of the substep. Its own velocity is stored, and it gets the one that is predicted for the next.
fn integrate(lane: Lane, solved: BodyUpdate, contacts: ContactSum) -> Body {
    let me = lane.body;
    let velocity = solved.velocity;
    var step = add(solved.correction, Motion(job.h * velocity.linear, job.h * velocity.angular));
    var next = me;
    let fault = fault_in(me, solved, step);
    if fault != 0u {
        // Neighbours keep reading its last sound state until the next step takes the ragdoll out.
        next.info = with_fault(me.info, fault);
        return next;
    }
    let is_free = !ALL_CONTROLLED && me.inverse_mass > 0.0;
    next.rotation = turn(me.rotation, step.angular);
    if is_free {
        step.linear = clamped_move(lane, next, velocity.linear, step, contacts);
    }
    next.position += to_fixed(step.linear);
    next.info = with_split(me.info & ~WOKEN, max(contacts.count, 1u));
    // Otherwise `animate` has set its velocities for the whole step.
    if !ALL_CONTROLLED {
        let capped_spin = clamp_length(velocity.angular, MAX_SPIN);
        var spin = precess(capped_spin, x_axis(next.rotation), lane.mass);
        if SHAPES && is_free {
            spin = tumble(capped_spin, next.rotation, lane.shape);
        }
        // The prediction is that gravity and the constraints will do again what they have just done.
        let unconstrained = unconstrained_velocity(lane);
        next.velocity = velocity.linear + fall_of(lane) + WARM_START * (velocity.linear - unconstrained.linear);
        next.spin = spin + WARM_START * (capped_spin - unconstrained.angular);
        solver_state[slot(lane.base, COLUMN_VELOCITY)].value = velocity.linear;
        solver_state[slot(lane.base, COLUMN_SPIN)].value = spin;
    }
    return next;
}
