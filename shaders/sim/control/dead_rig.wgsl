// Swaps a ragdoll to its dead rig, in the same lanes. Each body takes over its bone's pose and motion, and the
// whole keeps its mass and momentum.
#import common/vector
#import sim/control/modes

// The new state waits in four columns whose impulses are of no use to the new rig.
const COLUMN_SUCCESSOR = COLUMN_GROUND;

fn load_successor(lane: u32, body: Body) -> Body {
    let base = base_of(lane);
    let successor = load_state(base, COLUMN_SUCCESSOR, body.info, body.scale);
    for (var column = COLUMN_GROUND; column < COLUMNS; column++) {
        if column != COLUMN_FACTORS {
            solver_state[slot(base, column)] = Slot();
        }
    }
    return successor;
}

// The dead rig's body of this template, on the bone that a living lane's body is on.
fn successor_of(source: u32, successor: u32) -> Body {
    var body = bodies[me.first_lane + source];
    let kind = template_at(source);
    let bone = compose(body.rotation, conjugate(templates[kind].frame_rotation));
    let shift = rotate(bone, (templates[successor].frame_position - templates[kind].frame_position) * body.scale);
    body.position += to_fixed(shift);
    body.rotation = normalize(compose(bone, templates[successor].frame_rotation));
    body.spin = spin_of(source);
    body.velocity = velocity_of(source) + cross(body.spin, shift);
    return body;
}

fn swap_to_dead_rig() {
    let dead = templates[template_at(0u)].dead;
    let weight_ratio = templates[template_at(0u)].dead_weight;
    // The mean velocity that the living rig has and the dead one would not.
    var missing = vec3f(0.0);
    var wound = NONE;
    for (var lane = 0u; lane < my_lanes; lane++) {
        let has_successor = lane < templates[dead.first_template].body_count;
        let successor = dead.first_template + select(0u, lane, has_successor);
        let body = successor_of(templates[template_at(lane)].dead.source, successor);
        missing += templates[template_at(lane)].mass_share * velocity_of(lane)
            - select(0.0, templates[successor].mass_share, has_successor) * body.velocity;
        store_state(base_of(lane), COLUMN_SUCCESSOR, body);
        wound = select(wound, lane, has_successor && templates[template_at(lane)].dead.source == me.blow_body);
    }
    me.mass_factor *= weight_ratio;
    for (var lane = 0u; lane < my_lanes; lane++) {
        var body = load_successor(lane, bodies[me.first_lane + lane]);
        let kept = body.info & (LIVE | FAULTS | NO_SELF_COLLISION | ISOLATED);
        // Lanes that the dead rig does not need become padding.
        let info = with_allowed_mode(with_split((dead.first_template + lane) | kept | WOKEN | MOVING, 1u));
        body.info = select(0u, info, lane < templates[dead.first_template].lane_count);
        let is_body = lane < templates[dead.first_template].body_count;
        body.velocity = select(vec3f(0.0), body.velocity + missing, is_body);
        body.spin = select(vec3f(0.0), body.spin, is_body);
        bodies[me.first_lane + lane] = with_mass(body, me.mass_factor);
        solver_state[slot(base_of(lane), COLUMN_VELOCITY)].value = body.velocity;
        solver_state[slot(base_of(lane), COLUMN_SPIN)].value = body.spin;
        solver_state[slot(base_of(lane), COLUMN_FACTORS)].value.z *= weight_ratio;
        solver_state[slot(base_of(lane), COLUMN_FACTORS)].word &= ALL_FORCES | ALL_ACCELERATIONS | BLOCK_LOGGED;
        set_private_flags(base_of(lane), HANDED_OVER | EASING_OUT, ANIMATION);
        if CONTROL_JOINTS {
            attach_control_joint(lane);
        }
    }
    me.rig = dead.rig;
    me.playing = Playback(vec3f(0.0), dead.rest_clip, vec3f(0.0), 0.0, 1.0, 0.0, 0u, 0u);
    me.fading = me.playing;
    me.host_poses = NONE;
    me.hit_body = 0u;
    me.blow_body = wound;
    my_lanes = lane_count_of(me);
    my_bodies = body_count_of_ragdoll(me);
    break_on_activation();
}
