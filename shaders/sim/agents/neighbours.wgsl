// How the other agents bear on one. They are met in no set order, so sums are of integers.
#import sim/agents/steering

// The fundamental diagram is for people whose radii are in this range, in metres.
const PERSON_RADII = vec2f(0.2, 0.28);
// The kernel finds a little under the density of a crowd that has edges.
const DENSITY_GAIN = 1.1;
// It is not slowed up to this density, which is the most that one who is alone finds.
const LONE_DENSITY = 0.54;
// In radii: how far density is felt, and the furthest that it looks ahead.
const DENSITY_REACH = 7.0;
const FURTHEST_SIGHT = 14.0;
// Seconds: it steps round those whom it would meet sooner than the first, and keeps the second behind the one ahead.
const HORIZON = 1.5;
const HEADWAY = 0.35;
const SIDESTEP_GAIN = 1.1;
// Right behind another it goes at this share of that one's speed.
const FOLLOWING_SHARE = 0.95;
// In metres: the room that it passes with, what it adds for each m/s between them, and what it leaves ahead.
const PASSING_ROOM = 0.03;
const ROOM_PER_SPEED = 0.05;
const STANDING_ROOM = 0.06;
// Another is in its way if their centres would pass within this share of their radii.
const LANE_SHARE = 0.85;
// Within so many times their radii, what two hold may meet.
const HOLDING_REACH = 2.2;
const SUM_UNIT = 1.0 / 65536.0;

struct Crowding {
    // People a square metre, all round it and mostly ahead.
    density: f32,
    density_ahead: f32,
    // In m/s, to the left.
    sidestep: f32,
    speed_limit: f32,
    // One who has arrived at its goal stands between it and there.
    is_behind_arrival: bool,
    // The nearest of the crowd that it makes for, or NONE.
    enemy: u32,
}

var<private> crowding: Crowding;
var<private> sums: vec3i;
var<private> enemy_distance: f32;
var<private> near: array<u32, MAX_NEAR>;
var<private> near_gaps: array<f32, MAX_NEAR>;
var<private> near_count: u32;

// Weidmann's fundamental diagram: the share of their free speed that walkers have.
fn walking_share(density: f32) -> f32 {
    return max(1.0 - exp(-1.913 * (1.0 / density - 1.0 / 5.4)), 0.1);
}

fn share_at(density: f32) -> f32 {
    let size = agent.radius / clamp(agent.radius, PERSON_RADII.x, PERSON_RADII.y);
    return min(walking_share(DENSITY_GAIN * density * size * size) / walking_share(LONE_DENSITY), 1.0);
}

// What is over a walk needs far more room, and on every side.
fn speed_in_crowding(speed: f32) -> f32 {
    let walk = min(speed, WALKING_SPEED * pace_factor(agent));
    let share = share_at(max(crowding.density_ahead, crowding.density));
    return walk * share_at(crowding.density_ahead) + (speed - walk) * share * share * share * share;
}

fn keep_near(other: u32, gap: f32) {
    var place = near_count;
    for (; place > 0u && (near_gaps[place - 1u] > gap || (near_gaps[place - 1u] == gap && near[place - 1u] > other));
        place--) {
        if place < MAX_NEAR {
            near[place] = near[place - 1u];
            near_gaps[place] = near_gaps[place - 1u];
        }
    }
    if place < MAX_NEAR {
        near[place] = other;
        near_gaps[place] = gap;
    }
    near_count = min(near_count + 1u, MAX_NEAR);
}

// The speed to the left that takes it past another in time. Those who would meet squarely both keep right.
fn sidestep_for(apart: vec2f, radii: f32, way: vec2f, velocity: vec2f) -> f32 {
    let pace = pace_factor(agent);
    let closing = way * max(agent.allowed_speed, 0.3 * pace) + agent.floor_velocity.xz - velocity;
    let speed = max(length(closing), 1e-4);
    let along = dot(apart, closing) / speed;
    let time = max(along - radii, 0.0) / (speed * pace);
    let miss = apart - closing * (along / speed);
    let room = (PASSING_ROOM + ROOM_PER_SPEED * min(speed / pace, 4.0)) * length_factor(agent);
    let need = max(radii + room - length(miss), 0.0) * max(1.0 - time / HORIZON, 0.0) * min(speed / pace, 1.0);
    let side = select(1.0, -1.0, dot(miss, left_of(way)) > -0.06 * radii);
    return select(0.0, SIDESTEP_GAIN * side * need / ((time + HEADWAY) * pace), along > 0.0 && dot(apart, way) > 0.0);
}

// Of two whose ways merge, the one who is further on goes first, so that they never wait for each other.
fn speed_behind(apart: vec2f, radii: f32, their_way: vec2f, velocity: vec2f) -> f32 {
    let ahead = dot(apart, agent.way);
    let aside = abs(dot(apart, left_of(agent.way)));
    let gives_way = ahead > -dot(apart, their_way) || dot(agent.way, their_way) < -0.3;
    let room = STANDING_ROOM * length_factor(agent);
    let free = ahead - sqrt(max(radii * radii - aside * aside, 0.0)) - room;
    let theirs = max(dot(velocity - agent.floor_velocity.xz, agent.way), 0.0);
    let limit = min(
        FOLLOWING_SHARE * theirs + max(free, 0.0) / (HEADWAY * pace_factor(agent)),
        sqrt(theirs * theirs + 2.0 * EASY_BRAKING * max(free, 0.0)),
    );
    return select(UNLIMITED, limit, ahead > 0.0 && aside < LANE_SHARE * radii && gives_way);
}

fn visit_agent(other: u32, apart: vec3f, way: vec2f) {
    let radii = agent.radius + agent_capsules[other].radius;
    let velocity = agent_capsules[other].velocity;
    let distance = length(apart.xz);
    let closing = length(agent.velocity.xz + agent.floor_velocity.xz - velocity);
    if distance - radii < 0.3 * radii + closing * job.dt {
        keep_near(other, distance - radii);
        crowding.is_behind_arrival |= agent_capsules[other].arrival == arrival_key(agent.goal)
            && dot(apart.xz, level_offset(agent.position, agent.goal)) > 0.0;
    }
    agent.flags |= select(0u, NEAR_AGENT, distance < HOLDING_REACH * radii + 3.0 * closing * job.dt);
    let weight = max(1.0 - distance / (DENSITY_REACH * agent.radius), 0.0);
    let frontness = 1.0 + dot(apart.xz, way) / max(distance, 1e-6);
    var sidestep = sidestep_for(apart.xz, radii, way, velocity);
    var limit = speed_behind(apart.xz, radii, agent_capsules[other].way, velocity);
    if agent.order == ORDER_CHASE && agent_capsules[other].crowd == agent.subject {
        // It runs into them.
        sidestep = 0.0;
        limit = select(limit, UNLIMITED, length(agent.velocity.xz) > WALKING_SPEED * pace_factor(agent));
        if distance < enemy_distance || (distance == enemy_distance && other < crowding.enemy) {
            crowding.enemy = other;
            enemy_distance = distance;
        }
    }
    sums += vec3i(vec3f(weight, weight * frontness * frontness / 1.5, sidestep) / SUM_UNIT);
    crowding.speed_limit = min(crowding.speed_limit, limit);
}

fn search_neighbours(way: vec2f, speed: f32) {
    crowding = Crowding(0.0, 0.0, 0.0, UNLIMITED, false, NONE);
    enemy_distance = UNLIMITED;
    agent.flags &= ~NEAR_AGENT;
    let reach = DENSITY_REACH * agent.radius;
    let widest = bitcast<f32>(atomicLoad(&agent_grid[0]));
    let around = max(reach, 1.3 * (agent.radius + widest) + 2.0 * length(agent.velocity) * job.dt);
    let ahead = way * clamp(speed * pace_factor(agent), reach, FURTHEST_SIGHT * agent.radius);
    let most = vec2f(WORLD_EDGE / 64.0);
    let low = max(min(vec2f(-around), ahead - 3.0 * agent.radius), -most);
    let high = min(max(vec2f(around), ahead + 3.0 * agent.radius), most);
    let first = agent_cell(agent.position + to_fixed(lifted(low, 0.0)));
    let last = agent_cell(agent.position + to_fixed(lifted(high, 0.0)));
    for (var cell = first; cell.y <= last.y && !has(agent.flags, AGENT_ISOLATED);) {
        var other = atomicLoad(&agent_grid[cell_head(cell)]) - 1u;
        for (; other != NONE; other = agent_capsules[other].next) {
            let position = agent_capsules[other].position;
            let apart = offset(agent.position, position);
            // Cells share slots, so an agent counts only when it is met under its own.
            let is_near = other != my_id && all(agent_cell(position) == cell) && all(apart.xz > low)
                && all(apart.xz < high) && apart.y < agent.height && -apart.y < agent_capsules[other].height;
            if is_near && all((agent.layers & agent_capsules[other].layers.yx) != vec2u(0u)) {
                visit_agent(other, apart, way);
            }
        }
        cell = select(vec2u(cell.x + 1u, cell.y), vec2u(first.x, cell.y + 1u), cell.x >= last.x);
    }
    // The kernel is a cone, and the agent counts itself.
    let densities = (1.0 + vec2f(sums.xy) * SUM_UNIT) * 3.0 / (radians(180.0) * reach * reach);
    crowding.density = densities.x;
    crowding.density_ahead = densities.y;
    crowding.sidestep = f32(sums.z) * SUM_UNIT;
    agent_capsules[my_id].near = near;
    agent_capsules[my_id].near_count = near_count;
}
