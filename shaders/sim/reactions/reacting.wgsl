// What the parts of `react` share.
#import sim/agents/agent
#import sim/agents/compliance
#import sim/agents/walker

var<private> agent: Agent;

fn is_enabled(reaction: u32) -> bool {
    return has(me.reactions.enabled, reaction);
}

fn reaction_time() -> f32 {
    return me.reactions.time * pace_factor(agent);
}

// A weight that goes from 0 to 1 in the first time, and back in the second.
fn eased(weight: f32, goal: f32, times: vec2f) -> f32 {
    let most = job.dt / (times * pace_factor(agent));
    return clamp(goal, weight - most.y, weight + most.x);
}

fn counted_down(seconds: f32) -> f32 {
    return max(seconds - job.dt, 0.0);
}
