// Solves a workgroup's joints. Each lane sets up its own; the colours then take turns on the bodies'
// velocities and corrections, which are in workgroup memory.
#import sim/solve/make_joint

var<workgroup> velocities: array<vec3f, LANES>;
var<workgroup> spins: array<vec3f, LANES>;
var<workgroup> moves: array<vec3f, LANES>;
var<workgroup> turns: array<vec3f, LANES>;

// A body's velocity, and the move that projects its errors out.
struct Progress {
    velocity: Motion,
    correction: Motion,
}

fn load_progress(lane: u32) -> Progress {
    return Progress(Motion(velocities[lane], spins[lane]), Motion(moves[lane], turns[lane]));
}

fn store_progress(lane: u32, progress: Progress) {
    velocities[lane] = progress.velocity.linear;
    spins[lane] = progress.velocity.angular;
    moves[lane] = progress.correction.linear;
    turns[lane] = progress.correction.angular;
}

// Adds the kept impulses of all joints to a body's velocity. They travel through the same workgroup memory.
fn warm_start(joint: Joint, has_joint: bool, lane: u32, kind: u32, velocity: Motion) -> Motion {
    var kick: Ends;
    if has_joint {
        kick = apply_impulse(joint, kick, joint_impulse(joint));
    }
    velocities[lane] = kick.parent.linear;
    spins[lane] = kick.parent.angular;
    if LOOPS {
        moves[lane] = kick.child.linear;
        turns[lane] = kick.child.angular;
    }
    workgroupBarrier();
    let place = templates[kind].index;
    var sum = velocity;
    if !LOOPS {
        sum = add(sum, kick.child);
    }
    var end = templates[kind].first_end;
    while end != NONE {
        let holder = lane - place + end / 2u;
        if LOOPS && end % 2u == 1u {
            sum = add(sum, Motion(moves[holder], turns[holder]));
        } else {
            sum = add(sum, Motion(velocities[holder], spins[holder]));
        }
        end = templates[kind - place + end / 2u].joint.next_end[end % 2u];
    }
    workgroupBarrier();
    return sum;
}

// A lane, and what it knows of itself.
struct Lane {
    // In `bodies`, in the workgroup, and in `own`.
    index: u32,
    local: u32,
    base: u32,
    body: Body,
    mass: Mass,
    traits: Traits,
}

struct Swept {
    progress: Progress,
    has_broken: bool,
    // By a control joint.
    is_held: bool,
}

fn strength_of(lane: Lane) -> f32 {
    return bitcast<f32>(own[slot(lane.base, PLANE_MOTOR + 1u)].word);
}

// Also moves the motor's target on by a substep, so that it is interpolated over the step.
fn joint_context(lane: Lane, kind: JointTemplate, child: Body) -> JointContext {
    var context: JointContext;
    context.traits = lane.traits;
    context.strength = 1.0;
    context.at = slot(lane.base, PLANE_JOINT);
    context.ignores_limits = ignores_limits(kind, child.info);
    if ANIMATION && has(lane.traits.flags, MOTOR_ON) && has(lane.body.info, LIVE) && !has(lane.body.info, ASLEEP) {
        context.has_motor = true;
        context.strength = strength_of(lane);
        context.motor_target = load_rotation(slot(lane.base, PLANE_MOTOR));
        context.motor_spin = own[slot(lane.base, PLANE_MOTOR + 1u)].value;
        store_rotation(slot(lane.base, PLANE_MOTOR), turn(context.motor_target, job.h * context.motor_spin));
    }
    return context;
}

fn has_control_joint(lane: Lane) -> bool {
    let kind = template_of(lane.body.info);
    let is_tied = !has(templates[kind].control.flags, TO_BONE) || has(lane.traits.flags, TIED_TO_BONE);
    return templates[kind].control.colour != NONE && is_tied && !has(lane.traits.flags, CONTROL_BROKEN);
}

fn make_control_joint(lane: Lane, stand_in: Body) -> Joint {
    let kind = templates[template_of(lane.body.info)].control;
    var context: JointContext;
    context.traits = lane.traits;
    context.strength = 1.0;
    context.at = slot(lane.base, PLANE_CONTROL);
    if ANIMATION && has(kind.flags, TO_BONE) {
        context.strength = strength_of(lane);
    }
    return make_joint(kind, context, joint_geometry(kind, stand_in, lane.body), Mass(), lane.mass, lane.body.scale);
}

// One update of a joint, in a sweep that is for velocities, positions or both.
fn relax(joint: ptr<function, Joint>, parent: Progress, child: Progress, wanted: vec2<bool>) -> array<Progress, 2> {
    var velocity = Ends(parent.velocity, child.velocity);
    var correction = Ends(parent.correction, child.correction);
    if wanted.x {
        velocity = solve_joint(joint, velocity);
    }
    if wanted.y && !TEXTBOOK {
        correction = project_joint(*joint, correction);
    }
    return array(Progress(velocity.parent, correction.parent), Progress(velocity.child, correction.child));
}

// `sweeps` is the most that any ragdoll of the workgroup needs.
fn sweep_joints(lane: Lane, start: Progress, sweeps: u32) -> Swept {
    let kind = template_of(lane.body.info);
    var joint_kind = templates[kind].joint;
    let is_awake = (lane.body.info & (LIVE | ASLEEP)) == LIVE;
    let colour = select(NONE, joint_kind.colour, is_awake && !has(lane.body.info, BROKEN));
    let first_lane = lane.local - templates[kind].index;
    let parent_lane = first_lane + joint_kind.parent;
    // In a tree, each joint is in its child's lane.
    let child_lane = select(lane.local, first_lane + joint_kind.child, LOOPS);
    let parent = bodies[lane.index - lane.local + parent_lane];
    var child = lane.body;
    var child_mass = lane.mass;
    if LOOPS {
        child = bodies[lane.index - lane.local + child_lane];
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
    var joint = make_joint(
        joint_kind,
        context,
        joint_geometry(joint_kind, parent, child),
        parent_mass,
        child_mass,
        child.scale,
    );

    var velocity = start.velocity;
    var control: Joint;
    var stand_in: Body;
    let is_held = CONTROL_JOINTS && is_awake && has_control_joint(lane);
    if is_held {
        stand_in = load_target(lane.base, lane.body.scale);
        control = make_control_joint(lane, stand_in);
        velocity = apply_impulse(control, Ends(Motion(), velocity), joint_impulse(control)).child;
    }
    store_progress(
        lane.local,
        Progress(warm_start(joint, colour != NONE, lane.local, kind, velocity), start.correction),
    );
    workgroupBarrier();

    for (var sweep = 0u; sweep < sweeps; sweep++) {
        let wanted = vec2<bool>(!EXTRA_SWEEPS) | (vec2u(sweep) < max(templates[kind].sweeps, vec2u(job.sweeps)));
        for (var now = 0u; now < job.colours; now++) {
            if now == colour {
                let relaxed = relax(&joint, load_progress(parent_lane), load_progress(child_lane), wanted);
                store_progress(parent_lane, relaxed[0]);
                store_progress(child_lane, relaxed[1]);
            }
            workgroupBarrier();
        }
        if CONTROL_JOINTS {
            if is_held {
                let outside = Progress(Motion(stand_in.velocity, stand_in.spin), Motion());
                store_progress(lane.local, relax(&control, outside, load_progress(lane.local), wanted)[1]);
            }
            workgroupBarrier();
        }
    }

    var has_broken = false;
    if colour != NONE {
        store_joint(joint, slot(lane.base, PLANE_JOINT));
        has_broken = BREAKS && is_overloaded(joint, joint_kind.fragility, slot(lane.base, PLANE_JOINT));
    }
    if is_held {
        store_joint(control, slot(lane.base, PLANE_CONTROL));
        if BREAKS && is_overloaded(control, templates[kind].control.fragility, slot(lane.base, PLANE_CONTROL)) {
            set_private_flags(lane.base, CONTROL_BROKEN, true);
        }
        if has(templates[kind].control.flags, TO_BONE) {
            stand_in.position += to_fixed(job.h * stand_in.velocity);
            stand_in.rotation = turn(stand_in.rotation, job.h * stand_in.spin);
            store_target(lane.base, stand_in);
        }
    }
    return Swept(load_progress(lane.local), has_broken, is_held);
}
