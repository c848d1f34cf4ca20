// What a humanoid does about having been shot or badly hurt.
#import sim/reactions/falling

// In seconds: how long a flinch is held, and how long one who is badly hurt stays up after a shot.
const FLINCH_TIME = 0.25;
const COLLAPSE_TIME = 0.6;
// The seconds in which BADLY_HURT of its health drains away while it is down.
const BLEEDING_TIME = 10.0;

// How unfit a hand is to go to the wound: its distance, and more if it holds something. UNLIMITED if it cannot.
fn reluctance(arm: Limb, wound: vec3i) -> f32 {
    var cost = length(offset(bodies[me.first_lane + arm.upper].position, wound));
    for (var index = 0u; index < arm.member_count; index++) {
        let member = clips[arm.first_member + index].x;
        cost += select(0.0, agent.height, templates[template_at(member)].segment == ACCESSORY);
        cost += select(0.0, UNLIMITED, member == agent.wound.body);
    }
    return select(cost, UNLIMITED, solver_state[slot(base_of(arm.upper), COLUMN_LIMB)].word != 0u);
}

// 1 for the hand that is on the wound, or else for the one that should go to it.
fn clutching_hand(walker: Walker) -> vec2f {
    if any(agent.posture.clutch > vec2f(0.0)) {
        return sign(agent.posture.clutch);
    }
    let body = bodies[me.first_lane + agent.wound.body];
    let wound = body.position + to_fixed(rotate(body.rotation, agent.wound.point));
    var costs = vec2f(UNLIMITED);
    for (var side = 0u; side < 2u; side++) {
        if walker.arms[side] != NONE {
            costs[side] = reluctance(limb_of(walker, walker.arms[side]), wound);
        }
    }
    return vec2f(vec2(costs.x <= costs.y, costs.y < costs.x) & (costs < vec2f(UNLIMITED)));
}

// One who limps sinks and leans while the hurt leg alone bears it.
fn wince(walker: Walker) {
    let hurt = 1u << u32(limb_of(walker, 1u).upper == agent.wound.leg);
    let is_loaded = agent.footwork.planted == hurt && !has(agent.flags, STAGGERS);
    agent.posture.wince = eased(agent.posture.wince, limp_weight(agent.wound) * f32(is_loaded), vec2f(0.18, 0.35));
}

fn heed_wounds(walker: Walker) {
    let pace = pace_factor(agent);
    let since = (WOUND_TIME - agent.wound.left) * pace;
    let is_down = has(agent.flags, AGENT_DOWN);
    let is_up = has(agent.flags, AGENT_ACTIVE) && !has(agent.flags, RISING) && agent.blend_left == 0.0;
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
        me.health -= BADLY_HURT * me.reactions.full_health * job.dt / BLEEDING_TIME;
    } else if is_badly_hurt(me) && has(agent.flags, AGENT_ACTIVE) && since > COLLAPSE_TIME * pace {
        agent.flags |= OVERCOME;
    }
}
