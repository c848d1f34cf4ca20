// Decides how each humanoid that has been disturbed reacts. `pose_reactions` then poses it.
// One invocation is one ragdoll.
#import sim/reactions/balance
#import sim/reactions/falling
#import sim/reactions/wounds

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = ragdoll_in(page, workgroup, local);
    if id == NONE || !has(agents[id].flags, REACTS) || !load_ragdoll(workgroup, local, 0u) {
        return;
    }
    agent = agents[id];
    let walker = walker_at(agent.walker);
    if has(agent.flags, AGENT_DOWN) {
        agent.posture = Posture(vec2f(0.0), agent.posture.clutch, 0.0, 0.0, 0.0, 0.0);
        react_to_fall(walker);
    } else {
        end_fall(walker);
    }
    if is_on_its_feet(agent) {
        keep_balance(walker);
        wince(walker);
    }
    heed_wounds(walker);
    agents[id] = agent;
    ragdolls[id] = me;
    report_truncated_loops();
}
