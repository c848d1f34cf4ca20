// What a humanoid does about having been shot or badly hurt.
#import sim/reactions/falling

// In seconds: how long a flinch is held.
const FLINCH_TIME = 0.25;
// One who is badly hurt stays up for the first of these seconds after a shot, and then for the second on average.
const COLLAPSE_TIMES = vec2f(0.45, 0.15);
// The range of the seconds in which BADLY_HURT of its health drains away while it is down.
const BLEEDING_TIMES = vec2f(8.0, 12.0);

// Whether an arm holds nothing, and does not have the wound itself.
fn is_free_to_clutch(arm: Limb) -> bool {
    var is_free = solver_state[slot(base_of(arm.upper), COLUMN_LIMB)].word == 0u;
    for (var index = 0u; index < arm.member_count; index++) {
        let member = clips[arm.first_member + index].x;
        is_free &= templates[template_at(member)].segment != ACCESSORY && member != agent.wound.body;
    }
    return is_free;
}

// 1 for the hand that is on the wound, or else for the one that should go to it.
fn clutching_hand(walker: Walker) -> vec2f {
    if any(agent.posture.clutch > vec2f(0.0)) {
        return sign(agent.posture.clutch);
    }
    let body = bodies[me.first_lane + agent.wound.body];
    let wound = body.position + to_fixed(rotate(body.rotation, agent.wound.point));
    var spans = vec2f(UNLIMITED);
    for (var side = 0u; side < 2u; side++) {
        let arm = limb_of(walker, select(walker.arms[side], 0u, walker.arms[side] == NONE));
        if walker.arms[side] != NONE && is_free_to_clutch(arm) {
            spans[side] = length(offset(bodies[me.first_lane + arm.upper].position, wound));
        }
    }
    return vec2f(vec2(spans.x <= spans.y, spans.y < spans.x) & (spans < vec2f(UNLIMITED)));
}

// One who limps sinks and leans while the hurt leg alone bears it.
fn wince(walker: Walker) {
    let is_loaded = agent.footwork.planted == leg_bit(walker, agent.wound.leg) && !has(agent.flags, STAGGERS);
    agent.posture.wince = eased(agent.posture.wince, limp_weight(agent.wound) * f32(is_loaded), vec2f(0.18, 0.35));
}

fn heed_wounds(walker: Walker) {
    let pace = pace_factor(agent);
    let since = (WOUND_TIME - agent.wound.left) * pace;
    let is_down = has(agent.flags, AGENT_DOWN);
    let is_up = is_on_its_feet(agent);
    agent.wound.left = max(agent.wound.left - job.dt / pace, 0.0);
    agent.wound.limp_left = counted_down(agent.wound.limp_left);

    let flinches = is_enabled(REACTS_FLINCH) && is_up && since < FLINCH_TIME * pace;
    agent.posture.flinch = eased(agent.posture.flinch, f32(flinches), vec2f(0.12, 0.5));
    let has_noticed = since > reaction_time() || any(agent.posture.clutch > vec2f(0.0));
    let holds_on = is_down && is_badly_hurt(me) && any(agent.wound.point != vec3f(0.0));
    var hands = vec2f(0.0);
    if is_enabled(REACTS_CLUTCH) && ((is_up && has_noticed && agent.wound.left > 0.0) || holds_on) {
        hands = clutching_hand(walker);
    }
    for (var side = 0u; side < 2u; side++) {
        agent.posture.clutch[side] = eased(agent.posture.clutch[side], hands[side], vec2f(0.3, 0.5));
    }

    if is_badly_hurt(me) && is_down {
        let bleeding_time = mix(BLEEDING_TIMES.x, BLEEDING_TIMES.y, random_unit(me.seed, 23u));
        me.health -= BADLY_HURT * me.reactions.full_health * job.dt / bleeding_time;
    } else if is_badly_hurt(me) && has(agent.flags, AGENT_ACTIVE) && since > COLLAPSE_TIMES.x * pace {
        agent.flags |= select(0u, OVERCOME, random_unit(me.seed + 29u, job.step) < job.dt / COLLAPSE_TIMES.y);
    }
}
