// Works out a lane's errors, from its joint and from what has been observed of its body, and leaves them in its
// measurement.
#import common/measurement
#import sim/template_rows
#import sim/joint_geometry
#import sim/metrics/observation

var<storage, read_write> measurements: array<Measurement>;

// How far a joint is beyond a limit, unless that is a soft one.
fn hard_excess(limited: Coordinate, response: Response) -> f32 {
    return select(excess(limited.room), 0.0, response.is_soft != 0u && limited.half_range > 0.0);
}

// The gap, and the angle past a limit.
fn joint_errors(joint: JointTemplate, parent: Body, child: Body) -> vec2f {
    let geometry = joint_geometry(joint, parent, child);
    var gap = geometry.gap;
    if SLIDING {
        let is_soft = vec3<bool>(joint.linear_response.is_soft != 0u) & (joint.linear_range > vec3f(0.0));
        let beyond = abs(gap * to_matrix(geometry.parent_frame)) - joint.linear_range * child.scale;
        gap = select(max(beyond, vec3f(0.0)), vec3f(0.0), is_soft);
    }
    let swing = vec2f(
        hard_excess(geometry.swing[0], joint.swing_response),
        hard_excess(geometry.swing[1], joint.swing_response),
    );
    let angle = max(length(swing), hard_excess(geometry.twist, joint.twist_response));
    return vec2f(length(gap), select(angle, 0.0, ignores_limits(joint, child.info)));
}

fn observe_ground(me: Body) {
    if has_ground() && has(me.info, SOLID) && meets_ground(me) {
        let shape = shape_of(me);
        if is_one_capsule(shape) {
            observe_gap(height_of(me) - reach_down(capsule_of(me, shape)), 2u);
        }
        let core = core_of(me);
        observed.flags |= select(0u, WRONG_SIDE, height_of(me) + core.y < -0.5 * core.w);
    }
}

// A root that gets to the wrong side has crossed for good, unless it began there. A limb may dip in and come out again.
fn side_flags(me: Body, before: u32) -> u32 {
    let now = select(0u, observed.flags, can_tunnel(me));
    let has_entered = place_of(template_of(me.info)) == 0u && has(before, WAS_CLEAR) && has(now, WRONG_SIDE);
    return (before & (WAS_CLEAR | CROSSED)) | now | select(WAS_CLEAR, 0u, has(now, WRONG_SIDE))
        | select(0u, CROSSED, has_entered);
}

fn measure_errors(index: u32, me: Body) {
    let kind = template_of(me.info);
    let first = index - place_of(kind);
    let parent = bodies[first + joint_of(kind).parent];
    var child = me;
    if LOOPS {
        child = bodies[first + joint_of(kind).child];
    }
    // Between two controlled bodies a joint does nothing. A step measures after its events, so one that they have just
    // let go is still as the clip left it.
    let is_idle = has(parent.info & child.info, CONTROLLED);
    let was_idle = has(measurements[index].flags, WAS_IDLE) & (job.is_step != 0u);
    let is_jointed = joint_of(kind).colour != NONE && !has(me.info, BROKEN) && !is_idle && !was_idle;
    var errors = vec2f(0.0);
    if is_jointed {
        errors = joint_errors(joint_of(kind), parent, child);
    }
    observe_ground(me);
    measurements[index].flags = side_flags(me, measurements[index].flags) | select(0u, JOINTED, is_jointed)
        | select(0u, WAS_IDLE, is_idle);
    measurements[index].errors = vec3f(errors, observed.deepest);
    measurements[index].contact_ends = observed.contact_ends;
}
