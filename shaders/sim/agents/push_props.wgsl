// Gives each prop the velocity that agents have pushed it with. One invocation is one ragdoll.
#import sim/agents/grid
#import sim/control/modes

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, CAN_WALK) {
        return;
    }
    let units = vec2u(atomicLoad(&agent_grid[push_word(my_id, 0u)]), atomicLoad(&agent_grid[push_word(my_id, 1u)]));
    if any(units != vec2u(0u)) && has(me.flags, PRESENT) {
        let gain = vec2f(bitcast<vec2i>(units)) * PUSH_UNIT;
        wake();
        add_motion(0u, vec3f(gain.x, 0.0, gain.y), vec3f(0.0));
        ragdolls[my_id] = me;
    }
    report_truncated_loops();
}
