// Solves a workgroup's joints. Each lane sets up its own; the colours then take turns on the bodies'
// velocities and corrections, which are in workgroup memory.
#import sim/solve/joint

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
    var on_parent: Motion;
    var on_child: Motion;
    if has_joint {
        warm_start_joint(joint, &on_parent, &on_child);
    }
    velocities[lane] = on_parent.linear;
    spins[lane] = on_parent.angular;
    if LOOPS {
        moves[lane] = on_child.linear;
        turns[lane] = on_child.angular;
    }
    workgroupBarrier();
    let place = templates[kind].index;
    var sum = velocity;
    if !LOOPS {
        sum = add(sum, on_child);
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

fn sweep_joints(index: u32, lane: u32, base: u32, me: Body, my_mass: Mass, start: Progress) -> Progress {
    let kind = template_of(me.info);
    let joint_kind = templates[kind].joint;
    let colour = select(NONE, joint_kind.colour, has(me.info, LIVE));
    let first_lane = lane - templates[kind].index;
    let parent_lane = first_lane + joint_kind.parent;
    // In a tree, each joint is in its child's lane.
    let child_lane = select(lane, first_lane + joint_kind.child, LOOPS);
    let parent = bodies[index - lane + parent_lane];
    var child = me;
    var child_mass = my_mass;
    if LOOPS {
        child = bodies[index - lane + child_lane];
        child_mass = mass_of(child, templates[template_of(child.info)].shape);
    }
    let parent_mass = mass_of(parent, templates[template_of(parent.info)].shape);
    var joint = make_joint(joint_kind, parent, parent_mass, child, child_mass, slot(base, PLANE_JOINT));

    store_progress(lane, Progress(warm_start(joint, colour != NONE, lane, kind, start.velocity), start.correction));
    workgroupBarrier();
    var turn = 0u;
    for (var left = job.sweeps * job.colours; left > 0u; left--) {
        if turn == colour {
            let parent_progress = load_progress(parent_lane);
            let child_progress = load_progress(child_lane);
            var parent_velocity = parent_progress.velocity;
            var child_velocity = child_progress.velocity;
            var parent_correction = parent_progress.correction;
            var child_correction = child_progress.correction;
            solve_joint(&joint, &parent_velocity, &child_velocity);
            if !TEXTBOOK {
                project_joint(joint, &parent_correction, &child_correction);
            }
            store_progress(parent_lane, Progress(parent_velocity, parent_correction));
            store_progress(child_lane, Progress(child_velocity, child_correction));
        }
        turn = select(turn + 1u, 0u, turn + 1u == job.colours);
        workgroupBarrier();
    }
    if colour != NONE {
        store_joint(joint, slot(base, PLANE_JOINT));
    }
    return load_progress(lane);
}
