// Makes each agent's move, keeps it on the ground, and puts its owner and its clip in step with it.
// One invocation is one ragdoll.
#import collide/level
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/capsule
#import sim/agents/gait
#import sim/agents/grid
#import sim/animate/root_motion

var<uniform> page: Page;
var<storage, read_write> ragdolls: array<Ragdoll>;

// In m/s²: its feet make up for pushes at this rate.
const RECOVERY = 7.0;
// The share of a collision that topples it which is left for its bodies to have.
const UNSPENT_SHARE = 0.6;
// Seconds over which the crush force is averaged, and in which its clip's level follows the ground.
const CRUSH_TIME = 0.25;
const LEVELLING_TIME = 0.12;
// In heights: it lands on its feet from a lower drop.
const SAFE_DROP = 0.5;
// The furthest that it crouches to reach the ground, in steps, and how fast in m/s.
const DEEPEST_CROUCH = 0.8;
const CROUCHING_SPEED = 2.0;
// It turns to its way in this many seconds, at no more than so many rad/s, once it wants to go at so many m/s.
const FACING_TIME = 0.12;
const FASTEST_TURN = 6.0;
const FACING_SPEED = 0.15;

fn as_caster() -> Surface {
    return Surface(vec2f(0.0), agent.layers.x, agent.layers.y);
}

// Gives each prop that it has run into its share of the impulse. Returns the velocity that the agent keeps by that.
fn push_obstacles(id: u32) -> vec2f {
    var kept = vec2f(0.0);
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        let wall = agent_capsules[id].walls[index];
        let prop = agents[id].obstacles[index].prop;
        if wall.pushed > 0.0 && prop != NONE {
            let gain = -wall.normal * wall.pushed / job.dt * agent.mass / (agent.mass + agents[prop].mass);
            let units = bitcast<vec2u>(vec2i(round(shortened(gain, 100.0) / PUSH_UNIT)));
            atomicAdd(&agent_grid[push_word(prop, 0u)], units.x);
            atomicAdd(&agent_grid[push_word(prop, 1u)], units.y);
            kept += gain;
        }
    }
    return kept;
}

// Turns what its contacts did to its move into velocity, force and loss of balance.
fn take_contacts(id: u32, step: vec2f) {
    var load = agent_capsules[id].load;
    var shove = agent_capsules[id].shove;
    for (var index = 0u; index < agent_capsules[id].wall_count; index++) {
        let wall = agent_capsules[id].walls[index];
        load += wall.pushed;
        if index < MAX_OBSTACLES {
            let obstacle = agents[id].obstacles[index];
            shove += wall.normal * clamp(obstacle.speed * job.dt, 0.0, wall.pushed);
            // Caught between a prop and a wall.
            agent.flags |= select(0u, OVERCOME, obstacle.gap < -0.6 * agent.radius && obstacle.speed > 0.0);
        }
    }
    let correction = step - agent_capsules[id].free_move;
    agent.velocity += lifted(correction / job.dt + push_obstacles(id), 0.0);
    // A wall that it walks into does not unbalance it, and one that it is pressed against bears the push.
    let jolt = shortened(shove, length(correction)) / job.dt;
    agent.stumble = shortened(agent.stumble, max(length(agent.stumble) - RECOVERY * job.dt, 0.0)) + jolt;
    agent.unspent = -UNSPENT_SHARE * jolt;
    me.bump = length(jolt) * agent.mass;
    let squeeze = 0.5 * max(load - length(correction), 0.0) * agent.mass / (job.dt * job.dt);
    me.crush = mix(me.crush, squeeze, min(job.dt / CRUSH_TIME, 1.0));
    agent.peak_crush = max(agent.peak_crush, me.crush);
}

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
        let hit = cast_at_level(start, vec3f(0.0, -depth, 0.0), as_caster());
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
    let hit = cast_at_level(middle, lifted(step + unit_or_zero(step) * 0.3 * agent.radius, 0.0), as_caster());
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
    let feet = f32(agent.position.y) * POSITION_UNIT;
    let pace = pace_factor(agent);
    let smoothed = mix(agent.level, feet, min(job.dt / (LEVELLING_TIME * pace), 1.0));
    let highest = max(agent.highest_level + agent.floor_velocity.y * job.dt, feet - DEEPEST_CROUCH * agent.step_height);
    agent.level = min(smoothed, max(highest, agent.level - CROUCHING_SPEED * pace * job.dt));
}

fn face(wanted: vec2f, forward: vec2f) {
    let pace = pace_factor(agent);
    var turn = agent.floor_spin * job.dt;
    if length(wanted) > FACING_SPEED * pace {
        let left = wrapped(heading_of(wanted) - heading_of(forward) - agent.heading);
        let most = FASTEST_TURN / pace * job.dt;
        turn += clamp(left * min(job.dt / (FACING_TIME * pace), 1.0), -most, most);
    }
    agent.heading = wrapped(agent.heading + turn);
}

// One that is getting up lies along the slope at first.
fn place_owner(walker: Walker, normal: vec3f) {
    me.rotation = vec4f(0.0, sin(0.5 * agent.heading), 0.0, cos(0.5 * agent.heading));
    if has(agent.flags, RISING) {
        let lying = 1.0 - smoothstep(0.35, 0.8, me.playing.time / me.playing.duration);
        me.rotation = compose(tilt_to(normalize(mix(vec3f(0.0, 1.0, 0.0), normal, lying))), me.rotation);
    }
    me.rotation = normalize(me.rotation);
    me.position = agent.position - to_fixed(rotate(me.rotation, walker.base * agent.scale));
    me.position.y += to_fixed(vec3f(agent.level - f32(agent.position.y) * POSITION_UNIT)).y;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) local: u32) {
    let id = ragdoll_in(page, workgroup, local);
    if has_overflowed() || id == NONE || !has(agents[id].flags, AGENT_ACTIVE) {
        return;
    }
    agent = agents[id];
    me = ragdolls[id];
    let walker = walker_at(agent.walker);
    let step = agent_capsules[id].moves[0];
    take_contacts(id, step);
    let normal = make_move(step);
    follow_ground();
    face(agent_capsules[id].wanted, clip_forward(walker));
    follow_speed(walker, length(agent_capsules[id].wanted));
    place_owner(walker, normal);
    agents[id] = agent;
    ragdolls[id] = me;
    report_truncated_loops();
}
