// Keeps each character that follows its animation, and is no agent, at the height over the level that it started at.
// One invocation is one ragdoll.
#import collide/level
#import sim/control/ragdoll_lanes

// Seconds in which the owner makes up a change of height, so that stairs do not jolt it.
const CLIMB_TIME = 0.06;
// The fastest that it goes down after walking off an edge, in m/s, and the metres that it looks down.
const FASTEST_DESCENT = 5.0;
const DEEPEST_LOOK = 200.0;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, SLEEPS) || (me.flags & (PRESENT | FOLLOWS_OWNER)) != (PRESENT | FOLLOWS_OWNER)
        || has(templates[template_at(0u)].flags, ON_PATH) || is_agent(bodies[me.first_lane].info) {
        return;
    }
    let layers = templates[template_at(0u)].volume.layers;
    var surface = level_height(me.position, step_height(), DEEPEST_LOOK, Surface(vec2f(0.0), layers.x, layers.y));
    report_truncated_loops();
    if job.has_ground != 0u {
        surface = max(select(surface, -APART, surface == APART), -f32(me.position.y) * POSITION_UNIT);
    }
    if surface == APART {
        return;
    }
    let clearance = select(-surface, me.clearance, has(me.flags, ON_LEVEL));
    let rise = max((surface + clearance) * min(job.dt / CLIMB_TIME, 1.0), -FASTEST_DESCENT * job.dt);
    ragdolls[my_id].position += to_fixed(vec3f(0.0, rise, 0.0));
    ragdolls[my_id].clearance = clearance;
    ragdolls[my_id].flags = me.flags | ON_LEVEL;
}
