// Works out a lane's errors, from its joint and from what has been observed of its body, and leaves them in its
// measurement.
#import common/measurement
#import sim/template_rows
#import sim/joint_errors
#import sim/metrics/observation

var<storage, read_write> measurements: array<Measurement>;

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
    let before = measurements[index].flags;
    let was_idle = has(before, WAS_IDLE) & (job.is_step != 0u);
    let allowances = select(vec2f(0.0), allowances_in(before), ANIMATION);
    let is_jointed = joint_of(kind).colour != NONE && !has(me.info, BROKEN) && !is_idle && !was_idle;
    var errors = vec2f(0.0);
    if is_jointed {
        errors = max(gap_and_angle(joint_errors(joint_of(kind), parent, child)) - allowances, vec2f(0.0));
    }
    observe_ground(me);
    let flags = side_flags(me, before) | select(0u, JOINTED, is_jointed) | select(0u, WAS_IDLE, is_idle);
    measurements[index].flags = with_allowances(flags, allowances);
    measurements[index].errors = vec3f(errors, observed.deepest);
    measurements[index].contact_ends = observed.contact_ends;
}
