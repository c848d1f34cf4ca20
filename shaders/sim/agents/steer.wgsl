// Chooses each agent's velocity, and lists what it may touch as it moves. One invocation is one ragdoll.
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/navigation
#import sim/agents/neighbours
#import sim/agents/walls
#import sim/animate/root_motion

var<uniform> page: Page;

// The seconds in which it makes up a difference in velocity, and in its way.
const RESPONSE_TIME = 0.3;
const TURNING_TIME = 0.15;
// In m/s²: the most that it speeds up by, and slows or turns by.
const SPEEDING_UP = 3.5;
const BRAKING = 6.0;
// In m/s: one who is held up still edges forward, and one who is running presses.
const EDGING_SPEED = 0.05;
const PRESSING_SPEED = 0.15;
// One who limps goes at this share of its walk.
const LIMPING_SHARE = 0.7;
// The most that it steps aside, over its speed.
const MAX_SIDESTEP = 1.2;
// It is blocked by walls that leave it under this share of its speed; the second is for one that dies of it.
const BLOCKED_SHARES = vec2f(0.25, 0.7);

// The velocity that it would have alone. Returns zero for one that is to stand.
fn intention(walker: Walker, chosen: ClipMotion) -> vec2f {
    let travel = ragdolls[my_id].playing.travel.xz;
    if has(agent.flags, RISING) || !has(agent.flags, CLIP_LOOPS) {
        return select(travel, vec2f(0.0), has(agent.flags, RISING) || agent.order != NO_ORDER);
    }
    let turn = chosen.drift.y * agent.clip_speed * job.dt;
    if turn != 0.0 && agent.order == NO_ORDER {
        agent.course = wrapped(agent.course + turn);
        agent.heading = wrapped(agent.heading + turn);
        agent.way = turned_by(agent.way, turn);
        agent.velocity = lifted(turned_by(agent.velocity.xz, turn), agent.velocity.y);
    }
    let own = turned_by(chosen.drift.xz, agent.course) * agent.clip_speed * agent.scale;
    if agent.order == NO_ORDER {
        return travel + own;
    }
    return toward_goal(walker, length(travel) + length(own));
}

// What a clip that plays once moves it by in this step.
fn carried_by_clip() -> vec2f {
    let playing = ragdolls[my_id].playing;
    if playing.loops != 0u {
        return vec2f(0.0);
    }
    let played = (playing.time - ragdolls[my_id].time_before) * smoothstep(0.0, 1.0, ragdolls[my_id].blend);
    let motion = root_motion(playing.drift, played);
    let step = turned_by(motion.position.xz, agent.heading) * agent.scale;
    agent.heading = wrapped(agent.heading + motion.heading);
    return step;
}

// Among the others, and turning no faster than a person does.
fn velocity_in_crowd(way: vec2f, speed: f32) -> vec2f {
    let pace = pace_factor(agent);
    agent.allowed_speed = speed_in_crowding(speed);
    let aside = clamp(crowding.sidestep / max(agent.allowed_speed, 1e-6), -MAX_SIDESTEP, MAX_SIDESTEP);
    let turn = wrapped(heading_of(way + left_of(way) * aside) - heading_of(agent.way));
    agent.way = unit_or_zero(turned_by(agent.way, turn * min(job.dt / (TURNING_TIME * pace), 1.0)));
    let least = min((EDGING_SPEED + PRESSING_SPEED * urgency(speed)) * pace, speed);
    return agent.way * max(min(agent.allowed_speed, crowding.speed_limit), least);
}

fn accelerate(wanted: vec2f) {
    let change = (wanted - agent.velocity.xz) / max(RESPONSE_TIME * pace_factor(agent), job.dt);
    // It answers sooner at a run, or it would not stop in time.
    let slows = dot(change, agent.velocity.xz) < 0.0;
    let haste = 1.0 + select(0.0, urgency(length(agent.velocity.xz)), slows);
    agent.velocity += lifted(shortened(change * haste, select(SPEEDING_UP, BRAKING, slows)) * job.dt, 0.0);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    my_id = ragdoll_in(page, id, local);
    if has_overflowed() || my_id == NONE || !has(agents[my_id].flags, AGENT_ACTIVE) {
        return;
    }
    agent = agents[my_id];
    let walker = walker_at(agent.walker);
    let staggers = has(agent.flags, STAGGERS);
    var intended = intention(walker, motion_of(walker, agent.clip));
    // An idle clip may drift a little.
    let idles = length(intended) < EDGING_SPEED * pace_factor(agent) && !has(agent.flags, RISING);
    agent.flags = with_bits(agent.flags, IDLES, idles);
    let limping = LIMPING_SHARE * shortened(intended, walker.walking_speed * agent.scale);
    intended = select(mix(intended, limping, limp_weight(agent.wound)), vec2f(0.0), staggers);
    let speed = length(intended);
    let is_going = speed > 0.0;
    let dies_of_walls = has(ragdolls[my_id].flags, DIES_WHEN_BLOCKED);
    var way = select(agent.way, intended / max(speed, 1e-9), is_going);
    if is_going {
        way = look_ahead(way, speed);
    }
    search_neighbours(way, speed);
    find_walls();

    var wanted = vec2f(0.0);
    if is_going {
        wanted = velocity_in_crowd(way, speed);
        agent.flags &= ~ON_THE_SPOT;
    }
    let least_share = select(BLOCKED_SHARES.x, BLOCKED_SHARES.y, dies_of_walls);
    let is_blocked = is_going && is_walled_in(intended, least_share);
    let clear = clear_of_walls(wanted);
    // One that is to die of a wall runs into it.
    let runs_on = dies_of_walls && dot(clear, way) < least_share * least_share * length(wanted);
    wanted = select(clear, wanted, runs_on || !is_going);
    if !has(ragdolls[my_id].flags, AIRBORNE) && !staggers {
        accelerate(wanted);
    }
    if agent.order != NO_ORDER && !staggers {
        update_progress(speed);
    }
    ragdolls[my_id].flags = with_bits(ragdolls[my_id].flags, BLOCKED, is_blocked);
    agent.peak_density = max(agent.peak_density, crowding.density);

    let step = (agent.velocity.xz + agent.floor_velocity.xz) * job.dt + carried_by_clip();
    agent_capsules[my_id].moves[0] = step;
    agent_capsules[my_id].free_move = step;
    agent_capsules[my_id].wanted = wanted;
    agent_capsules[my_id].shove = vec2f(0.0);
    agent_capsules[my_id].load = 0.0;
    agents[my_id] = agent;
    report_truncated_loops();
}
