// Where a joint stands against its limits. The child frame's rotation in the parent frame is a twist
// about X followed by a swing, whose rotation vector (0, y, z) the limits bound.
#import common/body

// One angle of a joint, and the spin of the child over the parent that raises it at 1 rad/s.
struct Coordinate {
    axis: vec3f,
    // How far it may fall (negative) and rise before a limit; the sign is the other one beyond it.
    room: vec2f,
    // From the middle of its range to a limit.
    half_range: f32,
    // How far it has risen from the rest pose.
    from_rest: f32,
}

struct JointGeometry {
    parent_arm: vec3f,
    child_arm: vec3f,
    // From the parent's anchor to the child's.
    gap: vec3f,
    parent_frame: vec4f,
    // The child frame's rotation in that.
    relative: vec4f,
    // The twist and the swing's rotation vector, less those of the rest pose.
    from_rest: vec3f,
    twist: Coordinate,
    // The way out of the cone and nothing, or else the swings about Y and Z.
    swing: array<Coordinate, 2>,
}

struct Swing {
    angle: f32,
    // Its axis, in the parent frame's Y and Z.
    about: vec2f,
    // The spins, in the world, that raise the rotation vector along `about` and across it.
    along: vec3f,
    across: vec3f,
}

// Twist and the direction of a swing lose their meaning as the swing nears 180 degrees; these cap their gains.
const MIN_TWIST_DIVISOR = 0.2;
const MAX_ACROSS_GAIN = 10.0;
// A cone is flat if it is this many times as long as it is wide, or not round and narrower than so many radians.
const FLAT_CONE = 8.0;
const FLAT_CONE_WIDTH = 0.1;
// The share of its width that its ends keep.
const FLAT_CONE_END = 0.1;

fn swing_of(relative: vec4f, parent_frame: vec4f, child_x: vec3f) -> Swing {
    let half_sine = length(relative.yz);
    let half_cosine = length(relative.xw);
    let angle = 2.0 * atan2(half_sine, max(half_cosine, 1e-9));
    let direction =
        vec2f(relative.y * relative.w - relative.z * relative.x, relative.z * relative.w + relative.y * relative.x);
    let fallback = select(vec2f(1.0, 0.0), relative.yz, half_sine > 0.5);
    let about = normalize(select(fallback, direction, dot(direction, direction) > 1e-20));
    let along = rotate(parent_frame, vec3f(0.0, about));
    let gain = min((angle + 1e-6) / (2.0 * half_sine * half_cosine + 1e-6), MAX_ACROSS_GAIN);
    return Swing(angle, about, along, gain * cross(child_x, along));
}

// The spin that raises the swing's rotation vector along a unit direction.
fn swing_axis(swing: Swing, direction: vec2f) -> vec3f {
    return dot(direction, swing.about) * swing.along
        + (swing.about.x * direction.y - swing.about.y * direction.x) * swing.across;
}

fn coordinate(axis: vec3f, half_range: f32, value: f32, from_rest: f32) -> Coordinate {
    return Coordinate(axis, vec2f(-half_range, half_range) - value, half_range, from_rest);
}

// Round the ends of a flat cone its normal turns too fast to follow. So it is held as a pyramid, whose narrow side
// closes in as the swing nears an end.
fn swing_coordinates(swing: Swing, stated: vec2f, has_cone: bool, from_rest: vec2f) -> array<Coordinate, 2> {
    let is_narrow = vec2(has_cone) & (stated < min(stated.yx, max(stated.yx / FLAT_CONE, vec2f(FLAT_CONE_WIDTH))));
    let toward_end = (swing.angle * swing.about / max(stated, vec2f(1e-6))).yx;
    let taper = sqrt(max(1.0 - toward_end * toward_end, vec2f(FLAT_CONE_END * FLAT_CONE_END)));
    let range = select(stated, stated * taper, is_narrow);
    let is_cone = has_cone & !any(is_narrow);
    let scaled = swing.about / max(range, vec2f(1e-6));
    let outward = select(vec2f(1.0, 0.0), normalize(scaled / max(range, vec2f(1e-6))), is_cone);
    // A cone is measured square to the ellipse's tangent where the swing's own direction meets it.
    let first_range = select(range.x, inverseSqrt(dot(scaled, scaled)) * dot(outward, swing.about), is_cone);
    let value = swing.angle * swing.about;
    var first = coordinate(swing_axis(swing, outward), first_range, dot(outward, value), dot(outward, from_rest));
    first.room.x = select(first.room.x, -UNLIMITED, is_cone);
    let second_range = select(range.y, UNLIMITED, is_cone);
    return array(first, coordinate(swing_axis(swing, vec2f(0.0, 1.0)), second_range, value.y, from_rest.y));
}

// SwiftShader's atan2 of minus zero is pi.
fn twist_of(relative: vec4f) -> f32 {
    return 2.0 * sign(relative.x) * atan2(abs(relative.x), max(relative.w, 1e-9));
}

fn joint_geometry(joint: JointTemplate, parent: Body, child: Body) -> JointGeometry {
    let parent_arm = rotate(parent.rotation, joint.parent_anchor * child.scale);
    let child_arm = rotate(child.rotation, joint.child_anchor * child.scale);
    let parent_frame = compose(parent.rotation, joint.parent_frame);
    let child_frame = compose(child.rotation, joint.child_frame);
    let relative = shortest(compose(conjugate(parent_frame), child_frame));
    let parent_x = x_axis(parent_frame);
    let child_x = x_axis(child_frame);
    let twist_axis = (parent_x + child_x) / max(1.0 + dot(parent_x, child_x), MIN_TWIST_DIVISOR);
    let swing = swing_of(relative, parent_frame, child_x);
    let twist = twist_of(relative);
    let from_rest = vec3f(twist, swing.angle * swing.about) - joint.rest_angles;
    return JointGeometry(
        parent_arm,
        child_arm,
        offset(parent.position, child.position) + child_arm - parent_arm,
        parent_frame,
        relative,
        from_rest,
        coordinate(twist_axis, joint.angular_range.x, twist, from_rest.x),
        swing_coordinates(swing, joint.angular_range.yz, has(joint.flags, CONE), from_rest.yz),
    );
}

// Whether the animation's "easy" switch, or a pose that is set or followed, takes the place of the angular limits.
fn ignores_limits(joint: JointTemplate, child_info: u32) -> bool {
    let is_easy = (child_info & (POWERED | EASY)) == (POWERED | EASY);
    return ANIMATION && (is_easy || has(joint.flags, SETS_STIFF | FOLLOWS));
}

// How far a coordinate is beyond its limits.
fn excess(room: vec2f) -> f32 {
    return max(max(room.x, -room.y), 0.0);
}
