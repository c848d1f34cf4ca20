// The contacts of a capsule or a sphere with a triangle: each end with its nearest point, and the middle with
// each edge.
#import common/vector
#import collide/contact_point

// From `point` on the triangle to the capsule's segment, which is `distance` away along `normal`.
struct Nearest {
    point: vec3f,
    normal: vec3f,
    // APART if there is none.
    distance: f32,
}

fn nearest_between(on_triangle: vec3f, on_segment: vec3f, front: vec3f, exists: bool) -> Nearest {
    let distance = length(on_segment - on_triangle);
    let normal = select((on_segment - on_triangle) / max(distance, 1e-9), front, distance < 1e-6);
    return Nearest(on_triangle, normal, select(APART, distance, exists));
}

fn select_nearest(no: Nearest, yes: Nearest, condition: bool) -> Nearest {
    return Nearest(
        select(no.point, yes.point, condition),
        select(no.normal, yes.normal, condition),
        select(no.distance, yes.distance, condition),
    );
}

fn nearer(a: Nearest, b: Nearest) -> Nearest {
    return select_nearest(a, b, b.distance < a.distance);
}

fn point_on_edge(start: vec3f, edge: vec3f, near: vec3f) -> vec3f {
    return start + edge * saturate(dot(near - start, edge) / dot(edge, edge));
}

// An end that is behind the face belongs in front only if the segment runs through the triangle, or it is buried.
fn nearest_to_end(triangle: Triangle, front: vec3f, end: vec3f, pierces: bool) -> Nearest {
    let corners = triangle.corners;
    let edges = edges_of(corners);
    let a = point_on_edge(corners[0], edges[0], end);
    let b = point_on_edge(corners[1], edges[1], end);
    let c = point_on_edge(corners[2], edges[2], end);
    let ab = select(a, b, length_squared(b - end) < length_squared(a - end));
    let on_rim = select(ab, c, length_squared(c - end) < length_squared(ab - end));
    let height = dot(end - corners[0], front);
    let is_over = line_meets(corners, end, front);
    let is_face = select(pierces || is_buried(triangle, end), is_over, height >= 0.0);
    return select_nearest(
        nearest_between(on_rim, end, front, !is_over),
        Nearest(end - height * front, front, height),
        is_face,
    );
}

// There is none if the nearest point of the segment is an end, or the two are parallel.
fn nearest_to_middle(start: vec3f, edge: vec3f, centre: vec3f, half: vec3f, front: vec3f) -> Nearest {
    let across = cross(edge, half);
    let is_skew = length_squared(across) > 1e-8 * dot(edge, edge) * dot(half, half);
    let along_edge = dot(cross(centre - start, half), across) / max(length_squared(across), 1e-30);
    let point = start + edge * saturate(along_edge);
    let along = dot(point - centre, half) / max(dot(half, half), 1e-30);
    return nearest_between(point, centre + half * clamp(along, -1.0, 1.0), front, is_skew && abs(along) < 1.0);
}

// Calls `visit_contact` for each contact that comes within `reach` as the capsule travels. Its segment runs `half`
// either way from `start`.
fn collide_capsule_triangle(start: vec3f, half: vec3f, radius: f32, triangle: Triangle, travel: vec3f, reach: f32) {
    let corners = triangle.corners;
    let edges = edges_of(corners);
    var sweep = start_sweep(travel);
    var front: vec3f;
    var low: Nearest;
    var high: Nearest;
    var first: Nearest;
    var second: Nearest;
    var third: Nearest;
    loop {
        let centre = start + advanced(sweep);
        front = facing(triangle, centre);
        let height = dot(centre - corners[0], front);
        let pierces = height >= 0.0 && abs(dot(half, front)) > height && line_meets(corners, centre, half);
        low = nearest_to_end(triangle, front, centre - half, pierces);
        high = nearest_to_end(triangle, front, centre + half, pierces);
        first = nearest_to_middle(corners[0], edges[0], centre, half, front);
        second = nearest_to_middle(corners[1], edges[1], centre, half, front);
        third = nearest_to_middle(corners[2], edges[2], centre, half, front);
        let nearest = nearer(nearer(low, high), nearer(first, nearer(second, third)));
        if !advance(&sweep, nearest.distance - radius, nearest.normal) {
            break;
        }
    }
    let rim = rim_of(triangle);
    let within = radius + reach;
    var waiting = u32(is_contact(low, triangle, rim, sweep, within))
        | u32(is_contact(high, triangle, rim, sweep, within) && any(half != vec3f(0.0))) << 1u
        | u32(is_contact(first, triangle, rim, sweep, within)) << 2u
        | u32(is_contact(second, triangle, rim, sweep, within)) << 3u
        | u32(is_contact(third, triangle, rim, sweep, within)) << 4u;
    for (; waiting != 0u; waiting &= waiting - 1u) {
        let middle = select_nearest(select_nearest(third, second, has(waiting, 8u)), first, has(waiting, 4u));
        let next = select_nearest(select_nearest(middle, high, has(waiting, 2u)), low, has(waiting, 1u));
        let anchor = next.point + next.distance * next.normal - advanced(sweep);
        visit_contact(
            ContactPoint(anchor, radius, next.point, next.normal, has(waiting, 3u) && all(next.normal == front)),
        );
    }
}

fn is_contact(nearest: Nearest, triangle: Triangle, rim: Rim, sweep: Sweep, within: f32) -> bool {
    let is_near = nearest.distance < within + approach_left(sweep, nearest.normal)
        && !has_passed(sweep, nearest.normal);
    let is_square = length_squared(cross(nearest.normal, triangle.normal)) < 1e-10 && triangle.backing == BACKING_OPEN;
    return is_near
        && (is_square || all(nearest.normal == triangle.normal) || is_exposed(triangle, rim, nearest.normal));
}
