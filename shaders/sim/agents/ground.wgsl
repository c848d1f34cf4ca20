// Keeps an agent on the ground, or lets it fall.
#import sim/agents/caster
#import sim/agents/gait

// In heights: it lands on its feet from a lower drop.
const SAFE_DROP = 0.5;
// The furthest that it crouches to reach the ground, in steps, and how fast in m/s.
const DEEPEST_CROUCH = 0.8;
const CROUCHING_SPEED = 2.0;
// Seconds in which one who is getting up comes down from what it lay on.
const SETTLING_TIME = 0.6;

struct Ground {
    // Over the agent's feet, or -APART.
    height: f32,
    normal: vec3f,
}

fn ground_at(position: vec3i) -> Ground {
    let feet = f32(position.y) * POSITION_UNIT;
    var ground = Ground(agent.floor_height + agent.floor_velocity.y * job.dt - feet, vec3f(0.0, 1.0, 0.0));
    if job.has_ground != 0u {
        ground.height = max(ground.height, -feet);
    }
    if LEVEL {
        let depth = agent.step_height + SAFE_DROP * agent.height;
        let start = position + to_fixed(vec3f(0.0, agent.step_height, 0.0));
        let hit = cast_at_level(start, vec3f(0.0, -depth, 0.0), as_caster(agent));
        if hit.share <= 1.0 && agent.step_height - hit.share * depth >= ground.height {
            ground = Ground(agent.step_height - hit.share * depth, hit.normal);
        }
    }
    return ground;
}

// Walls keep it from crossing the level, but for a corner that has more of them than it can list.
fn crosses_level(step: vec2f) -> bool {
    if !LEVEL {
        return false;
    }
    let middle = agent.position + to_fixed(vec3f(0.0, 0.5 * (agent.step_height + agent.height), 0.0));
    let hit = cast_at_level(middle, lifted(step + unit_or_zero(step) * 0.3 * agent.radius, 0.0), as_caster(agent));
    return hit.share <= 1.0 && hit.normal.y < WALKABLE;
}

fn rise_for(ground: Ground) -> f32 {
    let was_airborne = has(me.flags, AIRBORNE);
    let is_held = has(agent.flags, HANGS);
    let is_near = ground.height > -agent.step_height && ground.normal.y > WALKABLE;
    if is_held || agent.gravity == 0.0 {
        me.flags &= ~AIRBORNE;
        return max(select(0.0, me.playing.travel.y * job.dt, has(agent.flags, CLIP_LOOPS)), ground.height);
    }
    // It has yet to see any prop that it may be on.
    if has(agent.flags, JUST_STOOD) {
        return max(ground.height, 0.0);
    }
    if !was_airborne && (is_near || has(agent.flags, HAS_FOOTHOLD)) {
        return select(0.0, ground.height, is_near);
    }
    if !was_airborne {
        agent.velocity += agent.floor_velocity;
    }
    agent.velocity.y += agent.gravity * job.dt;
    let lands = agent.velocity.y * job.dt <= ground.height;
    let is_safe = ground.height > -SAFE_DROP * agent.height && ground.normal.y > WALKABLE;
    agent.flags |= select(OVERCOME, 0u, is_safe);
    me.flags = with_bits(me.flags, AIRBORNE, !lands || !is_safe);
    let rise = max(agent.velocity.y * job.dt, ground.height);
    agent.velocity.y = select(agent.velocity.y, 0.0, lands);
    return rise;
}

// Returns the normal of the ground.
fn make_move(step: vec2f) -> vec3f {
    let position = agent.position + to_fixed(lifted(step, 0.0));
    let ground = ground_at(position);
    let is_too_steep = ground.normal.y < WALKABLE && ground.height > 0.0;
    if is_too_steep || crosses_level(step) {
        agent.velocity = vec3f(0.0, agent.velocity.y, 0.0);
        return vec3f(0.0, 1.0, 0.0);
    }
    let rise = rise_for(ground);
    agent.position = position + to_fixed(vec3f(0.0, rise, 0.0));
    if any(abs(offset(vec3i(0), agent.position)) > vec3f(WORLD_EDGE)) {
        agent.flags |= OVERCOME;
    }
    let is_carried = has(me.flags, AIRBORNE) || has(agent.flags, HANGS | JUST_STOOD) || agent.gravity == 0.0;
    agent.level += select(agent.floor_velocity.y * job.dt, rise, is_carried);
    return ground.normal;
}

// Smooths stairs out, and crouches as far as its legs need.
fn follow_ground() {
    let feet = foot_height(agent);
    let pace = pace_factor(agent);
    let time = select(LEVELLING_TIME, SETTLING_TIME, has(agent.flags, RISING) && agent.level > feet);
    let smoothed = mix(agent.level, feet, min(job.dt / (time * pace), 1.0));
    let highest = max(agent.highest_level + agent.floor_velocity.y * job.dt, feet - DEEPEST_CROUCH * agent.step_height);
    agent.level = min(smoothed, max(highest, agent.level - CROUCHING_SPEED * pace * job.dt));
}

// One with more than two legs pitches with the ground between its feet.
fn follow_slope(walker: Walker) {
    let ends = walker.wheelbase * agent.scale;
    var heights = vec2f(0.0);
    for (var end = 0u; LEVEL && end < 2u && ends.y > ends.x; end++) {
        let reach = agent.step_height + abs(ends[end]);
        let place = agent.position + to_fixed(lifted(turned_by(walker.forward, agent.heading) * ends[end], 0.0));
        let height = level_height(place, reach, reach, as_caster(agent));
        let lowest = select(-APART, -foot_height(agent), job.has_ground != 0u);
        let found = max(select(height, -APART, height == APART), lowest);
        heights[end] = select(0.0, found, abs(found) < reach);
    }
    let slope = clamp((heights.y - heights.x) / max(ends.y - ends.x, 1e-6), -1.0, 1.0);
    agent.slope = mix(agent.slope, slope, min(job.dt / (2.0 * LEVELLING_TIME * pace_factor(agent)), 1.0));
}
