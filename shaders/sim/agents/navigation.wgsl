// Where an agent's order takes it.
#import common/random
#import sim/agents/neighbours
#import sim/agents/walker
#import sim/agents/walls

// In metres: it has reached a point within the first. It goes on to a route's next one within the second, or once it
// is carried past within the third, if it can see that one.
const ARRIVING_DISTANCE = 0.3;
const PASSING_DISTANCE = 1.5;
const OVERSHOOTING_DISTANCE = 5.0;
// It slows down so as to be this many seconds from its goal.
const ARRIVING_TIME = 0.6;
// Held up for so many seconds by those who have arrived, it has too.
const PATIENCE = 0.6;
// The most that it strays from straight away as it flees, in radians.
const FLIGHT_SCATTER = 0.35;
// It looks round once in so many steps.
const LOOKING_STEPS = 8u;

fn is_time_to_look() -> bool {
    return (job.step + my_id) % LOOKING_STEPS == 0u;
}

fn is_at_last_point(walker: Walker) -> bool {
    return agent.order == ORDER_GOAL
        || (agent.order == ORDER_ROUTE && agent.waypoint + 1u == route_length(walker, agent.subject));
}

// One that has been jostled out of sight of its point goes back to the last.
fn follow_route(walker: Walker) {
    let size = length_factor(agent);
    let to_point = level_offset(agent.position, agent.goal);
    let has_next = !is_at_last_point(walker);
    let next = route_point(walker, agent.subject, agent.waypoint + u32(has_next));
    let onward = level_offset(agent.goal, next);
    let is_past = dot(to_point, onward) < 0.0 && dot(agent.velocity.xz, onward) > 0.0;
    let may_pass = has_next && length(to_point) < select(PASSING_DISTANCE, OVERSHOOTING_DISTANCE, is_past) * size;
    let to_seen = select(to_point, level_offset(agent.position, next), may_pass);
    let range = min(length(to_seen), 2.0 * OVERSHOOTING_DISTANCE * size);
    let is_in_sight = feel(unit_or_zero(to_seen), range).gap >= range;
    if may_pass && (is_in_sight || length(to_point) < ARRIVING_DISTANCE * size) {
        agent.waypoint++;
    } else if !may_pass && !is_in_sight && agent.waypoint > 0u && agent.waited > PATIENCE * pace_factor(agent) {
        agent.waypoint--;
    }
    agent.goal = route_point(walker, agent.subject, agent.waypoint);
}

// The nearest of a few of a crowd's members; or where the agent is, if none is on its feet.
fn find_crowd() -> vec3i {
    var nearest = agent.position;
    var distance = UNLIMITED;
    for (var sample = 0u; sample < CROWD_SAMPLES; sample++) {
        let word = atomicLoad(&agent_grid[crowd_sample(agent.subject, sample)]);
        let member = word & ((1u << BODY_INDEX_BITS) - 1u);
        let away = length(level_offset(agent.position, agent_capsules[member].position));
        if word != 0u && member != my_id && away < distance {
            nearest = agent_capsules[member].position;
            distance = away;
        }
    }
    return nearest;
}

fn toward_goal(walker: Walker, speed: f32) -> vec2f {
    if has(ragdolls[my_id].flags, ARRIVED) {
        return vec2f(0.0);
    }
    if agent.order == ORDER_ROUTE && is_time_to_look() {
        follow_route(walker);
    }
    if agent.order == ORDER_CHASE && !has(agent.flags, SEES_ENEMY)
        && (is_time_to_look() || all(agent.goal == agent.position)) {
        agent.goal = find_crowd();
    }
    let to_goal = level_offset(agent.position, agent.goal);
    if agent.order == ORDER_FLEE {
        let scatter = FLIGHT_SCATTER * (2.0 * random_unit(ragdolls[my_id].seed, 12u) - 1.0);
        return select(turned_by(unit_or_zero(-to_goal), scatter), agent.way, all(to_goal == vec2f(0.0))) * speed;
    }
    let is_there = length(to_goal) < ARRIVING_DISTANCE * length_factor(agent);
    if !is_at_last_point(walker) {
        return select(unit_or_zero(to_goal) * speed, vec2f(0.0), is_there && agent.order == ORDER_CHASE);
    }
    if is_there {
        ragdolls[my_id].flags |= ARRIVED;
    }
    return shortened(to_goal / (ARRIVING_TIME * pace_factor(agent)), speed);
}

// After it has seen its neighbours.
fn update_progress(speed: f32) {
    let progress = dot(agent.velocity.xz, unit_or_zero(level_offset(agent.position, agent.goal)));
    let is_held_up = speed > 0.0 && progress < 0.3 * min(speed, WALKING_SPEED * pace_factor(agent));
    agent.waited = select(0.0, agent.waited + job.dt, is_held_up);
    let may_arrive = agent.order == ORDER_GOAL || agent.order == ORDER_ROUTE;
    if may_arrive && crowding.is_behind_arrival && agent.waited > PATIENCE * pace_factor(agent) {
        ragdolls[my_id].flags |= ARRIVED;
    }
    agent.flags = with_bits(agent.flags, SEES_ENEMY, crowding.enemy != NONE);
    if crowding.enemy != NONE {
        agent.goal = agent_capsules[crowding.enemy].position;
    }
}
