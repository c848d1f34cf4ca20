// Lists the strokes that show skeletons and joint limits. One invocation is one lane's joint.
#import render/overlay/stroke_list
#import render/style
#import sim/joint_geometry

const BONE_COLOUR = 0xffffffu;
const PIVOT_COLOUR = 0x1c2430u;
const SWING_COLOUR = 0x20c060u;
const TWIST_COLOUR = 0x30a0ffu;
const POINTER_COLOUR = 0xffe040u;
const VIOLATED_COLOUR = 0xff2020u;
// In ragdoll sizes.
const CONE_LENGTH = 0.07;
const ARC_RADIUS = 0.045;
const CONE_STEPS = 20u;
const ARC_STEPS = 10u;
// Radians past a limit at which it turns red.
const VIOLATION = radians(1.0);
const HALF_TURN = 3.14159265;

fn about(axis: vec3f, angle: f32) -> vec4f {
    return vec4f(axis * sin(0.5 * angle), cos(0.5 * angle));
}

// Where X points at the edge of the swing, in the parent's frame, at a share of the way round.
fn on_rim(joint: JointTemplate, share: f32) -> vec3f {
    let angle = (2.0 * share - 1.0) * HALF_TURN;
    let way = vec2f(cos(angle), sin(angle));
    let stretched = select(way / max(abs(way.x), abs(way.y)), way, has(joint.flags, CONE));
    let swing = stretched * min(joint.angular_range.yz, vec2f(HALF_TURN));
    return x_axis(about(vec3f(0.0, swing / max(length(swing), 1e-9)), length(swing)));
}

fn draw_swing(joint: JointTemplate, geometry: JointGeometry, pivot: vec3f, reach: f32) {
    let is_violated = max(excess(geometry.swing[0].room), excess(geometry.swing[1].room)) > VIOLATION;
    let colour = select(SWING_COLOUR, VIOLATED_COLOUR, is_violated);
    var last = pivot + rotate(geometry.parent_frame, on_rim(joint, 0.0)) * reach;
    for (var step = 1u; step <= CONE_STEPS; step++) {
        let next = pivot + rotate(geometry.parent_frame, on_rim(joint, f32(step) / f32(CONE_STEPS))) * reach;
        stroke(last, next, colour, 1.5);
        if step % (CONE_STEPS / 4u) == 0u {
            stroke(pivot, next, colour, 1.0);
        }
        last = next;
    }
    stroke(pivot, pivot + x_axis(compose(geometry.parent_frame, geometry.relative)) * reach, POINTER_COLOUR, 2.0);
}

// The arc lies square to the child's X, so that its Y stays within it.
fn draw_twist(range: f32, geometry: JointGeometry, pivot: vec3f, radius: f32) {
    let colour = select(TWIST_COLOUR, VIOLATED_COLOUR, excess(geometry.twist.room) > VIOLATION);
    let child_frame = compose(geometry.parent_frame, geometry.relative);
    var last = pivot;
    for (var step = 0u; step <= ARC_STEPS; step++) {
        let angle = range * (2.0 * f32(step) / f32(ARC_STEPS) - 1.0) - twist_of(geometry.relative);
        let next = pivot + rotate(child_frame, vec3f(0.0, cos(angle), sin(angle))) * radius;
        stroke(last, next, colour, 1.5);
        last = next;
    }
    stroke(last, pivot, colour, 1.5);
    stroke(pivot, pivot + rotate(child_frame, vec3f(0.0, radius, 0.0)), POINTER_COLOUR, 2.0);
}

fn draw_joint(lane: u32) {
    let kind = template_of(bodies[lane].info);
    let joint = templates[kind].joint;
    if joint.colour == NONE || has(bodies[lane].info, BROKEN) {
        return;
    }
    let root = lane - templates[kind].index;
    let parent = bodies[root + joint.parent];
    let child = bodies[root + joint.child];
    let geometry = joint_geometry(joint, parent, child);
    let pivot = from_anchor(view.eye, child.position) + geometry.child_arm;
    if has(style.overlays, SKELETONS) {
        stroke(from_anchor(view.eye, parent.position), pivot - geometry.gap, BONE_COLOUR, 2.5);
        stroke(pivot - geometry.child_arm, pivot, BONE_COLOUR, 2.5);
        stroke(pivot, pivot, PIVOT_COLOUR, 6.0);
    }
    let range = joint.angular_range;
    if has(style.overlays, LIMITS) && any(range.yz > vec2f(0.0)) && any(range.yz < vec2f(UNLIMITED)) {
        draw_swing(joint, geometry, pivot, CONE_LENGTH * size_of_ragdoll(child));
    }
    if has(style.overlays, LIMITS) && range.x > 0.0 && range.x < UNLIMITED {
        draw_twist(range.x, geometry, pivot, ARC_RADIUS * size_of_ragdoll(child));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var lane = id.x; lane < arrayLength(&bodies); lane += groups.x * WORKGROUP_SIZE) {
        if is_marked(lane) {
            draw_joint(lane);
        }
    }
}
