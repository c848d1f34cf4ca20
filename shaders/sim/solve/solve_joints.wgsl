// Solves a workgroup's joints. Each lane sets up its own; the colours then take turns on the bodies'
// velocities and corrections, which are in workgroup memory. Those are separate problems, so while one colour
// solves velocities another projects, which keeps twice as many lanes busy.
#import sim/solve/body_rows
#import sim/solve/prepare_joint

// Each lane's velocity, and from CORRECTIONS on its correction.
const CORRECTIONS = LANES;
var<workgroup> linears: array<vec3f, 2u * LANES>;
var<workgroup> angulars: array<vec3f, 2u * LANES>;

// A body's velocity, and the move that projects its errors out.
struct BodyUpdate {
    velocity: Motion,
    correction: Motion,
}

fn load_motion(at: u32) -> Motion {
    return Motion(linears[at], angulars[at]);
}

fn store_motion(at: u32, motion: Motion) {
    linears[at] = motion.linear;
    angulars[at] = motion.angular;
}

// Adds the kept impulses of all joints to a body's velocity. They travel through the same workgroup memory.
fn warm_start(joint: Joint, has_joint: bool, lane: u32, kind: u32, velocity: Motion) -> Motion {
    var kick: Ends;
    if has_joint {
        kick = apply_impulse(joint, kick, joint_impulse(joint));
    }
    store_motion(lane, kick.parent);
    if LOOPS {
        store_motion(LANES + lane, kick.child);
    }
    workgroupBarrier();
    let place = templates[kind].index;
    var sum = velocity;
    if !LOOPS {
        sum = add(sum, kick.child);
    }
    var end = templates[kind].first_end;
    while end != NONE {
        sum = add(sum, load_motion(end % 2u * LANES + lane - place + end / 2u));
        end = templates[kind - place + end / 2u].joint.next_end[end % 2u];
    }
    workgroupBarrier();
    return sum;
}

// A lane, and what it knows of itself.
struct Lane {
    // In `bodies`, in the workgroup, and in `solver_state`.
    index: u32,
    local: u32,
    base: u32,
    body: Body,
    mass: Mass,
    factors: Factors,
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

// Also moves the motor's target on by a substep, so that it is interpolated over the step.
fn joint_context(lane: Lane, kind: JointTemplate, child: Body) -> JointContext {
    var context: JointContext;
    context.factors = lane.factors;
    context.strength = 1.0;
    context.at = slot(lane.base, COLUMN_JOINT);
    context.ignores_limits = ignores_limits(kind, child.info);
    if ANIMATION && has(lane.factors.flags, MOTOR_ON) && has(lane.body.info, LIVE) && !has(lane.body.info, ASLEEP) {
        context.has_motor = true;
        context.strength = strength_of(lane);
        context.motor_target = load_rotation(slot(lane.base, COLUMN_MOTOR));
        context.motor_spin = solver_state[slot(lane.base, COLUMN_MOTOR + 1u)].value;
        store_rotation(slot(lane.base, COLUMN_MOTOR), turn(context.motor_target, job.h * context.motor_spin));
    }
    return context;
}

fn has_control_joint(lane: Lane) -> bool {
    let kind = template_of(lane.body.info);
    let is_tied = !has(templates[kind].control.flags, TO_BONE) || has(lane.factors.flags, TIED_TO_BONE);
    return templates[kind].control.colour != NONE && is_tied && !has(lane.factors.flags, CONTROL_BROKEN);
}

fn prepare_control_joint(lane: Lane, target_body: Body) -> Joint {
    let kind = templates[template_of(lane.body.info)].control;
    var context: JointContext;
    context.factors = lane.factors;
    context.strength = 1.0;
    context.at = slot(lane.base, COLUMN_CONTROL);
    if ANIMATION && has(kind.flags, TO_BONE) {
        context.strength = strength_of(lane);
    }
    return prepare_joint(
        kind,
        context,
        joint_geometry(kind, target_body, lane.body),
        Mass(),
        lane.mass,
        lane.body.scale,
    );
}

fn solve_in_workgroup(joint: ptr<function, Joint>, parent_lane: u32, child_lane: u32, projects: bool) {
    let first = select(0u, CORRECTIONS, projects);
    let ends = solve_joint(joint, Ends(load_motion(first + parent_lane), load_motion(first + child_lane)), projects);
    store_motion(first + parent_lane, ends.parent);
    store_motion(first + child_lane, ends.child);
}

fn solve_control_joint(joint: ptr<function, Joint>, outside: Motion, at: u32, projects: bool) {
    store_motion(at, solve_joint(joint, Ends(outside, load_motion(at)), projects).child);
}

// `sweeps` is the most that any ragdoll of the workgroup needs.
fn solve_joints(lane: Lane, start: BodyUpdate, sweeps: u32) -> JointResult {
    let kind = template_of(lane.body.info);
    var joint_kind = templates[kind].joint;
    let is_awake = (lane.body.info & (LIVE | ASLEEP)) == LIVE;
    let colour = select(NONE, joint_kind.colour, is_awake && !has(lane.body.info, BROKEN));
    let first_lane = lane.local - templates[kind].index;
    let parent_lane = first_lane + joint_kind.parent;
    // In a tree, each joint is in its child's lane.
    let child_lane = select(lane.local, first_lane + joint_kind.child, LOOPS);
    let parent = load_body(lane.index - lane.local + parent_lane);
    var child = lane.body;
    var child_mass = lane.mass;
    if LOOPS {
        child = load_body(lane.index - lane.local + child_lane);
        child_mass = mass_of(child, templates[template_of(child.info)].shape);
    }
    let parent_mass = mass_of(parent, templates[template_of(parent.info)].shape);
    var context = joint_context(lane, joint_kind, child);
    if ANIMATION && context.has_motor && has(joint_kind.flags, SETS_STIFF | FOLLOWS) {
        // Such a joint is locked at its motor's target, not pulled toward it.
        joint_kind.parent_frame = compose(joint_kind.parent_frame, context.motor_target);
        joint_kind.angular_range = vec3f(0.0);
        joint_kind.flags &= ~CONE;
        context.ignores_limits = false;
        context.strength = 0.0;
    }
    var joint = prepare_joint(
        joint_kind,
        context,
        joint_geometry(joint_kind, parent, child),
        parent_mass,
        child_mass,
        child.scale,
    );

    var velocity = start.velocity;
    var control: Joint;
    var target_body: Body;
    let is_held = CONTROL_JOINTS && is_awake && has_control_joint(lane);
    if is_held {
        target_body = load_target(lane.base, lane.body.scale);
        control = prepare_control_joint(lane, target_body);
        velocity = apply_impulse(control, Ends(Motion(), velocity), joint_impulse(control)).child;
    }
    store_motion(lane.local, warm_start(joint, colour != NONE, lane.local, kind, velocity));
    store_motion(CORRECTIONS + lane.local, start.correction);
    workgroupBarrier();

    // A joint solves velocities in its colour's turn, and projects half a sweep from then.
    let later = colour + job.turns / 2u;
    let projecting_turn = select(select(later, later - job.turns, later >= job.turns), NONE, colour == NONE);
    for (var sweep = 0u; sweep < sweeps; sweep++) {
        // For velocities, and for positions.
        let wanted = vec2<bool>(!EXTRA_SWEEPS) | (vec2u(sweep) < max(templates[kind].sweeps, vec2u(job.sweeps)));
        for (var now = 0u; now < job.turns; now++) {
            let projects = !XPBD && now == projecting_turn;
            if (now == colour && wanted.x) || (projects && wanted.y) {
                solve_in_workgroup(&joint, parent_lane, child_lane, projects);
            }
            workgroupBarrier();
        }
        if CONTROL_JOINTS {
            if is_held && wanted.x {
                solve_control_joint(&control, Motion(target_body.velocity, target_body.spin), lane.local, false);
            }
            if is_held && wanted.y && !XPBD {
                solve_control_joint(&control, Motion(), CORRECTIONS + lane.local, true);
            }
            workgroupBarrier();
        }
    }

    var has_broken = false;
    if colour != NONE {
        store_joint(joint, slot(lane.base, COLUMN_JOINT));
        has_broken = BREAKS && is_overloaded(joint, joint_kind.inverse_break_loads, slot(lane.base, COLUMN_JOINT));
    }
    if is_held {
        store_joint(control, slot(lane.base, COLUMN_CONTROL));
        if BREAKS
            && is_overloaded(control, templates[kind].control.inverse_break_loads, slot(lane.base, COLUMN_CONTROL)) {
            set_private_flags(lane.base, CONTROL_BROKEN, true);
        }
        if has(templates[kind].control.flags, TO_BONE) {
            target_body.position += to_fixed(job.h * target_body.velocity);
            target_body.rotation = turn(target_body.rotation, job.h * target_body.spin);
            store_target(lane.base, target_body);
        }
    }
    return JointResult(BodyUpdate(load_motion(lane.local), load_motion(CORRECTIONS + lane.local)), has_broken, is_held);
}
