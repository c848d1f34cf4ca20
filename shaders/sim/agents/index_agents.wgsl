// Shows each agent to the others. One invocation is one ragdoll.
#import common/ragdoll
#import common/random
#import sim/overflow
#import sim/agents/capsule
#import sim/agents/grid

var<uniform> page: Page;
var<storage, read> ragdolls: array<Ragdoll>;

fn raise(word: u32, value: u32) {
    if value > atomicLoad(&agent_grid[word]) {
        atomicMax(&agent_grid[word], value);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let me = ragdoll_in(page, id, local);
    if has_overflowed() || me == NONE {
        return;
    }
    let flags = agents[me].flags;
    let crowd = ragdolls[me].crowd;
    let is_active = has(flags, AGENT_ACTIVE);
    let follows_exactly = (ragdolls[me].flags & (PRESENT | FOLLOWS_OWNER | CAN_WALK | DEAD))
        == (PRESENT | FOLLOWS_OWNER);
    let position = select(ragdolls[me].position, agents[me].position, is_active);
    agent_capsules[me].position = position;
    agent_capsules[me].radius = select(0.0, agents[me].radius, is_active);
    if (is_active || follows_exactly) && crowd < TARGET_CROWDS {
        // The highest of a random rank wins, so that the samples are spread over the crowd.
        let rank = 1u + u32(random_unit(0u, me) * 126.0);
        raise(crowd_sample(crowd, me % CROWD_SAMPLES), rank << BODY_INDEX_BITS | me);
    }
    if !is_active {
        return;
    }
    agent_capsules[me].velocity = agents[me].velocity.xz + agents[me].floor_velocity.xz;
    agent_capsules[me].height = agents[me].height;
    agent_capsules[me].way = agents[me].way;
    agent_capsules[me].mass = agents[me].mass;
    agent_capsules[me].crowd = crowd;
    agent_capsules[me].layers = select(agents[me].layers, vec2u(0u), has(flags, AGENT_ISOLATED));
    agent_capsules[me].arrival = select(NONE, arrival_key(agents[me].goal), has(ragdolls[me].flags, ARRIVED));
    if !has(flags, AGENT_ISOLATED) {
        raise(0u, bitcast<u32>(agents[me].radius));
        agent_capsules[me].next = atomicExchange(&agent_grid[cell_head(agent_cell(position))], me + 1u) - 1u;
    }
}
