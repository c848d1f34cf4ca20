// Measures the errors of the present state and changes nothing in it. Overlaps come from a fresh search,
// not from the solver's pairs, so one that the solver missed still shows. One invocation is one lane.
#import common/mark
#import sim/job
#import sim/joint_geometry
#import sim/stall
#import sim/broad/body_search
#import sim/measure/overlap
#import sim/measure/tally

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read_write> marks: array<Mark>;

const WANTED_MARKS = 0u;

// At a ragdoll's first lane, whether any of its bodies has crossed the ground or the level.
var<workgroup> crossed: array<atomic<u32>, LANES>;

var<private> me: Body;
// The gap, and the angle past a limit.
var<private> joint_errors: vec2f;

fn visit_body(index: u32) {
    let other = bodies[index];
    if can_collide(me.info, other.info) {
        measure_overlap(me, other);
    }
}

// How far a joint is beyond a limit, unless that is a soft one.
fn hard_excess(limited: Coordinate, response: Response) -> f32 {
    return select(excess(limited.room), 0.0, response.is_soft != 0u && limited.half_range > 0.0);
}

fn measure_joint(joint: JointTemplate, first_of_ragdoll: u32) {
    let parent = bodies[first_of_ragdoll + joint.parent];
    let child = bodies[first_of_ragdoll + joint.child];
    // Between two controlled bodies a joint does nothing.
    if has(parent.info & child.info, CONTROLLED) {
        return;
    }
    let geometry = joint_geometry(joint, parent, child);
    var gap = geometry.gap;
    if SLIDING {
        let is_soft = vec3<bool>(joint.linear_response.is_soft != 0u) & (joint.linear_range > vec3f(0.0));
        let beyond = abs(gap * to_matrix(geometry.parent_frame)) - joint.linear_range * child.scale;
        gap = select(max(beyond, vec3f(0.0)), vec3f(0.0), is_soft);
    }
    count(SUM_JOINTS, 1u);
    joint_errors.x = length(gap);
    record(HISTOGRAM_GAP, joint_errors.x);
    if !ignores_limits(joint, child.info) {
        let swing = vec2f(
            hard_excess(geometry.swing[0], joint.swing_response),
            hard_excess(geometry.swing[1], joint.swing_response),
        );
        joint_errors.y = max(length(swing), hard_excess(geometry.twist, joint.twist_response));
        record(HISTOGRAM_LIMIT, joint_errors.y);
    }
}

// Returns whether the body has ever crossed the ground or the level.
fn measure_body(index: u32, kind: u32) -> bool {
    var mark = marks[index];
    if has(me.info, SOLID) {
        measure_static_overlap(me);
    }
    if has_ground() && has(me.info, SOLID) && meets_ground(me) {
        let is_under = height_of(me) + core_of(me).y < -0.5 * core_of(me).w;
        mark.flags |= select(WAS_ABOVE, (mark.flags & WAS_ABOVE) * CROSSED, is_under);
        marks[index].flags = mark.flags;
    }
    search_bodies(index, me.info);
    count(SUM_BODIES, 1u);
    record(HISTOGRAM_OVERLAP, deepest);
    record(HISTOGRAM_SPEED, length(offset(mark.position, me.position)) / job.since_mark);
    // Each body adds its share of its ragdoll's height, raised by HEIGHT_BIAS to be positive.
    let share = templates[kind].mass_share * height_of(me) / HEIGHT_UNIT;
    count(SUM_HEIGHT, u32(i32(round(share)) + i32(HEIGHT_BIAS)));
    return has(mark.flags, CROSSED);
}

fn stir(state: vec2u, word: u32) -> vec2u {
    let stirred = (state ^ vec2u(word)) * vec2u(0x9e3779b1u, 0x85ebca6bu);
    return (stirred ^ (stirred >> vec2u(15u, 13u))) + state.yx;
}

fn hash_body(index: u32) -> vec2u {
    let words = array(
        vec4u(vec3u(me.position), me.info),
        bitcast<vec4u>(me.rotation),
        bitcast<vec4u>(vec4f(me.velocity, me.inverse_mass)),
        bitcast<vec4u>(vec4f(me.spin, me.scale)),
    );
    var state = stir(vec2u(1u, 2u), index);
    for (var row = 0u; row < 4u; row++) {
        state = stir(stir(stir(stir(state, words[row].x), words[row].y), words[row].z), words[row].w);
    }
    return stir(state, 0u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = workgroup_index(id);
    if stalled() || workgroup >= job.workgroups {
        return;
    }
    let index = workgroup * LANES + lane;
    me = bodies[index];
    let kind = template_of(me.info);
    let place = templates[kind].index;
    atomicStore(&crossed[lane], 0u);
    open_sums(lane);
    if has(me.info, LIVE) {
        let hash = hash_body(index);
        count(SUM_HASH_LOW, hash.x);
        count(SUM_HASH_HIGH, hash.y);
        count(SUM_BROKEN, u32(has(me.info, BROKEN)));
        if templates[kind].joint.colour != NONE && !has(me.info, BROKEN) {
            measure_joint(templates[kind].joint, index - place);
        }
        if place < templates[kind].body_count && measure_body(index, kind) {
            atomicStore(&crossed[lane - place], 1u);
        }
        marks[index].errors = vec3f(joint_errors, deepest);
        marks[index].contact_ends = contact_ends;
    }
    workgroupBarrier();
    if place == 0u {
        count(SUM_PRESENT, u32(has(me.info, LIVE)));
        count(SUM_ASLEEP, u32(has(me.info, LIVE) && has(me.info, ASLEEP)));
        count(SUM_CONTROLLED, u32(has(me.info, LIVE) && has(me.info, CONTROLLED)));
        count(SUM_NOT_FINITE, u32(has(me.info, NOT_FINITE)));
        count(SUM_LOST, u32(has(me.info, FAULTS)));
        count(SUM_TUNNELLED, atomicLoad(&crossed[lane]));
    }
    close_sums(lane);
}
