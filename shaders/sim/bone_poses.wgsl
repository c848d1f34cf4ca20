// Writes each body's bone in the form that hosts are promised, whatever the solver's own. One invocation is one
// ragdoll.
#import common/body
#import common/ragdoll
#import sim/overflow

struct BonePose {
    position: vec3f,
    scale: f32,
    rotation: vec4f,
    ragdoll: u32,
    rig: u32,
    body: u32,
    asleep: u32,
}

struct Viewpoint {
    // What positions count from, as the nearest place in the world and the metres from it.
    nearest: vec3i,
    row_length: u32,
    beyond: vec3f,
    lanes: u32,
    // The steps that have been asked for, and the substeps in each.
    steps: u32,
    substeps: u32,
}

var<uniform> viewpoint: Viewpoint;
var<storage, read> bodies: array<Body>;
var<storage, read> next_bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read> ragdolls: array<Ragdoll>;
var<storage, read_write> poses: array<BonePose>;
var<storage, read_write> posed_step: u32;

// The steps that have been taken, which are fewer than were asked for while one has overflowed.
fn steps_taken() -> u32 {
    return select(viewpoint.steps, overflow.step, has_overflowed());
}

// Each substep swaps the two copies.
fn current_body(lane: u32) -> Body {
    if ((viewpoint.steps - steps_taken()) & viewpoint.substeps & 1u) != 0u {
        return next_bodies[lane];
    }
    return bodies[lane];
}

// Unlike `offset`, it does not wrap between places at opposite edges of the world.
fn from_viewpoint(position: vec3i) -> vec3f {
    let halves = (position >> vec3u(1u)) - (viewpoint.nearest >> vec3u(1u));
    return vec3f(halves) * (2.0 * POSITION_UNIT) - viewpoint.beyond;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = (id.x + id.y * viewpoint.row_length) * 64u + local;
    if index == 0u {
        posed_step = steps_taken();
    }
    if index >= arrayLength(&ragdolls) {
        return;
    }
    let first = ragdolls[index].first_lane;
    var end = viewpoint.lanes;
    if index + 1u < arrayLength(&ragdolls) {
        end = ragdolls[index + 1u].first_lane;
    }
    let count = templates[template_of(current_body(first).info)].body_count;
    for (var lane = first; lane < end; lane++) {
        let body = current_body(lane);
        var pose = BonePose();
        if lane - first < count && (body.info & (LIVE | FAULTS)) == LIVE {
            let kind = template_of(body.info);
            let rotation = compose(body.rotation, conjugate(templates[kind].frame_rotation));
            let origin = from_viewpoint(body.position) - rotate(rotation, templates[kind].frame_position * body.scale);
            let asleep = u32(has(body.info, ASLEEP));
            pose = BonePose(origin, body.scale, rotation, index, ragdolls[index].rig, lane - first, asleep);
        }
        poses[lane] = pose;
    }
}
