// The contacts of a box, a cylinder or a hull with a triangle: what lies over its face, and what meets its rim.
#import collide/manifold
#import collide/contact_point

// Metres. What lies over the face cannot be nearer than the whole triangle is, unless it is on the far side.
const FAR_SIDE = 0.003;
// Metres from an edge within which an overlap with the face counts as one with the edge.
const SLIVER = 0.01;

// The search for a way out finds one near its guess. Across the face is always one, however long, so the shape's
// own axes are tried too, and the ways off each edge.
fn best_guess(shape: Convex, corners: mat3x3f, rim: Rim, across: Separation) -> vec3f {
    let seen = transpose(shape.axes) * (corners - mat3x3f(shape.centre, shape.centre, shape.centre));
    let low = min(seen[0], min(seen[1], seen[2]));
    let high = max(seen[0], max(seen[1], seen[2]));
    let gaps = max(low, -high) - shape.size;
    let axis = largest_axis(gaps);
    var best = vec4f(shape.axes * (axis * signs(-low - high)), dot(gaps, axis));
    best = select(best, vec4f(across.normal, across.gap), across.gap > best.w);
    for (var edge = 0u; edge < 3u && best.w < 0.0; edge++) {
        let out = rim.outward * vec3f(vec3u(edge) == vec3u(0u, 1u, 2u));
        let gap = dot(support(shape, -out) - select(corners[0], corners[1], edge == 1u), out);
        best = select(best, vec4f(out, gap), gap > best.w);
    }
    return best.xyz;
}

// Calls `visit_contact` for each contact that comes within `reach` as the shape travels.
fn collide_convex_triangle(start: Convex, triangle: Triangle, travel: vec3f, reach: f32) {
    let corners = triangle.corners;
    let rim = rim_of(triangle);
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
        let is_plain = is_sunk
            || (line_meets(corners, lowest, front) && (nearest.gap > -FAR_SIDE || triangle.backing == BACKING_EARTH));
        if LEVEL && !is_plain && nearest.gap < reach + length(travel) {
            nearest = separate(
                shape,
                convex_triangle(corners),
                best_guess(shape, corners, rim, nearest),
                reach + length(travel),
            );
        }
        if !advance(&sweep, nearest.gap, nearest.normal) {
            break;
        }
    }
    let is_near = nearest.gap < reach + approach_left(sweep, nearest.normal) && !has_passed(sweep, nearest.normal);
    let is_square = dot(nearest.normal, front) > 0.999999;
    let is_in_front = is_sunk || dot(shape.centre - corners[0], front) >= 0.0;
    let is_at_rim = !is_square && is_exposed(triangle, rim, nearest.normal);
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
        let is_real = !has_passed(sweep, normal) && (is_square || !is_face || points[0].w > nearest.gap - FAR_SIDE);
        let is_broad = is_face && !is_along_an_edge(points, corners, rim);
        for (; is_real && points[0].w < within; points = without_first(points)) {
            let point = points[0].xyz;
            visit_contact(
                ContactPoint(
                    point + radius * normal - advanced(sweep),
                    radius,
                    point - points[0].w * normal,
                    normal,
                    is_broad,
                ),
            );
        }
    }
}

// Whether all the points are within SLIVER of one edge, as where a box that rests on one block meets the side of the
// next.
fn is_along_an_edge(points: Manifold, corners: mat3x3f, rim: Rim) -> bool {
    let edges =
        vec3f(dot(corners[0], rim.outward[0]), dot(corners[1], rim.outward[1]), dot(corners[2], rim.outward[2]));
    let inmost = min(
        min(points[0].xyz * rim.outward, points[1].xyz * rim.outward),
        min(points[2].xyz * rim.outward, points[3].xyz * rim.outward),
    );
    return any(inmost > edges - SLIVER);
}
