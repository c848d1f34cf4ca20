// Sets a joint up for one substep, from its template, its two bodies and its kept multipliers.
#import sim/solve/joint
#import sim/solve/tissue

// What a joint's ragdoll and animation add to its template.
struct JointContext {
    factors: Factors,
    // Multiplies the drives, or the motor if that is on.
    strength: f32,
    has_motor: bool,
    // The animated rotation and spin of the child frame, in the parent frame.
    motor_target: vec4f,
    motor_spin: vec3f,
    ignores_limits: bool,
    // The angles past the limits, and the gap, that are not yet to be projected out: see `sim/animate/allowance`.
    allowances: vec4f,
    // `Joint.turns` of the next joint and of the twin, or 0.
    other_turns: vec2u,
    // A constant, so that a rig does not pay for linear rows that only its control joints have.
    may_slide: bool,
    // The joint's first slot in `solver_state`.
    at: u32,
    // Otherwise the kept multipliers are this substep's own.
    is_first_sweep: bool,
}

fn kept_multiplier(context: JointContext, row: u32) -> vec3f {
    return select(1.0, WARM_START, context.is_first_sweep) * solver_state[slot(context.at, row)].value;
}

// `load` is at the rig's own size and weight; the ragdoll may overrule the kind of its springs.
fn spring_units(context: JointContext, is_acceleration: bool, load: vec3f) -> SpringUnits {
    let flags = context.factors.flags;
    let accelerates = has(flags, ALL_ACCELERATIONS) || (is_acceleration && !has(flags, ALL_FORCES));
    return SpringUnits(accelerates, load * context.factors.weight, context.factors.stiffness);
}

// The turn that takes `relative` to `goal`, in the child frame: in one arc, or as a twist and a swing apart.
fn drive_error(relative: vec4f, goal: vec4f, is_slerp: bool) -> vec3f {
    let remaining = compose(conjugate(relative), goal);
    let goal_x = x_axis(remaining);
    let swing = normalize(vec4f(0.0, -goal_x.z, goal_x.y, 1.0 + goal_x.x + 1e-6));
    let error = rotation_vector(select(swing, remaining, is_slerp));
    return select(vec3f(twist_of(shortest(goal)) - twist_of(relative), error.yz), error, is_slerp);
}

fn angular_drive(
    kind: JointTemplate,
    context: JointContext,
    geometry: JointGeometry,
    turning: mat3x3f,
    inertia: vec3f,
) -> Drive {
    var numbers = kind.angular_drive;
    var units = spring_units(context, has(kind.flags, ACCELERATION), inertia);
    var goal = kind.target_rotation;
    var goal_spin = kind.target_spin;
    if ANIMATION && context.has_motor {
        // A limb's twist inertia grows many times as it bends, so a motor allows for the largest.
        let largest = vec3f(max(inertia.x, max(inertia.y, inertia.z)));
        let is_own = kind.motor_max_torque >= 0.0;
        let most = select(MOTOR_ACCELERATION * largest * context.factors.weight, vec3f(kind.motor_max_torque), is_own);
        numbers = DriveTemplate(vec3f(kind.motor_stiffness), vec3f(kind.motor_damping), most);
        units = spring_units(context, has(kind.flags, MOTOR_ACCELERATES), largest);
        goal = context.motor_target;
        goal_spin = context.motor_spin;
    }
    units.factor *= context.strength;
    let is_slerp = (ANIMATION && context.has_motor) || has(kind.flags, SLERP);
    let frame = to_matrix(compose(geometry.parent_frame, geometry.relative));
    let response = response_in(frame, turning);
    let gains = spring_gains(numbers.stiffness, numbers.damping, units, diagonal_of(response));
    let error = drive_error(geometry.relative, goal, is_slerp);
    var drive = prepare_drive(frame, response, gains, error, rotate(conjugate(geometry.relative), goal_spin));
    drive.most = numbers.max_force * context.strength * job.h;
    drive.grouping = select(X_APART, AS_ONE, is_slerp);
    drive.impulse = kept_multiplier(context, JOINT_DRIVE);
    return drive;
}

// Takes the axes that are not locked out of the anchor's block, and gives them rows of their own.
fn free_linear_axes(
    joint: ptr<function, Joint>,
    kind: JointTemplate,
    context: JointContext,
    geometry: JointGeometry,
    common_rules: LimitRules,
    scale: f32,
) {
    let frame = to_matrix(geometry.parent_frame);
    let response = response_in(frame, (*joint).sliding);
    let locked = diagonal_matrix(vec3f(kind.linear_range == vec3f(0.0)));
    let block = locked * response * locked + diagonal_matrix(diagonal_of(response) * (1.0 - diagonal_of(locked)));
    let onto_locked = frame * locked * transpose(frame);
    (*joint).anchor_mass = symmetric(frame * (locked * invert_response(block) * locked) * transpose(frame));
    (*joint).anchor_impulse = onto_locked * (*joint).anchor_impulse;
    (*joint).gap = onto_locked * geometry.gap;
    // What the other axes feel, with the locked ones held.
    (*joint).slip = diagonal_matrix(vec3f(1.0)) - (*joint).anchor_mass * (*joint).sliding;
    let sliding = symmetric((*joint).sliding * (*joint).slip);
    (*joint).sliding = sliding;

    var rules = common_rules;
    rules.tolerance = kind.tolerance.x;
    rules.units = spring_units(context, has(kind.flags, ACCELERATION), vec3f(kind.limb_mass * scale * scale * scale));
    let place = geometry.gap * frame;
    let is_limited = (kind.linear_range > vec3f(0.0)) & (kind.linear_range < vec3f(UNLIMITED));
    let range = select(vec3f(UNLIMITED), kind.linear_range * scale, is_limited);
    let last = solver_state[slot(context.at, JOINT_LINEAR_LIMITS)].value;
    let rows = sliding + frame * (locked * diagonal_matrix(diagonal_of(response))) * transpose(frame);
    (*joint).linear_limits = coupled_limits(
        prepare_limit(coordinate(frame[0], range.x, place.x, 0.0), rows, kind.linear_response, rules, last.x),
        prepare_limit(coordinate(frame[1], range.y, place.y, 0.0), rows, kind.linear_response, rules, last.y),
        prepare_limit(coordinate(frame[2], range.z, place.z, 0.0), rows, kind.linear_response, rules, last.z),
    );

    var units = rules.units;
    units.factor *= context.strength;
    let free = 1.0 - diagonal_of(locked);
    let free_response = response_in(frame, rows);
    let gains = spring_gains(
        kind.linear_drive.stiffness * free,
        kind.linear_drive.damping * free,
        units,
        diagonal_of(free_response),
    );
    (*joint).linear_drive =
        prepare_drive(frame, free_response, gains, kind.target_position * scale - place, kind.target_velocity);
    (*joint).linear_drive.most = kind.linear_drive.max_force * context.strength * job.h;
    (*joint).linear_drive.grouping = PER_AXIS;
    (*joint).linear_drive.impulse = kept_multiplier(context, JOINT_LINEAR_DRIVE);
}

fn unlimited_if(is_ignored: bool, limited: Coordinate) -> Coordinate {
    let room = select(limited.room, vec2f(-UNLIMITED, UNLIMITED), is_ignored);
    return Coordinate(limited.axis, room, select(limited.half_range, UNLIMITED, is_ignored), limited.from_rest);
}

fn prepare_joint(
    kind: JointTemplate,
    context: JointContext,
    geometry: JointGeometry,
    parent: Mass,
    child: Mass,
    scale: f32,
) -> Joint {
    var joint: Joint;
    joint.parent = parent;
    joint.child = child;
    let area = scale * scale;
    // Torques grow as weight times length, and times as the square root of length.
    let torque_factor = area * area * context.factors.weight * context.factors.stiffness;
    joint.turns = turns_of(kind, geometry);
    // The branch also keeps the compiler from moving this to where registers are scarce.
    if TISSUE && !context.ignores_limits && ((kind.resistance > 0.0) | any(context.other_turns != vec2u(0u))) {
        let response = sum_of(diagonal_of(spin_response(child) + spin_response(parent)));
        joint.passive_impulse = passive_impulse(kind, geometry, context.other_turns, torque_factor, response);
        joint.most_friction = HYSTERESIS * length(joint.passive_impulse);
    }
    var rules: LimitRules;
    rules.bias = BIAS;
    rules.warm_start = WARM_START;
    if TUNED_JOINTS {
        joint.parent = scale_mass(parent, kind.mass_scales.x, kind.mass_scales.y);
        joint.child = scale_mass(child, kind.mass_scales.z, kind.mass_scales.w);
        if has(kind.flags, UNPROJECTED) {
            rules.bias = max(BIAS, UNPROJECTED_BIAS);
            rules.warm_start *= UNPROJECTED_WARM_START;
        }
    }
    rules.warm_start = select(1.0, rules.warm_start, context.is_first_sweep);
    // Both impulses act at one point, so an open joint makes no torque of its own. A slider's is the child's anchor.
    joint.may_slide = context.may_slide;
    let slides = SLIDING && context.may_slide && any(kind.linear_range > vec3f(0.0));
    let childs_part =
        select(joint.child.inverse * reciprocal_or_zero(joint.child.inverse + joint.parent.inverse), 0.0, slides);
    joint.child_arm = geometry.child_arm - childs_part * geometry.gap;
    joint.parent_arm = geometry.parent_arm + (1.0 - childs_part) * geometry.gap;
    joint.gap = geometry.gap;
    joint.will_leak = context.is_first_sweep;
    joint.sliding =
        symmetric(point_response(joint.child, joint.child_arm) + point_response(joint.parent, joint.parent_arm));
    joint.anchor_impulse = rules.warm_start * solver_state[slot(context.at, JOINT_ANCHOR)].value;
    if SLIDING && context.may_slide {
        free_linear_axes(&joint, kind, context, geometry, rules, scale);
    } else {
        joint.anchor_mass = invert_response(joint.sliding);
    }
    if XPBD || TUNED_JOINTS {
        joint.bias = rules.bias * job.inverse_h * joint.gap;
    }
    if TUNED_JOINTS {
        joint.gap -= clamp_length(joint.gap, kind.tolerance.x);
    }
    if ANIMATION {
        joint.gap -= clamp_length(joint.gap, context.allowances.w);
    }
    let narrow = clamp_length(joint.gap, WIDE_GAP);
    joint.gap = PROJECTION * narrow + WIDE_PROJECTION * (joint.gap - narrow);

    let child_spins = spin_response(joint.child);
    let parent_spins = spin_response(joint.parent);
    let anchor_moves = mat3x3f(
        cross(child_spins[0], joint.child_arm) + cross(parent_spins[0], joint.parent_arm),
        cross(child_spins[1], joint.child_arm) + cross(parent_spins[1], joint.parent_arm),
        cross(child_spins[2], joint.child_arm) + cross(parent_spins[2], joint.parent_arm),
    );
    joint.coupling = joint.anchor_mass * anchor_moves;
    // A little of the free response is left in, so that rounding cannot make the difference negative.
    joint.turning = symmetric((child_spins + parent_spins) * 1.0001 - transpose(anchor_moves) * joint.coupling);

    // A force at the end of an arm acts on its body as a torsion spring, which a light body under a heavy load
    // cannot integrate (Andrews, Teichmann and Kry 2017). This is the damping of an implicit step of that spring.
    let arm = sqrt(max(length_squared(joint.child_arm), length_squared(joint.parent_arm)));
    let damping = GEOMETRIC_DAMPING * job.h * length(joint.anchor_impulse) * arm;
    joint.geometric_damping = damping / (1.0 + damping * sum_of(diagonal_of(joint.turning)));

    let inertia = kind.limb_inertia * (area * area * scale);
    let last = solver_state[slot(context.at, JOINT_LIMITS)].value;
    rules.tolerance = kind.tolerance.y;
    rules.allowance = context.allowances.x;
    rules.units = spring_units(context, has(kind.flags, ACCELERATION), inertia.xxx);
    joint.limits.x = prepare_limit(
        unlimited_if(context.ignores_limits, geometry.twist),
        joint.turning,
        kind.twist_response,
        rules,
        last.x,
    );
    rules.units.load = 0.5 * (inertia.yyy + inertia.zzz) * context.factors.weight;
    rules.allowance = context.allowances.y;
    joint.limits.y = prepare_limit(
        unlimited_if(context.ignores_limits, geometry.swing[0]),
        joint.turning,
        kind.swing_response,
        rules,
        last.y,
    );
    rules.allowance = context.allowances.z;
    joint.limits.z = prepare_limit(
        unlimited_if(context.ignores_limits, geometry.swing[1]),
        joint.turning,
        kind.swing_response,
        rules,
        last.z,
    );

    joint.limits = coupled_limits(joint.limits.x, joint.limits.y, joint.limits.z);

    if FRICTION {
        joint.most_friction += kind.friction * torque_factor * job.h;
        joint.damping = kind.damping * torque_factor * sqrt(scale) * job.h;
        joint.friction_impulse = kept_multiplier(context, JOINT_FRICTION);
    }
    if DRIVES {
        joint.drive = angular_drive(kind, context, geometry, joint.turning, inertia);
    }
    return joint;
}

// The rest of the set-up, which waits until after the warm start to spare registers.
fn prepare_friction(joint: ptr<function, Joint>) {
    if FRICTION {
        (*joint).turning_mass = invert_response((*joint).turning);
    }
}
