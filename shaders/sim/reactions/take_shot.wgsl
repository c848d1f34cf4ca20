// Notes where a shot has hit a humanoid, for `sim/reactions/wounds`.
#import sim/agents/agent
#import sim/agents/compliance
#import sim/query/shot_hit

// The strength that is left in the limbs of a branch that is hit, and in the trunk and the head.
const STRUCK_STRENGTHS = vec2f(0.3, 0.05);

// Hands the branch that is hit to physics, which `sim/agents/give_way` then brings back.
fn weaken_branch(struck: u32) {
    let branch = branch_of(struck);
    for (var lane = 1u; lane < my_bodies; lane++) {
        if branch_of(lane) == branch {
            let strength = select(STRUCK_STRENGTHS.x, STRUCK_STRENGTHS.y, templates[template_at(lane)].segment <= HEAD);
            if can_comply(lane) {
                start_motor(lane, strength, templates[template_at(lane)].segment >= THIGH);
            } else if is_compliant(lane) {
                set_motor_strength(lane, strength);
            }
        }
    }
}

// Returns whether it reacts to shots on its feet.
fn take_shot(hit: ShotHit) -> bool {
    let flags = agents[my_id].flags;
    if !has(flags, HUMANOID) || !has(me.reactions.enabled, REACTS_FLINCH | REACTS_CLUTCH | REACTS_LIMP) {
        return false;
    }
    // A shot goes through what is worn, but not through what is held.
    let carrier = templates[template_at(hit.body)].joint.parent;
    let is_accessory = templates[template_at(hit.body)].segment == ACCESSORY;
    let lane = select(hit.body, carrier, is_accessory && templates[template_at(carrier)].segment != LIMB);
    let kind = template_at(lane);
    let body = bodies[me.first_lane + lane];
    if templates[kind].segment != ACCESSORY {
        agents[my_id].wound.left = WOUND_TIME;
        // A hand that is on one wound stays there.
        if all(agents[my_id].posture.clutch == vec2f(0.0)) {
            agents[my_id].wound.body = lane;
            let point = rotate(conjugate(body.rotation), offset(body.position, hit.point));
            let reach = (templates[kind].shape.half_length + templates[kind].shape.radius) * body.scale;
            agents[my_id].wound.point = clamp_length(point, reach);
        }
        if templates[kind].segment >= THIGH && has(me.reactions.enabled, REACTS_LIMP) {
            agents[my_id].wound.leg = templates[kind].limb;
            agents[my_id].wound.limp_left = LIMP_TIME;
        }
    }
    let is_up = is_agent(bodies[me.first_lane].info);
    if is_up {
        weaken_branch(hit.body);
    }
    return is_up;
}
