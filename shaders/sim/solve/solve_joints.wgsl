// Solves a workgroup's joints. Each lane sets up its own; the colours then take turns on the bodies'
// velocities and corrections, which are in workgroup memory. Those are separate problems, so while one colour
// solves velocities another projects, which keeps twice as many lanes busy.
#import sim/active_list
#import sim/solve/integrate
#import sim/solve/prepare_joint

// Each lane's velocity, and from CORRECTIONS on its correction.
const CORRECTIONS = LANES;
var<workgroup> linears: array<vec3f, 2u * LANES>;
var<workgroup> angulars: array<vec3f, 2u * LANES>;

fn load_motion(at: u32) -> Motion {
    return Motion(linears[at], angulars[at]);
}

fn store_motion(at: u32, motion: Motion) {
    linears[at] = motion.linear;
    angulars[at] = motion.angular;
}

// Adds the kept impulses of all joints to a body's velocity. They travel through the same workgroup memory.
fn warm_start(joint: Joint, has_joint: bool, lane: u32, kind: u32, velocity: Motion) {
    var kick: Ends;
    if has_joint {
        kick = apply_impulse(joint, kick, joint_impulse(joint));
    }
    store_motion(lane, kick.parent);
    var correction: Motion;
    if LOOPS {
        correction = load_motion(CORRECTIONS + lane);
        store_motion(LANES + lane, kick.child);
    }
    workgroupBarrier();
    let place = place_of(kind);
    var sum = velocity;
    if !LOOPS || joint_of(kind).child == place {
        sum = add(sum, kick.child);
    }
    var end = first_end_of(kind);
    while end != NONE {
        sum = add(sum, load_motion(end % 2u * LANES + lane - place + end / 2u));
        end = joint_of(kind - place + end / 2u).next_end[end % 2u];
    }
    workgroupBarrier();
    store_motion(lane, sum);
    if LOOPS {
        store_motion(CORRECTIONS + lane, correction);
    }
    workgroupBarrier();
}

struct JointResult {
    update: BodyUpdate,
    has_broken: bool,
    // By a control joint.
    is_held: bool,
}

fn strength_of(lane: Lane) -> f32 {
    return bitcast<f32>(solver_state[slot(lane.base, COLUMN_MOTOR + 1u)].word);
}

fn is_motor_on(lane: Lane) -> bool {
    return ANIMATION && has(lane.factors.flags, MOTOR_ON) && has(lane.body.info, LIVE);
}

fn has_control_joint(lane: Lane) -> bool {
    let kind = template_of(lane.body.info);
    let is_tied = !has(templates[kind].control.flags, TO_BONE) || has(lane.factors.flags, TIED_TO_BONE);
    return templates[kind].control.colour != NONE && is_tied && !has(lane.factors.flags, CONTROL_BROKEN);
}

fn context_of(lane: Lane, column: u32, sweep: u32) -> JointContext {
    var context: JointContext;
    context.factors = lane.factors;
    context.strength = 1.0;
    context.at = slot(lane.base, column);
    context.is_first_sweep = sweep == 0u;
    return context;
}

// As the last substep left the joint in a lane of the same ragdoll.
fn turns_in(lane: Lane, place: u32) -> u32 {
    if place == NONE {
        return 0u;
    }
    let other = base_in_page(lane.listed - place_of(template_of(lane.body.info)) + place);
    return solver_state[slot(other, COLUMN_JOINT + JOINT_FRICTION)].word;
}

fn prepare_lane_joint(lane: Lane, sweep: u32) -> Joint {
    var kind = joint_of(template_of(lane.body.info));
    let first = lane.index - place_of(template_of(lane.body.info));
    let parent = load_pose(first + kind.parent, lane.body.scale);
    var child = lane.body;
    var child_mass = lane.mass;
    if LOOPS {
        child = load_pose(first + kind.child, lane.body.scale);
        child_mass = mass_of(child, shape_of(child));
    }
    var context = context_of(lane, COLUMN_JOINT, sweep);
    context.ignores_limits = ignores_limits(kind, child.info);
    context.may_slide = SLIDING_JOINTS;
    context.allowances = load_allowances(lane.base, lane.factors.flags);
    // In a later sweep, those lanes may be writing them.
    if TISSUE && sweep == 0u {
        context.other_turns = vec2u(turns_in(lane, kind.tendon_lane), turns_in(lane, kind.twin_lane));
    }
    if is_motor_on(lane) {
        context.has_motor = true;
        context.strength = strength_of(lane);
        context.motor_target = load_rotation(slot(lane.base, COLUMN_MOTOR));
        context.motor_spin = solver_state[slot(lane.base, COLUMN_MOTOR + 1u)].value;
    }
    if ANIMATION && context.has_motor && has(kind.flags, SETS_STIFF | FOLLOWS) {
        // Such a joint is locked at its motor's target, not pulled toward it.
        kind.parent_frame = compose(kind.parent_frame, context.motor_target);
        kind.angular_range = vec3f(0.0);
        kind.flags &= ~CONE;
        context.ignores_limits = false;
        context.strength = 0.0;
    }
    let parent_mass = mass_of(parent, shape_of(parent));
    return prepare_joint(kind, context, joint_geometry(kind, parent, child), parent_mass, child_mass, child.scale);
}

fn prepare_control_joint(lane: Lane, target_body: Body, sweep: u32) -> Joint {
    let kind = templates[template_of(lane.body.info)].control;
    var context = context_of(lane, COLUMN_CONTROL, sweep);
    context.may_slide = SLIDING;
    if ANIMATION && has(kind.flags, TO_BONE) {
        context.strength = strength_of(lane);
    }
    let geometry = joint_geometry(kind, target_body, lane.body);
    return prepare_joint(kind, context, geometry, Mass(), lane.mass, lane.body.scale);
}

// Whether the lane's rig solves velocities in this sweep, and whether it projects.
fn wants_sweep(kind: u32, sweep: u32) -> vec2<bool> {
    let wanted = vec2<bool>(!EXTRA_SWEEPS) | (vec2u(sweep) < max(templates[kind].sweeps, vec2u(job.sweeps)));
    return wanted & vec2(true, !XPBD);
}

// A joint solves velocities in its colour's turn, and projects half a sweep from then.
fn sweep_colours(joint: ptr<function, Joint>, lane: Lane, colour: u32, sweep: u32) {
    let kind = template_of(lane.body.info);
    let first_lane = lane.local - place_of(kind);
    let parent_lane = first_lane + joint_of(kind).parent;
    // In a tree, each joint is in its child's lane.
    let child_lane = select(lane.local, first_lane + joint_of(kind).child, LOOPS);
    let turns = page.turns;
    let later = colour + turns / 2u;
    let wanted = wants_sweep(kind, sweep) & vec2(colour != NONE);
    let own_turns = select(vec2u(NONE), vec2u(colour, select(later, later - turns, later >= turns)), wanted);
    for (var now = 0u; now < turns; now++) {
        if any(own_turns == vec2u(now)) {
            let projects = now == own_turns.y;
            let first = select(0u, CORRECTIONS, projects);
            let before = Ends(load_motion(first + parent_lane), load_motion(first + child_lane));
            let ends = solve_joint(joint, before, projects);
            store_motion(first + parent_lane, ends.parent);
            store_motion(first + child_lane, ends.child);
        }
        workgroupBarrier();
    }
}

fn solve_control_joint(lane: Lane, sweep: u32, is_last_sweep: bool) {
    let kind = template_of(lane.body.info);
    let target_body = load_target(lane.base, lane.body.scale);
    var control = prepare_control_joint(lane, target_body, sweep);
    prepare_friction(&control);
    let wanted = wants_sweep(kind, sweep);
    // A bound that the compiler cannot see keeps one copy of the solve.
    for (var half = u32(!wanted.x); half < job.two - u32(!wanted.y); half++) {
        let projects = half == 1u;
        let at = select(0u, CORRECTIONS, projects) + lane.local;
        let outside = Motion(target_body.velocity * f32(!projects), target_body.spin * f32(!projects));
        store_motion(at, solve_joint(&control, Ends(outside, load_motion(at)), projects).child);
    }
    let at = slot(lane.base, COLUMN_CONTROL);
    store_joint(control, at);
    if BREAK_LOADS && is_last_sweep && is_overloaded(control, templates[kind].control.inverse_break_loads, at) {
        set_private_flags(lane.base, CONTROL_BROKEN, true);
    }
}

// Moves what the animation aims a lane at on by a substep, so that it is interpolated over the step.
fn advance_targets(lane: Lane, is_held: bool) {
    if is_motor_on(lane) {
        let spin = solver_state[slot(lane.base, COLUMN_MOTOR + 1u)].value;
        store_rotation(slot(lane.base, COLUMN_MOTOR), turn(load_rotation(slot(lane.base, COLUMN_MOTOR)), job.h * spin));
    }
    if ANIMATION && is_held && has(templates[template_of(lane.body.info)].control.flags, TO_BONE) {
        var target_body = load_target(lane.base, lane.body.scale);
        target_body.position += to_fixed(job.h * target_body.velocity);
        target_body.rotation = turn(target_body.rotation, job.h * target_body.spin);
        store_target(lane.base, target_body);
    }
}

// Sets the lanes' joints up, and takes some of the substep's sweeps. Returns whether the lane's joint has broken.
fn sweep_joints(lane: Lane, start: Motion, first: u32, end: u32, is_last: bool) -> bool {
    let kind = template_of(lane.body.info);
    let colour = select(NONE, joint_of(kind).colour, (lane.body.info & (LIVE | BROKEN)) == LIVE);
    var joint = prepare_lane_joint(lane, first);
    if first == 0u {
        warm_start(joint, colour != NONE, lane.local, kind, start);
        // Every tendon has read the last one before those barriers.
        if TISSUE && has(lane.body.info, LIVE) {
            solver_state[slot(lane.base, COLUMN_JOINT + JOINT_FRICTION)].word = select(joint.turns, 0u, colour == NONE);
        }
    }
    prepare_friction(&joint);
    for (var sweep = first; sweep < end; sweep++) {
        sweep_colours(&joint, lane, colour, sweep);
    }
    if colour == NONE {
        return false;
    }
    let at = slot(base_in_page(lane.listed + job.two - 2u), COLUMN_JOINT);
    store_joint(joint, at);
    // Both are worked out again, which spares registers.
    return BREAK_LOADS && is_last
        && is_overloaded(joint, joint_of(template_of(reload_lane(lane).body.info)).inverse_break_loads, at);
}

fn solve_joints(lane: Lane, start: BodyUpdate) -> JointResult {
    let is_held = CONTROL_JOINTS && has(lane.body.info, LIVE) && has_control_joint(lane);
    let sweeps = select(job.sweeps, max(job.sweeps, page.sweeps), EXTRA_SWEEPS);
    var has_broken = false;
    store_motion(CORRECTIONS + lane.local, start.correction);
    if CONTROL_JOINTS {
        store_motion(lane.local, start.velocity);
        if is_held {
            let control = prepare_control_joint(lane, load_target(lane.base, lane.body.scale), 0u);
            let kicked = apply_impulse(control, Ends(Motion(), start.velocity), joint_impulse(control));
            store_motion(lane.local, kicked.child);
        }
        // Two joints at once would not fit in a lane's registers, so each is set up for every sweep.
        for (var sweep = 0u; sweep < sweeps; sweep++) {
            let is_last = sweep + 1u == sweeps;
            has_broken = sweep_joints(reload_lane(lane), load_motion(lane.local), sweep, sweep + 1u, is_last);
            if is_held {
                solve_control_joint(reload_lane(lane), sweep, is_last);
            }
            workgroupBarrier();
        }
    } else if JOINTS {
        has_broken = sweep_joints(lane, start.velocity, 0u, sweeps, true);
    } else {
        // The result must be loaded, for `fault_in`.
        store_motion(lane.local, start.velocity);
        workgroupBarrier();
    }
    return JointResult(BodyUpdate(load_motion(lane.local), load_motion(CORRECTIONS + lane.local)), has_broken, is_held);
}
