// Advances every body by one substep, from `bodies` into `next_bodies`. One invocation is one lane.
#import sim/active_list
#import sim/truncated_loops
#import sim/overflow
#import sim/broad/box
#import sim/solve/body_rows
#import sim/solve/gather_contacts
#import sim/solve/solve_joints

var<storage, read> templates: array<Template>;

// Metres. With the world's edge, it keeps a fixed-point position from wrapping round.
const LONGEST_MOVE = 40.0;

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

// The ground has the last word: no body ends a substep deeper than GROUND_DEPTH, or than it was.
fn lowest_move(before: Body, after: Body, shape: Shape) -> f32 {
    if !is_one_capsule(shape) {
        let core = core_of(before);
        return min(height_of(before) + core.y, 0.5 * core.w) - core_of(after).y - height_of(before);
    }
    let capsule = capsule_of(before, shape);
    let deepest = min(height_of(before) - reach_down(capsule), -min(GROUND_DEPTH, capsule.radius));
    return deepest + reach_down(capsule_of(after, shape)) - height_of(before);
}

// Moves a controlled body a little off its animation, out of what it cannot push. Returns this substep's part.
fn yield_to_obstruction(base: u32, obstruction: vec3f, scale: f32) -> vec3f {
    let before = solver_state[slot(base, COLUMN_YIELD)].value;
    let eased = select(before, before * (1.0 - min(job.h / YIELD_TIME, 1.0)), all(obstruction == vec3f(0.0)));
    let now = clamp_length(eased + PROJECTION * obstruction, MAX_YIELD * scale);
    solver_state[slot(base, COLUMN_YIELD)].value = now;
    return now - before;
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

// The mass that a hold adds weighs nothing.
fn weight_share(body: Body, factors: Factors) -> f32 {
    return select(1.0, body.inverse_mass * reciprocal_or_zero(bare_inverse_mass(body, factors)), CONTROL_JOINTS);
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

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = active_workgroup(id);
    if has_overflowed() || workgroup == NONE {
        return;
    }
    let index = (page.first_workgroup + workgroup) * LANES + lane;
    let base = state_base(workgroup, lane);
    let me = load_body(index);
    let kind = template_of(me.info);
    let shape = templates[kind].shape;
    let mass = mass_of(me, shape);
    let velocity_slot = solver_state[slot(base, COLUMN_VELOCITY)];
    let spin_slot = solver_state[slot(base, COLUMN_SPIN)];

    let is_free = me.inverse_mass > 0.0;
    let factors = load_factors(base);
    let fall = select(vec3f(0.0), job.gravity * job.h * factors.gravity * weight_share(me, factors), is_free);
    let damping = vec2f(templates[kind].linear_damping, templates[kind].angular_damping);
    let kept = select(vec2f(1.0), 1.0 / (1.0 + damping * job.h), is_free);
    let unhindered = Motion((velocity_slot.value + fall) * kept.x, spin_slot.value * kept.y);

    let first_pair = select(velocity_slot.word, spin_slot.word, pair_list_column(job.step) == COLUMN_SPIN);
    let contacts = gather_contacts(index, base, me, shape, first_pair);
    var start = BodyUpdate(add(unhindered, motion_from(mass, contacts.impulse)), Motion());
    if !XPBD {
        start.correction = motion_from(mass, contacts.push);
    }
    let solved = solve_joints(Lane(index, lane, base, me, mass, factors), start, sweeps_of(workgroup));

    let velocity = solved.update.velocity;
    var step = add(solved.update.correction, Motion(job.h * velocity.linear, job.h * velocity.angular));
    let fault = fault_in(me, solved.update, step);
    var next = me;
    if !has(me.info, LIVE) || has(me.info, FAULTS | ASLEEP) {
        // It stays as it is.
    } else if fault != 0u {
        // Neighbours keep reading its last sound state until the next step takes the ragdoll out.
        next.info = with_fault(me.info, fault);
    } else {
        next.rotation = turn(me.rotation, step.angular);
        if SWEPT && has(shape.flags, SINGLE_BODY) && is_free {
            let share = swept_share(base, me, velocity.linear, contacts.fastest_partner);
            step.linear -= (1.0 - share) * job.h * velocity.linear;
        }
        if is_bullet(me, shape) {
            step.linear *= 1.0 - contacts.overshoot;
        }
        if STATICS && !XPBD && is_free {
            step.linear = clamp_to_statics(base, me, shape, next.rotation, step, contacts);
        }
        if !XPBD && has_ground() && has(me.info, SOLID) && meets_ground(me) && is_free {
            step.linear.y = max(step.linear.y, lowest_move(me, next, shape));
        }
        if ANIMATION && has(me.info, CONTROLLED) {
            let given = yield_to_obstruction(base, contacts.obstruction, me.scale);
            step.linear += given;
            // Two infinite masses trade no impulse, so a vehicle's blow is judged by how fast the body gave way.
            if HITS && any(contacts.obstruction != vec3f(0.0)) {
                solver_state[slot(base, COLUMN_HIT)].value +=
                    given * reciprocal_or_zero(bare_inverse_mass(me, factors) * job.dt);
            }
        }
        if CONTROL_JOINTS && is_free {
            next.inverse_mass =
                bare_inverse_mass(me, factors) / select(1.0, templates[kind].hold_mass_scale, solved.is_held);
        }
        if HITS {
            solver_state[slot(base, COLUMN_HIT)].value += contacts.impulse.linear;
        }
        next.position += to_fixed(step.linear);
        next.info = with_split(me.info & ~WOKEN, max(contacts.count, 1u)) | select(0u, BROKEN, solved.has_broken);
        let capped_spin = clamp_length(velocity.angular, MAX_SPIN);
        var spin = precess(capped_spin, x_axis(next.rotation), mass);
        if SHAPES && is_free {
            spin = tumble(capped_spin, next.rotation, shape);
        }
        // The prediction is that gravity and the constraints will do again what they have just done.
        next.velocity = velocity.linear + fall + WARM_START * (velocity.linear - unhindered.linear);
        next.spin = spin + WARM_START * (capped_spin - unhindered.angular);
        solver_state[slot(base, COLUMN_VELOCITY)].value = velocity.linear;
        solver_state[slot(base, COLUMN_SPIN)].value = spin;
    }
    store_next_body(index, next);
    report_truncated_loops();
}
