// How much of a blast the level keeps from a ragdoll.
#import collide/level
#import sim/control/action
#import sim/control/ragdoll_lanes

// In radii of the blast: how far under any surface it counts as buried, and the bumps that it clears.
const BURIAL_DEPTH = 0.25;
const BLAST_CLEARANCE = 0.04;

// Where its rays start. A blast is often put under the ground, so as to throw things up.
fn open_centre(action: Action, caster: Surface) -> vec3i {
    let depth = min(BURIAL_DEPTH * action.numbers.x, WORLD_EDGE / 64.0);
    let is_inside = is_inside_level(action.position, caster);
    var above = APART;
    // In a solid or in earth it may be as deep as it reaches. A nearer surface comes first, since that may be roofed.
    for (var tries = 0u; tries <= u32(is_inside) && above == APART; tries++) {
        above = level_height(action.position, select(depth, depth / BURIAL_DEPTH, tries > 0u), 0.0, caster);
    }
    let floor = level_height(action.position, 0.0, depth, caster);
    let over_ground = select(APART, f32(action.position.y) * POSITION_UNIT, job.has_ground != 0u);
    let has_floor = !is_inside && (floor != APART || (over_ground >= 0.0 && over_ground < depth));
    let rise = select(max(select(above, 0.0, above == APART), -min(over_ground, 0.0)), 0.0, has_floor);
    return action.position + to_fixed(vec3f(0.0, rise + min(BLAST_CLEARANCE * action.numbers.x, 0.3), 0.0));
}

// From 0 to 1: the share of its root, its lowest body and its highest that the blast has in sight.
fn exposure_to(action: Action) -> f32 {
    let root = bodies[me.first_lane];
    let size = templates[template_of(root.info)].rig_size * root.scale;
    if !LEVEL || length(far_offset(action.position, root.position)) > action.numbers.x + size {
        return 1.0;
    }
    var lanes = vec3u(me.first_lane);
    for (var index = me.first_lane; index < me.first_lane + my_bodies; index++) {
        lanes.y = select(lanes.y, index, bodies[index].position.y < bodies[lanes.y].position.y);
        lanes.z = select(lanes.z, index, bodies[index].position.y > bodies[lanes.z].position.y);
    }
    let layers = templates[template_of(root.info)].volume.layers;
    let caster = Surface(vec2f(0.0), layers.x, layers.y);
    let centre = open_centre(action, caster);
    var seen = 0.0;
    for (var ray = 0u; ray < 3u; ray++) {
        seen += f32(cast_at_level(centre, far_offset(centre, bodies[lanes[ray]].position), caster).share > 1.0);
    }
    return seen / 3.0;
}
