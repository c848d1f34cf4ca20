// What agents know of each other within a step. Nothing in it lasts to the next.
#import sim/agents/agent

// A plane that a move must keep to.
struct Wall {
    normal: vec2f,
    least_move: f32,
    // How far it has had to push.
    pushed: f32,
}

struct AgentCapsule {
    position: vec3i,
    // In the same slot of the grid, or NONE.
    next: u32,
    velocity: vec2f,
    // 0 if it is not an agent.
    radius: f32,
    height: f32,
    way: vec2f,
    mass: f32,
    crowd: u32,
    layers: vec2u,
    // Stands for the goal that it has arrived at; or NONE.
    arrival: u32,
    // The sum of the distances that others have pushed it by.
    load: f32,
    // Its move in this step. Each pass of `separate_agents` reads one and writes the other.
    moves: array<vec2f, 2>,
    // That move before any pass, and the velocity that it is steering for.
    free_move: vec2f,
    wanted: vec2f,
    // What the other agents have added to it.
    shove: vec2f,
    near_count: u32,
    wall_count: u32,
    // Those whom it may touch, nearest first.
    near: array<u32, MAX_NEAR>,
    // Its obstacles come first.
    walls: array<Wall, MAX_WALLS>,
}

var<storage, read_write> agent_capsules: array<AgentCapsule>;

// In m/s: the fastest that one who starts inside something comes out.
const PARTING_SPEED = 0.6;

fn arrival_key(goal: vec3i) -> u32 {
    return (u32(goal.x) * 0x9e3779b1u ^ u32(goal.z)) >> 1u;
}
