// How far a biped's pose is from any that a person would hold. It goes by the bodies, and not by the joints' limits,
// which may be what is wrong.
#import common/body

// The most that thighs are apart, that a knee bends forward, and that the head or the chest turns from rest.
const WIDEST_STRIDE = radians(125.0);
const KNEE_FORWARD = radians(20.0);
const MOST_TURNED = radians(110.0);
// Nobody lies on their shins: with both knees folded past the first, and both hips straighter than the second.
const FOLDED_KNEE = radians(120.0);
const STRAIGHT_HIP = radians(25.0);

fn angle_between(a: vec3f, b: vec3f) -> f32 {
    return atan2(length(cross(a, b)), dot(a, b));
}

// From its joint to its centre.
fn limb_direction(body: Body) -> vec3f {
    return rotate(body.rotation, -templates[template_of(body.info)].joint.child_anchor);
}

fn turn_from_rest(body: Body) -> vec4f {
    return compose(body.rotation, conjugate(templates[template_of(body.info)].rest_rotation));
}

fn turn_between(a: Body, b: Body) -> f32 {
    return length(rotation_vector(compose(conjugate(turn_from_rest(a)), turn_from_rest(b))));
}

// Positive for a knee that folds as a person's does. `left` is in model space.
fn knee_fold(thigh: Body, shin: Body, left: vec3f) -> f32 {
    let upper = limb_direction(thigh);
    let lower = limb_direction(shin);
    let fold = atan2(dot(cross(upper, lower), rotate(turn_from_rest(thigh), left)), dot(upper, lower));
    return select(fold, fold + radians(360.0), fold < radians(-150.0));
}

// In radians; 0 for a natural pose, and for anything but a biped in one piece.
fn contortion_of(first_lane: u32) -> f32 {
    let root = bodies[first_lane];
    let first = template_of(root.info);
    var thighs = vec2u(NONE);
    var shins = vec2u(NONE);
    var worst = 0.0;
    for (var lane = 1u; lane < templates[first].body_count; lane++) {
        let segment = templates[first + lane].segment;
        let side = templates[first + templates[first + lane].limb].flags;
        let sides = vec2(has(side, LEFT_THIGH), has(side, RIGHT_THIGH));
        thighs = select(thighs, vec2u(lane), sides & vec2(segment == THIGH));
        shins = select(shins, vec2u(lane), sides & vec2(segment == SHIN));
        let body = bodies[first_lane + lane];
        if has(body.info, BROKEN) && segment != ACCESSORY && segment != LIMB {
            return 0.0;
        }
        if segment == HEAD || segment == TRUNK {
            let base = select(0u, templates[first + templates[first + lane].limb].joint.parent, segment == HEAD);
            worst = max(worst, turn_between(bodies[first_lane + base], body) - MOST_TURNED);
        }
    }
    if any(max(thighs, shins) == vec2u(NONE)) {
        return 0.0;
    }
    let left_thigh = bodies[first_lane + thighs.x];
    let right_thigh = bodies[first_lane + thighs.y];
    let left = normalize(templates[first + thighs.x].rest_position - templates[first + thighs.y].rest_position);
    let folds = vec2f(
        knee_fold(left_thigh, bodies[first_lane + shins.x], left),
        knee_fold(right_thigh, bodies[first_lane + shins.y], left),
    );
    let down = rotate(turn_from_rest(root), vec3f(0.0, -1.0, 0.0));
    let hips = vec2f(angle_between(down, limb_direction(left_thigh)), angle_between(down, limb_direction(right_thigh)));
    let is_lying = down.y > -0.5;
    let on_shins = min(min(folds.x, folds.y) - FOLDED_KNEE, STRAIGHT_HIP - max(hips.x, hips.y));
    let stride = angle_between(limb_direction(left_thigh), limb_direction(right_thigh));
    worst = max(worst, max(stride - WIDEST_STRIDE, -KNEE_FORWARD - min(folds.x, folds.y)));
    return max(worst, select(0.0, on_shins, is_lying));
}
