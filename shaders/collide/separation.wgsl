// The direction in which two convex shapes are farthest apart, or overlap least.
//
// GJK (Gilbert, Johnson and Keerthi 1988) finds the point of the cores' difference that is nearest to a target,
// at first the origin. If the cores overlap, the target is put just outside the difference along the best
// direction so far, and the search is run again. Each round can only lessen the overlap, so this ends at a
// locally least one, with no polytope to keep as EPA has.
#import collide/convex

const MAX_SUPPORTS = 64u;
// How far outside the target is put, and when a round has converged, as shares of the smaller shape's size.
const STAND_OFF = 0.01;
const CONVERGED = 1e-4;
// Added to the second, as a share of the larger shape's size: f32 cannot do better.
const ROUNDING = 5e-7;
// Metres of overlap or gap within which a guess is nearly right.
const RESTING = 0.0015;

struct Separation {
    // Toward the first shape.
    normal: vec3f,
    // Between the surfaces along it; negative if they overlap.
    gap: f32,
    // The nearest point of the first core.
    witness: vec3f,
}

// A point of a triangle, from the target, and its corners' weights.
struct Foot {
    point: vec3f,
    weights: vec3f,
}

fn nearer_foot(a: Foot, b: Foot) -> Foot {
    let is_b = length_squared(b.point) < length_squared(a.point);
    return Foot(select(a.point, b.point, is_b), select(a.weights, b.weights, is_b));
}

// The nearest point that has some of the new corner `w`, leaving out the edge to `b`.
fn foot_on(w: vec3f, a: vec3f, b: vec3f) -> Foot {
    let u = a - w;
    let v = b - w;
    let along = saturate(-dot(w, u) / max(dot(u, u), 1e-30));
    let normal = cross(u, v);
    let per_area = 1.0 / max(dot(normal, normal), 1e-36);
    let shares = vec2f(dot(cross(v, w), normal), dot(cross(w, u), normal)) * per_area;
    let is_inside = all(shares > vec2f(0.0)) && shares.x + shares.y <= 1.0
        && dot(normal, normal) > 1e-10 * dot(u, u) * dot(v, v);
    return Foot(
        select(w + along * u, normal * (dot(normal, w) * per_area), is_inside),
        select(vec3f(1.0 - along, along, 0.0), vec3f(1.0 - shares.x - shares.y, shares), is_inside),
    );
}

fn encloses(w: vec3f, old: mat3x3f) -> bool {
    let across = mat3x3f(cross(old[1], old[2]), cross(old[2], old[0]), cross(old[0], old[1]));
    let volumes = vec4f(w * across, -dot(old[0], across[0]));
    let is_solid = any(old[0] != old[1]) && any(old[1] != old[2]) && any(old[2] != old[0]);
    return is_solid && (all(volumes > vec4f(0.0)) || all(volumes < vec4f(0.0)));
}

// The axis of either shape along which the boxes round them are farthest apart.
fn best_axis(a: Convex, b: Convex) -> vec3f {
    let cosines = transpose(a.axes) * b.axes;
    let spread = mat3x3f(abs(cosines[0]), abs(cosines[1]), abs(cosines[2]));
    let apart = a.centre - b.centre;
    let on_a = abs(apart * a.axes) - a.size - spread * b.size;
    let on_b = abs(apart * b.axes) - b.size - a.size * spread;
    let is_b = dot(on_b, largest_axis(on_b)) > dot(on_a, largest_axis(on_a));
    let axis = select(a.axes * largest_axis(on_a), b.axes * largest_axis(on_b), is_b);
    return select(axis, -axis, dot(axis, apart) < 0.0);
}

// `guess` is a unit direction to start from. Once the gap is known to be over `reach`, the rest is not worked out.
fn separate(a: Convex, b: Convex, guess: vec3f, reach: f32) -> Separation {
    let sizes = vec2f(length(a.size) + a.radius, length(b.size) + b.radius);
    let tolerance = CONVERGED * min(min(sizes.x, sizes.y), 0.5) + ROUNDING * max(sizes.x, sizes.y);
    let stand_off = max(STAND_OFF * min(min(sizes.x, sizes.y), 0.5), 20.0 * tolerance);
    let radii = a.radius + b.radius;
    var best = Separation(guess, -APART, a.centre);
    var direction = guess;
    var goal = vec3f(0.0);
    var gap_at_start = APART;
    // Corners of the difference, from the target, and the points of `a` that they came from.
    var simplex: mat3x3f;
    var on_a: mat3x3f;
    var distance = APART;
    for (var turn = 0u; turn < MAX_SUPPORTS; turn++) {
        let from_a = support(a, -direction);
        let difference = from_a - support(b, direction);
        let gap = dot(difference, direction);
        if gap > best.gap {
            best = Separation(direction, gap, best.witness);
        }
        // Shapes that rest on each other need no round to find that they touch.
        if turn == 0u && gap > -RESTING && gap < min(stand_off, RESTING) {
            goal = guess * (gap - stand_off);
            gap_at_start = gap;
        }
        let w = difference - goal;
        let has_converged = distance - dot(w, direction) < tolerance;
        if distance == APART {
            simplex = mat3x3f(w, w, w);
            on_a = mat3x3f(from_a, from_a, from_a);
        }
        let first = foot_on(w, simplex[0], simplex[1]);
        let second = foot_on(w, simplex[1], simplex[2]);
        let foot = nearer_foot(nearer_foot(first, second), foot_on(w, simplex[2], simplex[0]));
        let nearer = length(foot.point);
        let overlaps = nearer < 2.0 * tolerance || (dot(w, direction) < 0.0 && encloses(w, simplex));
        let is_over = has_converged || overlaps || nearer >= distance;
        // The corner that the foot has no use for is dropped.
        let is_first = all(foot.point == first.point);
        let is_second = all(foot.point == second.point);
        simplex = keep_two(w, simplex, is_first, is_second);
        on_a = keep_two(from_a, on_a, is_first, is_second);
        best.witness = select(best.witness, on_a * foot.weights, nearer < distance);
        distance = nearer;
        direction = foot.point / max(nearer, 1e-20);
        let is_settled =
            select(best.gap < gap_at_start + tolerance, !overlaps && best.gap > 0.0, gap_at_start == APART);
        if best.gap - radii > reach || (is_over && is_settled) {
            break;
        }
        if is_over {
            goal = best.normal * min(best.gap - stand_off, 0.0);
            gap_at_start = best.gap;
            direction = best.normal;
            distance = APART;
        }
    }
    best.gap -= radii;
    return best;
}

fn keep_two(new_corner: vec3f, old: mat3x3f, is_first: bool, is_second: bool) -> mat3x3f {
    return mat3x3f(
        new_corner,
        select(select(old[2], old[1], is_second), old[0], is_first),
        select(select(old[0], old[2], is_second), old[1], is_first),
    );
}
