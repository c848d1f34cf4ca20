// One Jacobi pass over the agents' moves, which keeps them out of each other and out of their walls. Each contact's
// normal is from before the move, so none passes another at any speed. One invocation is one ragdoll.
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/capsule

var<uniform> page: Page;

// Of their radii: two who are nearer than this have not been pressed there.
const EASING_SHARE = 0.92;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let me = ragdoll_in(page, id, local);
    if has_overflowed() || me == NONE || agent_capsules[me].radius == 0.0 {
        return;
    }
    let position = agent_capsules[me].position;
    let radius = agent_capsules[me].radius;
    let mass = agent_capsules[me].mass;
    var step = agent_capsules[me].moves[PASS_PARITY];
    var shove = vec2f(0.0);
    var load = 0.0;
    var contacts = 0.0;
    for (var index = 0u; index < agent_capsules[me].near_count; index++) {
        let other = agent_capsules[me].near[index];
        let apart = offset(agent_capsules[other].position, position).xz;
        // Two in one place part along a line that both work out alike.
        let parting = turned_by(vec2f(select(-1.0, 1.0, me < other), 0.0), f32(me + other));
        let normal = select(unit_or_zero(apart), parting, all(apart == vec2f(0.0)));
        let overlap = min(radius + agent_capsules[other].radius - length(apart), PARTING_SPEED * job.dt);
        let their_mass = agent_capsules[other].mass;
        let excess = overlap - dot(normal, step - agent_capsules[other].moves[PASS_PARITY]);
        let push = max(excess, 0.0) * their_mass / (mass + their_mass);
        shove += push * normal;
        // Being eased out of one who has just got up is no crush.
        load += select(push, -UNLIMITED, length(apart) < EASING_SHARE * (radius + agent_capsules[other].radius));
        contacts += f32(push > 0.0);
    }
    let share = 1.0 / max(1.0, 0.5 * contacts);
    step += share * shove;
    for (var index = 0u; index < agent_capsules[me].wall_count; index++) {
        let wall = agent_capsules[me].walls[index];
        let push = select(max(wall.least_move - dot(wall.normal, step), 0.0), 0.0, all(wall.normal == vec2f(0.0)));
        step += push * wall.normal;
        agent_capsules[me].walls[index].pushed = wall.pushed + push;
    }
    agent_capsules[me].moves[1u - PASS_PARITY] = step;
    agent_capsules[me].shove += share * shove;
    agent_capsules[me].load += share * load;
    report_truncated_loops();
}
