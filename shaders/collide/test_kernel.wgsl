// For tests: runs the collision library on colliders that are placed in the world. One invocation is one case.
#import collide/capsule_triangle
#import collide/convex_triangle

struct Probe {
    // Two colliders' rows. With no second, the first meets the level.
    rows: vec4u,
    // Of a ray from the first's centre, and then the share of it at which the level is hit.
    ray: vec4f,
    // The normal and the gap.
    nearest: vec4f,
    points: Manifold,
}

var<storage, read_write> probes: array<Probe>;

const REACH = 0.3;

var<private> nearest: vec4f;

fn visit_contact(touch: ContactPoint) {
    nearest = select(nearest, vec4f(touch.normal, gap_of(touch)), gap_of(touch) < nearest.w);
}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let rows = probes[id.x].rows;
    let unturned = vec4f(0, 0, 0, 1);
    var a = convex_at(rows.x, vec3f(0.0), unturned, 1.0);
    if rows.y != NONE {
        let b = convex_at(rows.y, vec3f(0.0), unturned, 1.0);
        var apart = separate(a, b, best_axis(a, b), REACH);
        probes[id.x].nearest = vec4f(apart.normal, apart.gap);
        apart.gap += a.radius + b.radius;
        let spacing = min(spacing_on(a), spacing_on(b));
        probes[id.x].points =
            manifold_of(face_toward(a, -apart.normal), face_toward(b, apart.normal), apart, spacing, REACH);
        return;
    }
    let place = vec3i(a.centre / POSITION_UNIT);
    a.centre = vec3f(0.0);
    nearest = vec4f(APART);
    var walk = start_walk(place, a.centre, half_extents(a) + REACH, vec3f(0.0));
    for (var row = next_triangle(&walk); row != NONE; row = next_triangle(&walk)) {
        if is_capsule(a) {
            collide_capsule_triangle(
                a.centre,
                a.axes[0] * a.size.x,
                a.radius,
                triangle_at(row, place),
                vec3f(0.0),
                REACH,
            );
        } else {
            collide_convex_triangle(a, triangle_at(row, place), vec3f(0.0), REACH);
        }
    }
    probes[id.x].nearest = nearest;
    probes[id.x].ray.w = cast_at_level(place, probes[id.x].ray.xyz, collider_surface(rows.x)).share;
}
