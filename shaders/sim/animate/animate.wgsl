// Finds where the animation wants each body at the end of this step, and aims whatever follows it there:
// a controlled body's velocity, a joint's motor, a control joint's parent. One invocation is one lane.
#import common/vector
#import sim/solver_state
#import sim/truncated_loops
#import sim/overflow
#import sim/agents/goals
#import sim/animate/aim
#import sim/animate/allowance
#import sim/animate/muscle_tone
#import sim/animate/skeleton

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
// Each lane's ragdoll, or NONE.
var<storage, read> owners: array<u32>;

// Each body's animated rotation in the world.
var<workgroup> goal_rotations: array<vec4f, LANES>;
var<workgroup> awake_lanes: atomic<u32>;

fn is_anyone_awake(lane: u32, is_awake: bool) -> bool {
    if lane == 0u {
        atomicStore(&awake_lanes, 0u);
    }
    workgroupBarrier();
    if is_awake {
        atomicStore(&awake_lanes, 1u);
    }
    return workgroupUniformLoad(&awake_lanes) != 0u;
}

fn placed(body: Body, ragdoll: Ragdoll, pose: Pose) -> Body {
    var result = body;
    result.position = ragdoll.position + to_fixed(rotate(ragdoll.rotation, pose.position * body.scale));
    result.rotation = compose(ragdoll.rotation, pose.rotation);
    return result;
}

fn aim_dying_motor(index: u32, base: u32, kind: u32, ragdoll: Ragdoll) {
    let joint = templates[kind].joint;
    let place = templates[kind].index;
    let parent = bodies[index - place + joint.parent];
    let child = bodies[index - place + joint.child];
    let frame = compose(parent.rotation, joint.parent_frame);
    let spin = rotate(conjugate(frame), child.spin - parent.spin);
    let now = Tone(joint_rotation(joint, parent.rotation, child.rotation), spin, 0.0);
    let at = slot(base, COLUMN_MOTOR);
    let last = Tone(load_rotation(at), solver_state[slot(at, 1u)].value, 0.0);
    let tone = fading_tone(ragdoll, kind - place + joint.child, frame, last, now, child.scale);
    store_rotation(at, tone.goal);
    solver_state[slot(at, 1u)] = Slot(tone.spin, bitcast<u32>(tone.strength));
}

// Returns whether the lane's motor is on.
fn aim_motor(index: u32, lane: u32, base: u32, kind: u32, flags: u32, ragdoll: Ragdoll) -> bool {
    let was_on = has(flags, MOTOR_ON);
    let joint = templates[kind].joint;
    let place = templates[kind].index;
    let child_info = bodies[index - place + joint.child].info;
    let is_stiff = has(joint.flags, SETS_STIFF);
    let is_on = joint.colour != NONE && !has(child_info, CONTROLLED)
        && (has(child_info, POWERED) || has(joint.flags, SETS_STIFF | FOLLOWS));
    var goal =
        joint_rotation(joint, goal_rotations[lane - place + joint.parent], goal_rotations[lane - place + joint.child]);
    let before = load_rotation(slot(base, COLUMN_MOTOR));
    if is_stiff {
        goal = select(
            joint_rotation(
                joint,
                bodies[index - place + joint.parent].rotation,
                bodies[index - place + joint.child].rotation,
            ),
            before,
            was_on,
        );
    }
    if DRIVES && is_on && !was_on {
        // The kernel that it has had since may have left the last motor's impulse.
        solver_state[slot(base, COLUMN_JOINT + JOINT_DRIVE)].value = vec3f(0.0);
    }
    if DYING_TONE && has(ragdoll.flags, DYING) && is_on && !has(joint.flags, SETS_STIFF | FOLLOWS) {
        aim_dying_motor(index, base, kind, ragdoll);
        return true;
    }
    let start = select(goal, before, was_on);
    store_rotation(slot(base, COLUMN_MOTOR), start);
    solver_state[slot(base, COLUMN_MOTOR + 1u)].value = spin_between(start, goal);
    if !AGENTS || !has(flags, COMPLIANT) {
        solver_state[slot(base, COLUMN_MOTOR + 1u)].word = bitcast<u32>(ragdoll.strength);
    }
    return is_on;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    // Not by the active list, which does not yet have those whom this step's events have woken or brought in.
    let workgroup = workgroup_index(id);
    if has_overflowed() || workgroup >= page.workgroups {
        return;
    }
    let index = (page.first_workgroup + workgroup) * LANES + lane;
    let base = state_base(workgroup, lane);
    var body = bodies[index];
    let kind = template_of(body.info);
    let is_awake = (body.info & (LIVE | ASLEEP)) == LIVE;
    if SLEEP && !is_anyone_awake(lane, is_awake) {
        return;
    }
    let ragdoll = ragdolls[select(0u, owners[index], is_awake)];
    let is_body = is_awake && templates[kind].index < templates[kind].body_count;
    let bone = animated_bone(ragdoll, kind, lane, is_body);
    let pose = Pose(
        bone.position + rotate(bone.rotation, templates[kind].frame_position),
        compose(bone.rotation, templates[kind].frame_rotation),
    );
    let goal = placed(body, ragdoll, pose);
    goal_rotations[lane] = goal.rotation;

    var flags = load_factors(base).flags;
    if AGENTS && is_body {
        store_goal(base, Pose(offset(ragdoll.position, goal.position), goal.rotation));
    }
    let is_unbounded = has(templates[kind].flags, ON_PATH) || is_agent(body.info);
    let size = select(templates[kind].rig_size * body.scale, UNLIMITED, is_unbounded);
    let travel = ragdoll.playing.travel;
    if is_body && has(flags, START_FROM_BIND) {
        bodies[index] = placed(body, ragdoll, Pose(templates[kind].rest_position, templates[kind].rest_rotation));
    } else if is_body && has(flags, START_FROM_NEXT) {
        bodies[index] = goal;
    } else if is_body && follows_exactly(body.info) {
        set_motion(index, base, aimed(without_yield(body, base), goal, travel, size));
    }
    let is_tied = CONTROL_JOINTS && has(body.info, POWERED) && has(templates[kind].control.flags, TO_BONE)
        && ragdoll.strength > 0.0 && !has(ragdoll.flags, DYING | GETS_UP);
    if is_body && is_tied {
        if has(flags, TIED_TO_BONE) {
            body = load_target(base, body.scale);
        }
        store_target(base, aimed(body, goal, travel, size));
    }
    storageBarrier();
    workgroupBarrier();
    if is_awake {
        flags = with_bits(flags, MOTOR_ON, aim_motor(index, lane, base, kind, flags, ragdoll));
        if has(flags, HANDED_OVER | HAS_ALLOWANCE) {
            let has_allowance = shrink_allowances(index, base, kind, flags, has(ragdoll.flags, CAN_WALK));
            flags = with_bits(flags, HAS_ALLOWANCE, has_allowance);
        }
        solver_state[slot(base, COLUMN_FACTORS)].word =
            with_bits(flags, TIED_TO_BONE, is_tied) & ~(START_FROM_BIND | START_FROM_NEXT | HANDED_OVER);
    }
    report_truncated_loops();
}
