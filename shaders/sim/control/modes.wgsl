// Switching a ragdoll's bodies between controlled, powered and limp, and between presets.
#import sim/control/action
#import sim/control/ragdoll_lanes

fn wake() {
    if has(me.flags, SLEEPS) {
        wake_bodies(me);
    }
    me.flags &= ~SLEEPS;
    me.still_for = 0.0;
}

// A body that is not simulated and hangs from nothing can only be controlled, and one on a path has no mode.
fn with_allowed_mode(info: u32) -> u32 {
    let flags = templates[template_of(info)].flags;
    let is_solid = has(flags, COLLIDES) && !has(me.flags, LEAVING);
    let settled = with_bits(info, SOLID, is_solid) & ~select(0u, POWERED | CONTROLLED, has(flags, ON_PATH));
    return select(settled, (settled & ~POWERED) | CONTROLLED, has(flags, ALWAYS_CONTROLLED));
}

fn clear_joint_impulses(lane: u32) {
    for (var column = 0u; column < JOINT_COLUMNS; column++) {
        solver_state[slot(base_of(lane), COLUMN_JOINT + column)].value = vec3f(0.0);
    }
    if FRICTION {
        solver_state[slot(base_of(lane), COLUMN_JOINT + JOINT_FRICTION)].word = 0u;
    }
}

// `mode` is the bits of `Body.info` that it sets. A body that is let go keeps `velocity_scale` of its velocity.
fn set_body_mode(lane: u32, mode: u32, velocity_scale: f32, start_pose: u32) {
    var body = bodies[me.first_lane + lane];
    let before = body.info;
    let walks = has(mode, CONTROLLED) && has(me.flags, CAN_WALK);
    body.info = with_allowed_mode((before & ~(POWERED | CONTROLLED | EASY)) | mode | select(0u, OF_AGENT, walks));
    bodies[me.first_lane + lane] = with_mass(body, me.mass_factor);
    if ANIMATION {
        set_private_flags(base_of(lane), SWAYING | COMPLIANT, false);
        if has(before & ~body.info, CONTROLLED | EASY) {
            set_private_flags(base_of(lane), HANDED_OVER, true);
        }
    }
    if !ANIMATION || !has(before ^ body.info, CONTROLLED) {
        return;
    }
    solver_state[slot(base_of(lane), COLUMN_YIELD)].value = vec3f(0.0);
    solver_state[slot(base_of(lane), COLUMN_GROUND)].value = vec3f(0.0);
    solver_state[slot(base_of(lane), COLUMN_GROUND + 1u)].value = vec3f(0.0);
    clear_joint_impulses(lane);
    if has(before, CONTROLLED) {
        add_motion(lane, (velocity_scale - 1.0) * velocity_of(lane), (velocity_scale - 1.0) * spin_of(lane));
        set_private_flags(base_of(lane), start_pose | EASING_OUT, true);
    }
}

// Breaks the joints that are to come off when their child is simulated.
fn break_on_activation() {
    for (var lane = 0u; BREAKS && lane < my_lanes; lane++) {
        let kind = template_at(lane);
        if has(templates[kind].joint.flags, BREAKS_OFF)
            && !has(bodies[me.first_lane + templates[kind].joint.child].info, CONTROLLED) {
            bodies[me.first_lane + lane].info |= BROKEN;
        }
    }
}

fn set_mode(action: Action) {
    for (var lane = 0u; lane < my_bodies; lane++) {
        if applies_to(action, lane) {
            set_body_mode(
                lane,
                action.word & (POWERED | CONTROLLED | EASY),
                action.numbers.x,
                action.word & (START_FROM_BIND | START_FROM_NEXT),
            );
        }
    }
    break_on_activation();
}

fn go_limp() {
    var everything = for_every_lane();
    everything.numbers.x = 1.0;
    set_mode(everything);
}

// Makes an agent limp until it has come to rest.
fn knock_down() {
    go_limp();
    me.flags |= GETS_UP | JUST_FELLED;
}

// For the way that it falls, if it dies of this.
fn note_blow(blow: vec3f, body: u32) {
    if !has(me.flags, DEAD) {
        me.blow = blow;
        me.blow_body = body;
    }
}

fn is_world_joint(kind: u32) -> bool {
    return templates[kind].control.colour != NONE && !has(templates[kind].control.flags, TO_BONE);
}

// Makes the body's control joint whole, and fixes its parent where the body is now.
fn attach_control_joint(lane: u32) {
    var target_body = bodies[me.first_lane + lane];
    target_body.velocity = vec3f(0.0);
    target_body.spin = vec3f(0.0);
    store_target(base_of(lane), target_body);
    set_private_flags(base_of(lane), CONTROL_BROKEN, false);
    for (var column = 0u; column < JOINT_COLUMNS; column++) {
        solver_state[slot(base_of(lane), COLUMN_CONTROL + column)] = Slot();
    }
}

fn set_preset(first_template: u32) {
    for (var lane = 0u; lane < my_lanes; lane++) {
        var body = bodies[me.first_lane + lane];
        let was_held = is_world_joint(template_of(body.info));
        body.info = with_allowed_mode((body.info & ~TEMPLATE_MASK) | (first_template + lane));
        bodies[me.first_lane + lane] = with_mass(body, me.mass_factor);
        if CONTROL_JOINTS && !was_held && is_world_joint(first_template + lane) {
            attach_control_joint(lane);
        }
    }
    break_on_activation();
}
