// Advances the ragdolls of one class by one substep, from `bodies` into `next_bodies`. One invocation is one lane.
#import sim/active_list
#import sim/overflow
#import sim/truncated_loops
#import sim/solve/gather_contacts
#import sim/solve/integrate
#import sim/solve/solve_joints

var<storage, read> bodies: array<BodyRows>;
var<storage, read_write> next_bodies: array<BodyRows>;
var<storage, read> templates: array<Template>;

// Moves a controlled body a little off its animation, out of what it cannot push. Returns this substep's part.
fn yield_to_obstruction(base: u32, obstruction: vec3f, scale: f32) -> vec3f {
    let before = solver_state[slot(base, COLUMN_YIELD)].value;
    let eased = select(before, before * (1.0 - min(job.h / YIELD_TIME, 1.0)), all(obstruction == vec3f(0.0)));
    let now = clamp_length(eased + PROJECTION * obstruction, MAX_YIELD * scale);
    solver_state[slot(base, COLUMN_YIELD)].value = now;
    return now - before;
}

// An agent's trunk pushes harder before it gives way, or anything that brushed it would move it.
fn beyond_slack(body: Body, obstruction: vec3f) -> vec3f {
    let is_trunk = AGENTS && is_agent(body.info) && templates[template_of(body.info)].segment <= HEAD;
    return obstruction - select(vec3f(0.0), clamp_length(obstruction, TRUNK_SLACK), is_trunk);
}

// A clip may leave a body deep in another. It comes out slowly, until the first substep in which that is fast enough.
fn eased_out(lane: Lane, correction: Motion) -> Motion {
    let reach = (lane.shape.half_length + lane.shape.radius) * lane.body.scale;
    let wanted = length(correction.linear) + length(correction.angular) * reach;
    let most = EASING_SPEED * templates[template_of(lane.body.info)].rig_size * lane.body.scale * job.h;
    set_private_flags(lane.base, EASING_OUT, wanted > most);
    let share = most / max(wanted, most);
    return Motion(share * correction.linear, share * correction.angular);
}

// What gravity and its contacts make of a body, before the joints.
fn apply_contacts(lane: Lane, contacts: ContactSum) -> BodyUpdate {
    var update = BodyUpdate(add(unconstrained_velocity(lane), motion_from(lane.mass, contacts.impulse)), Motion());
    if ALL_CONTROLLED {
        update.velocity = Motion(lane.body.velocity, lane.body.spin);
    }
    if ROLLING_DAMPING && !ALL_CONTROLLED && contacts.touches_static && lane.body.inverse_mass > 0.0 {
        update.velocity.angular /= 1.0 + templates[template_of(lane.body.info)].rolling_damping * job.h;
    }
    if !XPBD && !ALL_CONTROLLED {
        update.correction = motion_from(lane.mass, contacts.push);
    }
    if ANIMATION && !ALL_CONTROLLED && has(lane.factors.flags, EASING_OUT) && has(lane.body.info, LIVE) {
        update.correction = eased_out(lane, update.correction);
    }
    var blow = contacts.impulse.linear;
    if ANIMATION && (lane.body.info & (LIVE | CONTROLLED)) == (LIVE | CONTROLLED) {
        let given = yield_to_obstruction(lane.base, beyond_slack(lane.body, contacts.obstruction), lane.body.scale);
        update.correction.linear += given;
        // Two infinite masses trade no impulse, so a vehicle's blow is judged by how fast the body gave way.
        if HITS && any(contacts.obstruction != vec3f(0.0)) && !(AGENTS && is_agent(lane.body.info)) {
            blow += given * reciprocal_or_zero(bare_inverse_mass(lane.body, lane.factors) * job.dt);
        }
    }
    if AGENTS && (has(contacts.flags, TOUCHES_BODY | TOUCHES_WALL) & has(lane.body.info, POWERED | CONTROLLED)) {
        solver_state[slot(lane.base, COLUMN_YIELD)].word |= contacts.flags;
    }
    if HITS && has(lane.body.info, LIVE) && (!ALL_CONTROLLED || any(blow != vec3f(0.0))) {
        solver_state[slot(lane.base, COLUMN_HIT)].value += blow;
    }
    return update;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if has_overflowed() || !is_listed_workgroup(workgroup_index(id)) {
        return;
    }
    let listed = class_lane(workgroup_index(id), local);
    var lane = load_lane(listed, local);
    let contacts = gather_contacts(lane);
    var solved = JointResult(apply_contacts(lane, contacts), false, false);
    if !ALL_CONTROLLED {
        solved = solve_joints(lane, solved.update);
    }
    if JOINTS {
        lane = reload_lane(lane);
        advance_targets(lane, solved.is_held);
    }
    var next = lane.body;
    if (next.info & (LIVE | FAULTS)) == LIVE {
        next = integrate(lane, solved.update, contacts);
        next.info |= select(0u, BROKEN, solved.has_broken);
        if CONTROL_JOINTS && next.inverse_mass > 0.0 {
            let mass_scale = select(1.0, templates[template_of(next.info)].hold_mass_scale, solved.is_held);
            next.inverse_mass = bare_inverse_mass(next, lane.factors) / mass_scale;
        }
    }
    if listed != NONE {
        next_bodies[lane.index] = rows_of(next);
    }
    report_truncated_loops();
}
