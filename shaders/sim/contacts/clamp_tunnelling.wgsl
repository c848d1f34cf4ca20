// Ends a step in a world with a level. A body that was thrown in the middle of the step can reach a triangle that
// it had no contact with. If its core went through one, it is put back; one that is still through is marked as
// having tunnelled. One invocation is one active lane.
#import collide/level
#import common/measurement
#import sim/active_list
#import sim/truncated_loops
#import sim/overflow
#import sim/contacts/solid
#import sim/contacts/statics

var<storage, read_write> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> measurements: array<Measurement>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = active_lane(workgroup_index(id), local);
    if has_overflowed() || lane == NONE {
        return;
    }
    let index = body_in_page(lane);
    let base = base_in_page(lane);
    let me = bodies[index];
    let statics = load_statics(base);
    let core = core_of(me);
    let layers = filter_of(me);
    var travel = offset(statics.start, me.position) + core.xyz;
    var can_be_moved = me.inverse_mass > 0.0 && !XPBD;
    let is_moving = (me.info & (LIVE | SOLID | ASLEEP)) == (LIVE | SOLID) && can_tunnel(me);
    while is_moving && length(travel) > statics.clearance {
        let hit = cast_at_level(statics.start, travel, Surface(PLAIN_MATERIAL, layers.x, layers.y));
        if hit.share > 1.0 {
            break;
        }
        if !can_be_moved {
            measurements[index].flags |= CROSSED;
            break;
        }
        can_be_moved = false;
        travel *= max(hit.share + core.w / dot(travel, hit.normal), 0.0);
        let velocity = solver_state[slot(base, COLUMN_VELOCITY)].value;
        let stopped = velocity - hit.normal * min(dot(velocity, hit.normal), 0.0);
        bodies[index].position = statics.start + to_fixed(travel - core.xyz);
        bodies[index].velocity = me.velocity + stopped - velocity;
        solver_state[slot(base, COLUMN_VELOCITY)].value = stopped;
    }
    report_truncated_loops();
}
