// Makes each agent's move, keeps it on the ground, and puts its owner and its clip in step with it.
// One invocation is one ragdoll.
#import sim/overflow
#import sim/truncated_loops
#import sim/agents/capsule
#import sim/agents/gait
#import sim/agents/grid
#import sim/agents/ground

var<uniform> page: Page;
var<storage, read_write> ragdolls: array<Ragdoll>;

// In m/s²: its feet make up for pushes at this rate.
const RECOVERY = 7.0;
// The share of a collision that topples it which is left for its bodies to have.
const UNSPENT_SHARE = 0.6;
// Seconds over which the crush force is averaged.
const CRUSH_TIME = 0.25;
// It turns to its way in this many seconds, at no more than so many rad/s, once it wants to go at so many m/s.
const FACING_TIME = 0.12;
const FASTEST_TURN = 6.0;
const FACING_SPEED = 0.15;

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
    me.rotation = normalize(compose(tilt_along(agent, walker.forward), me.rotation));
    me.position = agent.position - to_fixed(rotate(me.rotation, walker.base * agent.scale));
    me.position.y += to_fixed(vec3f(agent.level - foot_height(agent))).y;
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
    follow_slope(walker);
    face(agent_capsules[id].wanted, clip_forward(walker));
    follow_speed(walker, length(agent_capsules[id].wanted));
    place_owner(walker, normal);
    agents[id] = agent;
    ragdolls[id] = me;
    report_truncated_loops();
}
