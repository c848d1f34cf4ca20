// How an agent's rays and capsule meet the level.
#import collide/level
#import sim/agents/agent

fn as_caster(agent: Agent) -> Surface {
    return Surface(vec2f(0.0), agent.layers.x, agent.layers.y);
}
