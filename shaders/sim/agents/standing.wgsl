// Hands an agent to physics, and takes it back.
#import sim/agents/getting_up

// The share of their speed that the feet of one who trips lose.
const TRIP_BRAKING = 0.8;

fn owner_heading() -> f32 {
    let turned = rotate(me.rotation, vec3f(0.0, 0.0, 1.0));
    return heading_of(turned.xz);
}

fn place_under_owner(walker: Walker) {
    agent.heading = owner_heading();
    agent.position = me.position + to_fixed(rotate(me.rotation, walker.base * agent.scale));
    agent.level = foot_height(agent);
    agent.way = turned_by(walker.forward, agent.heading);
}

// For one that has been controlled since it was spawned. One that is sent somewhere in a standing clip starts at rest.
fn start_as_spawned(walker: Walker) {
    become_active();
    if agent.order != NO_ORDER && all(motion_of(walker, agent.clip).stride == vec2f(0.0)) {
        return;
    }
    let own = turned_by(me.playing.drift.xz, agent.heading) * me.playing.speed * agent.scale;
    agent.velocity = lifted(me.playing.travel.xz + select(vec2f(0.0), own, me.playing.loops != 0u), 0.0);
    agent.allowed_speed = length(agent.velocity);
    agent.way = select(agent.way, unit_or_zero(agent.velocity.xz), agent.allowed_speed > NO_SPEED);
}

// A blow is taken above the feet, and a trip by the feet alone.
fn fall_over() {
    knock_down();
    me.flags &= ~FOLLOWS_OWNER;
    let hip_height = max(offset(agent.position, bodies[me.first_lane].position).y, 0.25 * agent.height);
    let braking = select(vec2f(0.0), TRIP_BRAKING * agent.velocity.xz, has(agent.flags, TRIPPED));
    for (var lane = 0u; lane < my_bodies; lane++) {
        let share = offset(agent.position, bodies[me.first_lane + lane].position).y / hip_height;
        if bodies[me.first_lane + lane].inverse_mass > 0.0 {
            add_motion(lane, lifted(agent.unspent * share - braking * max(1.0 - share, 0.0), 0.0), vec3f(0.0));
        }
    }
}

fn leave_to_physics() {
    agent.flags &= ~(AGENT_ACTIVE | RISING | STAGGERS | HAS_LAIN);
    agent.waited = 0.0;
    agent.stumble = vec2f(0.0);
    me.flags &= ~(BLOCKED | ARRIVED);
    me.crush = 0.0;
    // An event may have let go of the root alone.
    for (var lane = 1u; lane < my_bodies; lane++) {
        end_compliance(lane);
    }
    me.blend_rate = max(me.blend_rate, 1.0);
    if agent.order != NO_ORDER {
        me.playing.travel = lifted(agent.way * length(me.playing.travel.xz), 0.0);
    }
}

fn update_stance(walker: Walker) {
    let is_present = (me.flags & (PRESENT | LEAVING)) == PRESENT;
    if is_present && has(agent.flags, AGENT_ACTIVE) && is_agent(bodies[me.first_lane].info) {
        let shove = me.hit_impulse.xz / agent.mass;
        agent.velocity += lifted(shove, 0.0);
        agent.stumble += shove;
        agent.unspent += shove;
        if has(agent.flags, TRIPPED | OVERCOME) || length(agent.stumble) > TOPPLING_SPEED * pace_factor(agent) {
            fall_over();
        }
    } else if is_present && has(me.flags, GETS_UP) && has(agent.flags, AGENT_DOWN) {
        get_up_when_ready();
    }
    let info = bodies[me.first_lane].info;
    if !is_present || !is_agent(info) {
        let was_up = has(agent.flags, AGENT_ACTIVE) || has(me.flags, NEW_SPAWN);
        if was_up && is_present && has(me.flags, GETS_UP | JUST_FELLED) && me.health > 0.0 {
            me.flags |= JUST_KNOCKED_DOWN;
            agent.falls++;
        }
        if has(agent.flags, AGENT_ACTIVE) {
            leave_to_physics();
        }
    } else if !has(agent.flags, AGENT_ACTIVE) {
        if has(agent.flags, WAS_SIMULATED) || me.first_mode != CONTROLLED {
            start_from_physics(walker);
        } else {
            start_as_spawned(walker);
        }
    }
    if (agent.flags & (HAS_LAIN | RISING)) == HAS_LAIN && agent.blend_left == 0.0 {
        agent.flags &= ~HAS_LAIN;
        me.flags |= JUST_GOT_UP;
        agent.get_ups++;
    }
    agent.flags |= select(0u, WAS_SIMULATED, is_present && !has(info, CONTROLLED));
    agent.flags = with_bits(agent.flags, AGENT_DOWN, is_present && has(me.flags, GETS_UP));
}
