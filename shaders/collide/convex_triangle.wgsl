// The contacts of a box, a cylinder or a hull with a triangle: what lies over its face, and what meets its rim.
#import collide/manifold
#import collide/touch

// Metres. What lies over the face cannot be nearer than the whole triangle is, unless it is on the far side.
const FAR_SIDE = 0.003;

// Calls `visit_touch` for each contact that comes within `reach` as the shape travels.
fn touch_convex_triangle(start: Convex, triangle: Triangle, travel: vec3f, reach: f32) {
    let corners = triangle.corners;
    var shape = start;
    var sweep = start_sweep(travel);
    var front: vec3f;
    var nearest: Separation;
    var is_sunk: bool;
    loop {
        shape.centre = start.centre + advanced(sweep);
        front = facing(triangle, shape.centre);
        is_sunk = is_buried(triangle, shape.centre);
        let lowest = support(shape, -front);
        nearest = Separation(front, dot(lowest - corners[0], front), lowest);
        let is_plain = is_sunk || (line_meets(corners, lowest, front) && (nearest.gap > -FAR_SIDE || triangle.backing == BACKING_EARTH));
        if LEVEL && !is_plain && nearest.gap < reach + length(travel) {
            nearest = separate(shape, convex_triangle(corners), front, reach + length(travel));
        }
        if !advance(&sweep, nearest.gap, nearest.normal) {
            break;
        }
    }
    let is_near = nearest.gap < reach + approach_left(sweep, nearest.normal) && !has_passed(sweep, nearest.normal);
    let is_square = dot(nearest.normal, front) > 0.999999;
    let is_in_front = is_sunk || dot(shape.centre - corners[0], front) >= 0.0;
    let is_at_rim = !is_square && is_exposed(triangle, rim_of(triangle), nearest.normal);
    let face = Face(mat4x3f(corners[0], corners[1], corners[2], corners[2]), front, false);
    // A bit for the face, and one for the rim.
    var waiting = select(0u, u32(is_in_front) | u32(is_at_rim) << 1u, is_near);
    for (; waiting != 0u; waiting &= waiting - 1u) {
        let is_face = has(waiting, 1u);
        let normal = select(nearest.normal, front, is_face);
        let seed = Separation(normal, select(nearest.gap, APART, is_face && !is_square), nearest.witness);
        let within = reach + approach_left(sweep, normal);
        var points = manifold_of(face_toward(shape, -normal), face, seed, spacing_on(shape), within);
        let radius = rounding(shape, -normal);
        let is_real = !has_passed(sweep, normal) && (is_square || !is_face || points[0].w > least_gap(nearest, front) - FAR_SIDE);
        for (; is_real && points[0].w < within; points = without_first(points)) {
            let point = points[0].xyz;
            visit_touch(Touch(point + radius * normal - advanced(sweep), radius, point - points[0].w * normal, normal, is_face));
        }
    }
}

// The least gap that a point over the face can have. An overlap at an inner edge says nothing of the face's.
fn least_gap(nearest: Separation, front: vec3f) -> f32 {
    return select(nearest.gap, -APART, nearest.gap < 0.0 && dot(nearest.normal, front) > -LEAN);
}
