// An agent is a controlled character as a whole: an upright capsule with its mass, which carries the animation.
#import common/body
#import sim/job
#import sim/agents/plane
#import sim/reactions/state

// A body that stood in its way when the last step ended.
struct Obstacle {
    // Toward the agent, or zero if there is none.
    normal: vec2f,
    gap: f32,
    // Along the normal.
    speed: f32,
    // The ragdoll, if it is a prop that can be pushed; or NONE.
    prop: u32,
    // Metres to its nearer end, toward the normal's left.
    way_round: f32,
}

struct Agent {
    // The point on the ground that it stands over.
    position: vec3i,
    flags: u32,
    // Over what it stands on.
    velocity: vec3f,
    heading: f32,
    // Where its order is taking it, or the point that it flees from.
    goal: vec3i,
    order: u32,
    // Of the body that it stands on, and that one's height from the origin; or -APART.
    floor_velocity: vec3f,
    floor_height: f32,
    // The direction that it has chosen.
    way: vec2f,
    // The changes of velocity that its feet are yet to make up for.
    stumble: vec2f,
    // The velocity that its bodies are to gain if it falls in the next step.
    unspent: vec2f,
    // Added to a foot's place for each metre that the clip has it ahead: see `sim/agents/gait`.
    stride_change: vec2f,
    // The number of its route, or of the crowd that it makes for.
    subject: u32,
    waypoint: u32,
    // The speed that the crowd round it allows.
    allowed_speed: f32,
    // Seconds for which it has been held up, or has lain still.
    waited: f32,
    // The clip that it was told to play, as in `Playback`.
    clip: u32,
    clip_speed: f32,
    // The heading that the clip's own root motion is along.
    course: f32,
    // Seconds until its bodies have come from where physics left them to the clip.
    blend_left: f32,
    // From the origin: the height that its clip is played at, and the highest from which its legs reach the ground.
    level: f32,
    highest_level: f32,
    floor_spin: f32,
    // The distance that its planted feet have slid, and the seconds for which they were planted.
    slid: f32,
    planted_for: f32,
    peak_density: f32,
    peak_crush: f32,
    // What `blend_left` began at.
    blend_time: f32,
    // The rise of the ground along it, if it has more than two legs.
    slope: f32,
    // How often it has been knocked down, and has got up.
    falls: u32,
    get_ups: u32,
    wound: Wound,
    fall: Fall,
    posture: Posture,
    footwork: Footwork,
    // The rest of the numbers are found afresh in each step. Every ragdoll has the first two.
    first_lane: u32,
    mass: f32,
    radius: f32,
    height: f32,
    step_height: f32,
    scale: f32,
    // Its rig's row in `clips`.
    walker: u32,
    gravity: f32,
    layers: vec2u,
    obstacles: array<Obstacle, MAX_OBSTACLES>,
}

var<storage, read_write> agents: array<Agent>;

// It keeps this share of its radius from a prop.
const PROP_SHARE = 0.9;
// Seconds in which its clip's level follows the ground.
const LEVELLING_TIME = 0.12;

// The constants of agents are for a person of HUMAN_SIZE. This is what a length is multiplied by.
fn length_factor(agent: Agent) -> f32 {
    return agent.height / HUMAN_SIZE;
}

// The same for a speed or a time. Accelerations are alike at any size.
fn pace_factor(agent: Agent) -> f32 {
    return sqrt(length_factor(agent));
}

fn is_getting_up(agent: Agent) -> bool {
    return has(agent.flags, RISING) || agent.blend_left > 0.0;
}

fn is_on_its_feet(agent: Agent) -> bool {
    return has(agent.flags, AGENT_ACTIVE) && !is_getting_up(agent);
}

// From the origin.
fn foot_height(agent: Agent) -> f32 {
    return f32(agent.position.y) * POSITION_UNIT;
}

// What its slope turns its owner by. `forward` is in model space.
fn tilt_along(agent: Agent, forward: vec2f) -> vec4f {
    return tilt_to(lifted(-agent.slope * turned_by(forward, agent.heading), 1.0));
}

// An invocation's ragdoll, or NONE.
fn ragdoll_in(page: Page, id: vec3u, local: u32) -> u32 {
    let index = workgroup_index(id) * 64u + local;
    return select(NONE, page.first_ragdoll + index, index < page.ragdolls);
}
