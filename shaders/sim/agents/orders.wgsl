// What events have told an agent: its clip, and where to go.
#import sim/agents/agent
#import sim/agents/walker
#import sim/control/ragdoll_lanes
#import sim/control/rule

var<private> agent: Agent;

// In m/s. One who is sent somewhere with less goes at its own pace.
const NO_SPEED = 0.05;

fn note_clip(walker: Walker) {
    let motion = motion_of(walker, me.playing.number);
    agent.clip = me.playing.number;
    agent.clip_speed = me.playing.speed;
    agent.course = agent.heading;
    let loops = me.playing.loops != 0u;
    let is_still = length(me.playing.travel.xz) + length(motion.drift.xz) < NO_SPEED && agent.order == NO_ORDER;
    agent.flags = with_bits(agent.flags, CLIP_LOOPS, loops);
    agent.flags = with_bits(agent.flags, ON_THE_SPOT, is_still && any(motion.stride != vec2f(0.0)));
    if has(agent.flags, RISING) && loops {
        // It gets up first. `play` has left that clip fading out.
        let travel = me.playing.travel;
        me.playing = me.fading;
        me.playing.travel = travel;
        me.blend = 1.0;
    } else {
        agent.flags &= ~RISING;
    }
}

fn take_order(walker: Walker, action: Action) {
    let chosen = motion_of(walker, agent.clip);
    agent.order = select(action.word, NO_ORDER, action.kind == ACTION_TRAVEL);
    agent.goal = select(action.position, agent.position, agent.order == ORDER_CHASE);
    agent.subject = u32(action.numbers.x);
    agent.waypoint = 0u;
    agent.waited = select(agent.waited, 0.0, has(agent.flags, AGENT_ACTIVE));
    me.flags &= ~ARRIVED;
    if agent.order == ORDER_ROUTE {
        agent.goal = route_point(walker, agent.subject, 0u);
    }
    if agent.order != NO_ORDER && length(me.playing.travel.xz) + length(chosen.drift.xz) < NO_SPEED {
        let of_clip = length(chosen.stride) * agent.clip_speed * agent.scale;
        let usual = select(walker.walking_speed, walker.running_speed, agent.order >= ORDER_FLEE) * agent.scale;
        let speed = select(usual, of_clip, of_clip > select(NO_SPEED, usual, agent.order >= ORDER_FLEE));
        me.playing.travel = lifted(agent.way * speed, 0.0);
    }
}
