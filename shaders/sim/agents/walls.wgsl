// The level and the props that stand in an agent's way, as upright planes.
#import collide/capsule_triangle
#import sim/agents/caster
#import sim/agents/steering

// People turn their shoulders to a wall, so they come within this share of their radius.
const WALL_SHARE = 0.82;
// The metres that it keeps from a wall besides, for each m/s; and the furthest that it minds one beside it.
const CLEARANCE_PER_SPEED = 0.06;
const WALL_REACH = 0.25;
// It nears a wall no faster than leaves it this many seconds.
const WALL_TIME = 0.25;
// The metres ahead that it looks for a way round, and the angle between the ways that it tries.
const DETOUR_REACH = 2.5;
const DETOUR_ANGLE = 0.45;
// A wall within this many metres can block it.
const BLOCKING_GAP = 0.1;
// Normals with a larger cosine between them are of one wall.
const SAME_WALL = 0.95;

struct Barrier {
    // Toward the agent, or zero.
    normal: vec2f,
    gap: f32,
    // Where it touches, over the agent's feet.
    height: f32,
}

const MAX_BARRIERS = MAX_WALLS - MAX_OBSTACLES;

var<private> barriers: array<Barrier, MAX_BARRIERS>;
var<private> barrier_count: u32;
// The wall that it is heading for.
var<private> barrier_ahead: Barrier;

// Whether a point of a steep face is within a step of the ground in front of it, as on stairs.
fn is_step(point: vec3f, normal: vec2f) -> bool {
    let before = agent.position + to_fixed(point + lifted(normal * 0.1 * agent.radius, 0.0));
    let hit = cast_at_level(before, vec3f(0.0, -agent.step_height, 0.0), as_caster(agent));
    return hit.share <= 1.0 && hit.normal.y > WALKABLE;
}

// The first wall along a way, and the distance to it; or else that range.
fn feel(way: vec2f, range: f32) -> Barrier {
    let height = 1.2 * agent.step_height;
    if LEVEL {
        let start = agent.position + to_fixed(vec3f(0.0, height, 0.0));
        let hit = cast_at_level(start, lifted(way * range, 0.0), as_caster(agent));
        let normal = unit_or_zero(hit.normal.xz);
        if hit.share <= 1.0 && hit.normal.y < WALKABLE && !is_step(lifted(way * range * hit.share, height), normal) {
            return Barrier(normal, range * hit.share, height);
        }
    }
    return Barrier(vec2f(0.0), range, height);
}

// Returns the nearest way that is open, if it has somewhere to get to. With none it goes straight on, and slides.
fn look_ahead(way: vec2f, speed: f32) -> vec2f {
    let stopping = dot(agent.velocity.xz, agent.velocity.xz) / (2.0 * EASY_BRAKING) + 2.0 * agent.radius;
    let to_goal = select(length(level_offset(agent.position, agent.goal)), UNLIMITED, agent.order == ORDER_FLEE);
    let needed = select(min(DETOUR_REACH * length_factor(agent), to_goal), 0.0, agent.order == NO_ORDER);
    var side = select(1.0, -1.0, dot(agent.way, left_of(way)) < 0.0);
    for (var attempt = 0u; LEVEL && attempt < 5u; attempt++) {
        let tried = turned_by(way, side * DETOUR_ANGLE * f32((attempt + 1u) / 2u));
        let seen = feel(tried, max(needed, stopping));
        if attempt == 0u || seen.gap >= needed {
            barrier_ahead = Barrier(seen.normal, -seen.gap * dot(seen.normal, tried) - agent.radius, 0.0);
        }
        if seen.gap >= needed {
            return tried;
        }
        side = select(-side, side, attempt == 0u);
    }
    return way;
}

// For a capsule that is in metres from the agent's feet.
fn visit_contact(touch: ContactPoint) {
    let level_share = length(touch.normal.xz);
    let is_wall = select(touch.point.y > agent.step_height, touch.normal.y < WALKABLE, touch.is_face);
    if !is_wall || level_share < 0.3 {
        return;
    }
    let found = Barrier(touch.normal.xz / level_share, gap_of(touch) / level_share, touch.point.y);
    var place = 0u;
    var furthest = 0u;
    for (; place < barrier_count && dot(barriers[place].normal, found.normal) < SAME_WALL; place++) {
        furthest = select(furthest, place, barriers[place].gap > barriers[furthest].gap);
    }
    place = select(place, furthest, place == MAX_BARRIERS);
    if place == barrier_count || found.gap < barriers[place].gap {
        barriers[place] = found;
    }
    barrier_count = max(barrier_count, place + 1u);
}

fn search_level() {
    let radius = WALL_SHARE * agent.radius;
    let reach = WALL_REACH * length_factor(agent) + length(agent.velocity.xz + agent.floor_velocity.xz) * job.dt;
    let low = 1.05 * agent.step_height;
    let half = 0.5 * max(0.9 * agent.height - radius - low, 0.0);
    let centre = vec3f(0.0, low + half, 0.0);
    // The box leaves out what is under its knees.
    let extents = vec3f(radius + reach, half + 0.5 * radius, radius + reach);
    var walk = start_walk(agent.position, centre + vec3f(0.0, 0.5 * radius, 0.0), extents, vec3f(0.0));
    for (var row = next_triangle(&walk); row != NONE; row = next_triangle(&walk)) {
        let triangle = triangle_at(row, agent.position);
        let is_slope = triangle.backing == BACKING_EARTH && triangle.normal.y > WALKABLE;
        if !is_slope && surfaces_meet(as_caster(agent), piece_surface(triangle.piece)) {
            collide_capsule_triangle(centre, vec3f(0.0, half, 0.0), radius, triangle, vec3f(0.0), reach);
        }
    }
}

fn wall_of(normal: vec2f, gap: f32, speed: f32) -> Wall {
    return Wall(normal, min(-gap, PARTING_SPEED * pace_factor(agent) * job.dt) + speed * job.dt, 0.0);
}

fn find_walls() {
    if LEVEL {
        search_level();
    }
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        let obstacle = agents[my_id].obstacles[index];
        agent_capsules[my_id].walls[index] = wall_of(obstacle.normal, obstacle.gap, obstacle.speed);
    }
    for (var index = 0u; index < barrier_count; index++) {
        let barrier = barriers[index];
        let away = barrier.gap + WALL_SHARE * agent.radius;
        let may_be_stairs = barrier.height < 1.1 * agent.step_height + away;
        if may_be_stairs && is_step(lifted(-barrier.normal * away, barrier.height), barrier.normal) {
            barriers[index] = Barrier();
        }
        agent_capsules[my_id].walls[MAX_OBSTACLES + index] = wall_of(barriers[index].normal, barriers[index].gap, 0.0);
    }
    agent_capsules[my_id].wall_count = MAX_OBSTACLES + barrier_count;
    let is_ahead = any(barrier_ahead.normal != vec2f(0.0)) && barrier_ahead.gap < 0.5 * agent.height;
    agent.flags = with_bits(agent.flags, NEAR_WALL, is_ahead || barrier_count > 0u);
}

fn can_push(obstacle: Obstacle) -> bool {
    return obstacle.prop != NONE && agents[obstacle.prop].mass < 2.0 * agent.mass;
}

// Whether what it cannot push leaves it under a share of this velocity.
fn is_walled_in(velocity: vec2f, share: f32) -> bool {
    let within = BLOCKING_GAP * length_factor(agent);
    var left = velocity;
    for (var index = 0u; index < MAX_OBSTACLES + barrier_count; index++) {
        let wall = agent_capsules[my_id].walls[index];
        let is_fixed = index >= MAX_OBSTACLES || !can_push(agents[my_id].obstacles[index]);
        left -= wall.normal * select(0.0, min(dot(left, wall.normal), 0.0), is_fixed && -wall.least_move < within);
    }
    return dot(left, velocity) < share * share * dot(velocity, velocity);
}

// `speed` is the wall's own, along its normal. One with somewhere to get to keeps some of its pace as it slides.
fn slowed_for(velocity: vec2f, normal: vec2f, gap: f32, speed: f32) -> vec2f {
    let free = gap - CLEARANCE_PER_SPEED * pace_factor(agent) * length(agent.velocity.xz);
    let fastest = min(free / (WALL_TIME * pace_factor(agent)), sqrt(2.0 * EASY_BRAKING * max(free, 0.0)));
    let slid = velocity + normal * max(speed - fastest - dot(velocity, normal), 0.0);
    let gain = clamp(length(velocity) / max(length(slid), 1e-3), 1.0, 1.5);
    return slid * select(gain, 1.0, agent.order == NO_ORDER);
}

fn clear_of_walls(wanted: vec2f) -> vec2f {
    var velocity = slowed_for(wanted, barrier_ahead.normal, barrier_ahead.gap, 0.0);
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        let obstacle = agents[my_id].obstacles[index];
        let into = max(-dot(velocity, obstacle.normal), 0.0);
        let goes_round = agent.order != NO_ORDER && abs(obstacle.way_round) < DETOUR_REACH * length_factor(agent);
        if goes_round {
            velocity += (left_of(obstacle.normal) * sign(obstacle.way_round) + 0.8 * obstacle.normal) * into;
        }
        if !can_push(obstacle) {
            let speed = obstacle.speed - dot(agent.floor_velocity.xz, obstacle.normal);
            velocity = slowed_for(velocity, obstacle.normal, obstacle.gap, speed);
        }
    }
    for (var index = 0u; index < barrier_count; index++) {
        velocity = slowed_for(velocity, barriers[index].normal, barriers[index].gap, 0.0);
    }
    return velocity;
}
