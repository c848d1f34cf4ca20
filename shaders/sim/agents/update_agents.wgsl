// Takes characters from physics to their feet and back, and gives them what this step's events have ordered.
// One invocation is one ragdoll.
#import sim/agents/orders
#import sim/agents/standing

fn measure_body(walker: Walker) {
    let root = bodies[me.first_lane];
    agent.scale = root.scale;
    agent.radius = walker.radius * root.scale;
    agent.height = walker.height * root.scale;
    agent.step_height = walker.step_height * root.scale;
    agent.layers = templates[template_of(root.info)].volume.layers;
    agent.gravity = min(job.gravity.y * load_factors(base_of(0u)).gravity, 0.0);
    agent.flags = with_bits(agent.flags, AGENT_ISOLATED, has(root.info, ISOLATED));
    agent.flags = with_bits(agent.flags, HUMANOID, walker.first_pose != NONE);
}

// Whether `sim/reactions/react` has anything to do.
fn is_disturbed() -> bool {
    let times = agent.fall.elapsed + agent.wound.left + agent.wound.limp_left;
    return has(agent.flags, AGENT_DOWN | STAGGERS) || any(agent.stumble != vec2f(0.0)) || times > 0.0
        || !is_relaxed(agent.posture) || is_badly_hurt(me);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, 0u) {
        return;
    }
    if has(me.flags, NEW_SPAWN) {
        agents[my_id] = Agent();
    }
    agents[my_id].first_lane = me.first_lane;
    agents[my_id].mass = whole_mass();
    me.flags &= ~(JUST_KNOCKED_DOWN | JUST_GOT_UP);
    if !has(me.flags, CAN_WALK) {
        agents[my_id].flags &= ~(AGENT_ACTIVE | AGENT_DOWN | HUMANOID | REACTS);
        ragdolls[my_id].flags = me.flags & ~(NEW_SPAWN | CLIP_CHANGED | ARRIVED);
        ragdolls[my_id].order = NONE;
        ragdolls[my_id].crush = 0.0;
        return;
    }
    agent = agents[my_id];
    agent.walker = templates[template_at(0u)].walker;
    let walker = walker_at(agent.walker);
    measure_body(walker);
    if has(me.flags, NEW_SPAWN) {
        place_under_owner(walker);
    }
    if has(me.flags, NEW_SPAWN | CLIP_CHANGED) {
        note_clip(walker);
    }
    if me.order != NONE {
        take_order(walker, action_at(me.order));
    }
    update_stance(walker);
    let can_react = has(agent.flags, HUMANOID) && (me.flags & (PRESENT | SLEEPS)) == PRESENT;
    agent.flags = with_bits(agent.flags, REACTS, can_react && is_disturbed());
    me.flags &= ~(NEW_SPAWN | CLIP_CHANGED);
    me.order = NONE;
    agents[my_id] = agent;
    ragdolls[my_id] = me;
    report_truncated_loops();
}
