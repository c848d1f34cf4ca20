// Swaps a ragdoll to its dead rig, in the same lanes. Each body takes over its bone's pose and motion, and the
// whole keeps its mass and momentum.
#import common/vector
#import sim/direct/modes

// The new state waits in four planes whose impulses are of no use to the new rig.
const PLANE_HEIR = PLANE_GROUND;

fn take_up(lane: u32, body: Body) -> Body {
    let base = base_of(lane);
    let heir = load_state(base, PLANE_HEIR, body.info, body.scale);
    for (var plane = PLANE_GROUND; plane < PLANES; plane++) {
        if plane != PLANE_TRAITS {
            own[slot(base, plane)] = Slot();
        }
    }
    return heir;
}

// The dead rig's body of this template, on the bone that a living lane's body is on.
fn heir_of(source: u32, heir: u32) -> Body {
    var body = bodies[me.first_lane + source];
    let kind = kind_of(source);
    let bone = compose(body.rotation, conjugate(templates[kind].frame_rotation));
    let shift = rotate(bone, (templates[heir].frame_position - templates[kind].frame_position) * body.scale);
    body.position += to_fixed(shift);
    body.rotation = normalize(compose(bone, templates[heir].frame_rotation));
    body.spin = spin_of(source);
    body.velocity = velocity_of(source) + cross(body.spin, shift);
    return body;
}

fn swap_to_dead_rig() {
    let dead = templates[kind_of(0u)].dead;
    let weight_ratio = templates[kind_of(0u)].dead_weight;
    // The mean velocity that the living rig has and the dead one would not.
    var missing = vec3f(0.0);
    for (var lane = 0u; lane < my_lanes; lane++) {
        let is_heir = lane < templates[dead.first_template].body_count;
        let heir = dead.first_template + select(0u, lane, is_heir);
        let body = heir_of(templates[kind_of(lane)].dead.source, heir);
        missing += templates[kind_of(lane)].mass_share * velocity_of(lane)
            - select(0.0, templates[heir].mass_share, is_heir) * body.velocity;
        store_state(base_of(lane), PLANE_HEIR, body);
    }
    me.mass_factor *= weight_ratio;
    for (var lane = 0u; lane < my_lanes; lane++) {
        var body = take_up(lane, bodies[me.first_lane + lane]);
        let kept = body.info & (LIVE | FAULTS | NO_SELF_COLLISION | ISOLATED);
        // Lanes that the dead rig does not need become padding.
        let info = with_settled_mode(with_split((dead.first_template + lane) | kept | WOKEN | MOVING, 1u));
        body.info = select(0u, info, lane < templates[dead.first_template].lane_count);
        let is_body = lane < templates[dead.first_template].body_count;
        body.velocity = select(vec3f(0.0), body.velocity + missing, is_body);
        body.spin = select(vec3f(0.0), body.spin, is_body);
        bodies[me.first_lane + lane] = with_mass(body, me.mass_factor);
        own[slot(base_of(lane), PLANE_VELOCITY)].value = body.velocity;
        own[slot(base_of(lane), PLANE_SPIN)].value = body.spin;
        own[slot(base_of(lane), PLANE_TRAITS)].value.z *= weight_ratio;
        own[slot(base_of(lane), PLANE_TRAITS)].word &= ALL_FORCES | ALL_ACCELERATIONS | BLOCK_LOGGED;
        if CONTROL_JOINTS {
            take_hold(lane);
        }
    }
    me.rig = dead.rig;
    me.playing = Playback(vec3f(0.0), dead.rest_clip, vec3f(0.0), 0.0, 1.0, 0.0, 0u, 0u);
    me.fading = me.playing;
    me.host_poses = NONE;
    me.hit_body = 0u;
    my_lanes = lane_count_of(me);
    my_bodies = body_count_of_ragdoll(me);
    break_on_activation();
}
