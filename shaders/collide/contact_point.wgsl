// A point of contact between a body and a triangle. A kernel that looks for them has a function `visit_contact`.
#import collide/level
#import collide/sweep

// Places are from the body's centre at the start.
struct ContactPoint {
    // On the body: the centre of a ball of `radius` whose surface touches.
    anchor: vec3f,
    radius: f32,
    // On the triangle.
    point: vec3f,
    // Toward the body.
    normal: vec3f,
    // Whether it is with the triangle's face, and not with an edge or a corner.
    is_face: bool,
}

// The sine of the angle by which a normal may lean over a neighbour: above the error of a fold.
const LEAN = 0.004;

fn gap_of(touch: ContactPoint) -> f32 {
    return dot(touch.anchor - touch.point, touch.normal) - touch.radius;
}

fn edges_of(corners: mat3x3f) -> mat3x3f {
    return mat3x3f(corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]);
}

// Unit directions at each edge, in its column.
struct Rim {
    along: mat3x3f,
    outward: mat3x3f,
    // Into the neighbour.
    onward: mat3x3f,
}

fn rim_of(triangle: Triangle) -> Rim {
    let n = triangle.normal;
    let edges = edges_of(triangle.corners);
    let along = mat3x3f(normalize(edges[0]), normalize(edges[1]), normalize(edges[2]));
    let out = mat3x3f(cross(along[0], n), cross(along[1], n), cross(along[2], n));
    let c = cos(triangle.folds);
    let s = sin(triangle.folds);
    return Rim(along, out, mat3x3f(c.x * out[0] + s.x * n, c.y * out[1] + s.y * n, c.z * out[2] + s.z * n));
}

// Whether a contact at an edge is real. If its normal leans over the neighbour, the neighbour is nearer, and the
// edge would only trip the body. Behind a solid's triangle, its other triangles know better.
fn is_exposed(triangle: Triangle, rim: Rim, normal: vec3f) -> bool {
    let is_at_edge = (abs(normal * rim.along) < vec3f(0.01)) & (normal * rim.outward > vec3f(0.0));
    let is_inside = triangle.backing != BACKING_OPEN && dot(normal, triangle.normal) < -LEAN;
    return !is_inside && !any(is_at_edge & (normal * rim.onward > vec3f(LEAN)));
}

// The normal of the side that a body with this centre is kept on.
fn facing(triangle: Triangle, centre: vec3f) -> vec3f {
    let is_behind = dot(centre - triangle.corners[0], triangle.normal) < 0.0;
    return select(triangle.normal, -triangle.normal, is_behind && triangle.backing == BACKING_OPEN);
}

fn is_buried(triangle: Triangle, point: vec3f) -> bool {
    let is_behind = dot(point - triangle.corners[0], triangle.normal) < 0.0;
    return triangle.backing == BACKING_EARTH && is_behind && line_meets(triangle.corners, point, triangle.up);
}
