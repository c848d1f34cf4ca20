// Up to four points where two faces overlap, as seen along a normal. Four points at a time are worked on, one in
// each part of a vector, so nothing is kept in arrays.
#import collide/separation

// The cosine under which a face is too nearly edge on to have heights read from its plane.
const EDGE_ON = 0.2;
// Metres by which the nearest point must be nearer than the faces' to be used.
const DEEPER = 0.0002;
// Points nearer together than this share of the smaller face, or `spacing` at least, are one.
const DISTINCT = 0.05;

// Each column is a point of the first core and the gap between the cores there, or APART. The deepest is first.
alias Manifold = mat4x4f;

// Across the normal, and along it.
struct Four {
    u: vec4f,
    v: vec4f,
    height: vec4f,
}

// Points of the overlap, with the first core's height.
struct Candidates {
    at: Four,
    gap: vec4f,
}

fn frame_round(normal: vec3f) -> mat3x3f {
    let u = normalize(cross(normal, select(vec3f(0, 1, 0), vec3f(1, 0, 0), abs(normal.y) > 0.7)));
    return mat3x3f(u, cross(normal, u), normal);
}

fn seen_in(frame: mat3x3f, corners: mat4x3f) -> Four {
    return Four(frame[0] * corners, frame[1] * corners, frame[2] * corners);
}

// Twice the signed area.
fn area_of(face: Four) -> f32 {
    return (face.u.z - face.u.x) * (face.v.w - face.v.y) - (face.v.z - face.v.x) * (face.u.w - face.u.y);
}

// How far inside each edge of a face some points are, times its length. Each edge has a column.
fn insides(face: Four, points: Four) -> mat4x4f {
    let turn = select(1.0, -1.0, area_of(face) < 0.0);
    let du = turn * (face.u.yzwx - face.u);
    let dv = turn * (face.v.yzwx - face.v);
    return mat4x4f(
        du.x * (points.v - face.v.x) - dv.x * (points.u - face.u.x),
        du.y * (points.v - face.v.y) - dv.y * (points.u - face.u.y),
        du.z * (points.v - face.v.z) - dv.z * (points.u - face.u.z),
        du.w * (points.v - face.v.w) - dv.w * (points.u - face.u.w),
    );
}

// Narrows the shares of each edge that are inside, given how far inside one side each corner is.
fn clip(range: mat2x4f, inside: vec4f) -> mat2x4f {
    let next = inside.yzwx;
    let crossing = inside / select(inside - next, vec4f(1.0), inside == next);
    let enter = select(vec4f(0.0), select(crossing, vec4f(2.0), next < vec4f(0.0)), inside < vec4f(0.0));
    return mat2x4f(max(range[0], enter), min(range[1], select(vec4f(1.0), crossing, next < vec4f(0.0))));
}

fn along_edges(face: Four, share: vec4f) -> Four {
    return Four(
        mix(face.u, face.u.yzwx, share),
        mix(face.v, face.v.yzwx, share),
        mix(face.height, face.height.yzwx, share),
    );
}

// Pairs points of one face with those of another's plane. `side` is 1 if the points are of the first shape.
fn over_plane(points: Four, face: Four, normal: vec3f, side: f32, exists: vec4<bool>, reach: f32) -> Candidates {
    let slope = normal.xy / select(normal.z, 1.0, abs(normal.z) < EDGE_ON);
    let height = face.height.x - slope.x * (points.u - face.u.x) - slope.y * (points.v - face.v.x);
    let gap = side * (points.height - height);
    let counts = exists & (gap < vec4f(reach)) & vec4(abs(normal.z) >= EDGE_ON);
    return Candidates(
        Four(points.u, points.v, select(height, points.height, side > 0.0)),
        select(vec4f(APART), gap, counts),
    );
}

struct Choice {
    point: vec4f,
    score: f32,
}

fn choose(so_far: Choice, among: Candidates, scores: vec4f) -> Choice {
    let s = select(scores, vec4f(-APART), among.gap == vec4f(APART));
    let top = max(max(s.x, s.y), max(s.z, s.w));
    let which = select(
        select(select(vec4f(0, 0, 0, 1), vec4f(0, 0, 1, 0), s.z == top), vec4f(0, 1, 0, 0), s.y == top),
        vec4f(1, 0, 0, 0),
        s.x == top,
    );
    let point = which * mat4x4f(among.at.u, among.at.v, among.at.height, among.gap);
    return Choice(select(so_far.point, point, top > so_far.score), max(top, so_far.score));
}

// The squared distance of each candidate from the nearest of three points.
fn clearance(points: Candidates, a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    let u = points.at.u;
    let v = points.at.v;
    let to_a = (u - a.x) * (u - a.x) + (v - a.y) * (v - a.y);
    let to_b = (u - b.x) * (u - b.x) + (v - b.y) * (v - b.y);
    return min(min(to_a, to_b), (u - c.x) * (u - c.x) + (v - c.y) * (v - c.y));
}

fn farthest_from(found: array<Candidates, 3>, a: vec4f, b: vec4f, c: vec4f, spacing: f32) -> vec4f {
    var choice = Choice(vec4f(a.xyz, APART), spacing * spacing);
    choice = choose(choice, found[0], clearance(found[0], a, b, c));
    choice = choose(choice, found[1], clearance(found[1], a, b, c));
    return choose(choice, found[2], clearance(found[2], a, b, c)).point;
}

// `nearest` is the two cores' nearest point, or has a gap of APART. Other points are at least `spacing` apart,
// and have a gap under `reach`.
fn manifold_of(a: Face, b: Face, nearest: Separation, spacing: f32, reach: f32) -> Manifold {
    let frame = frame_round(nearest.normal);
    let squareness =
        vec2f(abs(dot(a.normal, nearest.normal)) - f32(a.is_line), abs(dot(b.normal, nearest.normal)) - f32(b.is_line));
    // The edges of the incident face are clipped to the reference face, which is the squarer.
    var incident = a;
    var reference = b;
    var side = 1.0;
    if squareness.x > squareness.y {
        incident = b;
        reference = a;
        side = -1.0;
    }
    if reference.is_line {
        // A narrow strip, so that two round things side by side get both ends.
        let along = reference.corners[0] - reference.corners[1];
        let width = cross(along, reference.normal) * (0.25 * spacing / max(length(along), 1e-9));
        reference.corners += mat4x3f(width, width, -width, -width);
    }
    let edges = seen_in(frame, incident.corners);
    let window = seen_in(frame, reference.corners);
    let inside = insides(window, edges);
    let range = clip(clip(clip(clip(mat2x4f(vec4f(0.0), vec4f(1.0)), inside[0]), inside[1]), inside[2]), inside[3]);
    let crosses = (range[0] <= range[1]) & vec4(abs(area_of(window)) > 1e-12);
    let within = insides(edges, window);
    let is_covered =
        (min(min(within[0], within[1]), min(within[2], within[3])) >= vec4f(0.0)) & vec4(!incident.is_line);
    let found = array(
        over_plane(along_edges(edges, range[0]), window, reference.normal * frame, side, crosses, reach),
        over_plane(along_edges(edges, range[1]), window, reference.normal * frame, side, crosses, reach),
        over_plane(window, edges, incident.normal * frame, -side, is_covered, reach),
    );

    var deepest = Choice(vec4f(nearest.witness * frame, nearest.gap), -nearest.gap - DEEPER);
    deepest =
        choose(choose(choose(deepest, found[0], -found[0].gap), found[1], -found[1].gap), found[2], -found[2].gap);
    let first = deepest.point;
    let second = farthest_from(found, first, first, first, spacing);
    let third = farthest_from(found, first, second, second, spacing);
    let fourth = farthest_from(found, first, second, third, spacing);
    return mat4x4f(
        vec4f(frame[0], 0.0),
        vec4f(frame[1], 0.0),
        vec4f(frame[2], 0.0),
        vec4f(0, 0, 0, 1),
    ) * Manifold(first, second, third, fourth);
}

fn spacing_on(shape: Convex) -> f32 {
    return DISTINCT * (min(shape.size.x, min(shape.size.y, shape.size.z)) + shape.radius) * 2.0;
}

fn without_first(points: Manifold) -> Manifold {
    return Manifold(points[1], points[2], points[3], vec4f(0.0, 0.0, 0.0, APART));
}
