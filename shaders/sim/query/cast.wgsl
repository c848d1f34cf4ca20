// The query's ray or ball against one convex shape, whose place is given from the query's origin.
#import sim/query/hull_chord
#import sim/query/query

// Metres within which a cast has arrived, and the share of its length that f32 adds to that.
const TOUCHING = 5e-6;
const LENGTH_ROUNDING = 2.5e-7;
// A grazing cast halves what is left in each turn; any other needs a few.
const MAX_CAST_TURNS = 32u;

// The plane that has the core behind it and the origin farthest in front: its normal, and that distance.
// With nothing round, it is the plane of a face, since the way to an edge that is touched has no direction.
fn plane_before(shape: Convex) -> vec4f {
    if shape.kind == CORE_TRIANGLE {
        let a = shape.axes[0] + shape.centre;
        let b = shape.axes[1] + shape.centre;
        let c = shape.axes[2] + shape.centre;
        let nearest = nearer_foot(nearer_foot(foot_on(a, b, c), foot_on(b, c, a)), foot_on(c, a, b)).point;
        return vec4f(select(-query.direction, normalize(-nearest), length(nearest) > 1e-9), length(nearest));
    }
    if HULLS && shape.kind == CORE_HULL {
        let ball = query_shape();
        let apart = separate(ball, shape, best_axis(ball, shape), APART);
        return vec4f(apart.normal, apart.gap + ball.radius);
    }
    let local = -shape.centre * shape.axes;
    var beyond = abs(local) - shape.size;
    var ways = mat3x3f(vec3f(signs(local).x, 0, 0), vec3f(0, signs(local).y, 0), vec3f(0, 0, signs(local).z));
    if shape.kind == CORE_CYLINDER {
        beyond = vec3f(beyond.x, length(local.yz) - shape.size.y, -APART);
        ways[1] = radial(local);
    }
    let outside = max(beyond, vec3f(0.0));
    let is_round = shape.radius + query.radius > 0.0 && length(outside) > 1e-9;
    let shares = select(largest_axis(beyond), normalize(outside), is_round);
    return vec4f(shape.axes * (ways * shares), dot(shares, beyond));
}

// For a cast whose centre has gone `distance`, and is `gap` from touching.
fn intersection_at(distance: f32, normal: vec3f, gap: f32) -> Intersection {
    if query.radius == 0.0 && distance == 0.0 && gap < -TOUCHING {
        return Intersection(vec3f(0.0), -query.direction, 0.0);
    }
    return Intersection(query.direction * distance - normal * (query.radius + gap), normal, distance);
}

// Newton's method on the gap, which is convex along the path: each turn moves up to a plane that the shape is behind.
fn cast_at_convex(shape: Convex, limit: f32) -> Intersection {
    var moved = shape;
    var distance = 0.0;
    for (var turn = 0u; turn < MAX_CAST_TURNS && distance <= limit; turn++) {
        moved.centre = shape.centre - query.direction * distance;
        let plane = plane_before(moved);
        let gap = plane.w - shape.radius - query.radius;
        let closing = -dot(plane.xyz, query.direction);
        if closing < 1e-7 && gap > -TOUCHING {
            break;
        }
        if gap < TOUCHING + LENGTH_ROUNDING * distance {
            return intersection_at(distance, plane.xyz, gap);
        }
        distance += gap / closing;
    }
    return no_intersection();
}

fn ray_at_hull(shape: Convex, planes: vec2u) -> Intersection {
    let chord = chord_of_hull(planes, shape.scale, -shape.centre * shape.axes, query.direction * shape.axes);
    if chord.entry > chord.exit || chord.exit < TOUCHING {
        return no_intersection();
    }
    return intersection_at(max(chord.entry, 0.0), shape.axes * chord.normal, min(chord.entry, 0.0));
}
