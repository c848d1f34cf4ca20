// What the parts of `steer` share.
#import common/ragdoll
#import sim/agents/capsule
#import sim/agents/grid

var<storage, read_write> ragdolls: array<Ragdoll>;

var<private> agent: Agent;
var<private> my_id: u32;

// In m/s: a walk, and the range over which one becomes a run.
const WALKING_SPEED = 1.34;
const HURRYING_SPEEDS = vec2f(2.0, 3.5);
// In m/s²: it keeps the room that it needs to stop at this rate.
const EASY_BRAKING = 3.5;

// From 0 for a walker to 1 for a runner.
fn urgency(speed: f32) -> f32 {
    return saturate((speed / pace_factor(agent) - HURRYING_SPEEDS.x) / (HURRYING_SPEEDS.y - HURRYING_SPEEDS.x));
}
