// Any collider, or a triangle, as a convex core with a radius round it. Spheres and capsules are boxes with no
// width. A collider is four rows: its centre with its kind and table, its rotation, its size, and its surface.
#import common/body
#import common/vector
#import collide/geometry

// Besides CORE_BOX, CORE_CYLINDER and CORE_HULL.
const CORE_TRIANGLE = 3u;

// A hull has two tables, of its corners and of its faces' normals, with a row for each cell of a cube of
// directions. The row heads a chain of the entries that can be farthest along a direction in that cell. An entry's
// last word has the next entry, or 0, and from FACE_SHIFT up the row of a face's corners; both count from the table.

// Within this sine of square on, a cylinder's end keeps the same four points from step to step.
const SQUARE_ON = 0.05;

struct Convex {
    kind: u32,
    centre: vec3f,
    // A triangle has its corners here.
    axes: mat3x3f,
    // Half the size of the box round the core.
    size: vec3f,
    radius: f32,
    table: u32,
    scale: f32,
}

// A collider of a body whose centre is at `place`.
fn convex_at(row: u32, place: vec3f, rotation: vec4f, scale: f32) -> Convex {
    let head = geometry[row];
    let turned = compose(rotation, float_row(row + 1u));
    let x = x_axis(turned);
    let y = rotate(turned, vec3f(0, 1, 0));
    let size = float_row(row + 2u) * scale;
    let centre = place + rotate(rotation, bitcast<vec3f>(head.xyz)) * scale;
    return Convex(head.w & 3u, centre, mat3x3f(x, y, cross(x, y)), size.xyz, size.w, head.w >> 2u, scale);
}

fn collider_surface(row: u32) -> Surface {
    return surface_at(row + 3u);
}

fn convex_triangle(corners: mat3x3f) -> Convex {
    let size = max(length(corners[1] - corners[0]), length(corners[2] - corners[0]));
    return Convex(CORE_TRIANGLE, vec3f(0.0), corners, vec3f(size), 0.0, 0u, 1.0);
}

fn is_capsule(shape: Convex) -> bool {
    return shape.radius > 0.0;
}

// Half the size of the upright box round it.
fn half_extents(shape: Convex) -> vec3f {
    return mat3x3f(abs(shape.axes[0]), abs(shape.axes[1]), abs(shape.axes[2])) * shape.size + shape.radius;
}

// The axis along which `v` is largest.
fn largest_axis(v: vec3f) -> vec3f {
    return select(select(vec3f(0, 0, 1), vec3f(0, 1, 0), v.y >= v.z), vec3f(1, 0, 0), v.x >= max(v.y, v.z));
}

fn signs(v: vec3f) -> vec3f {
    return select(vec3f(1.0), vec3f(-1.0), v < vec3f(0.0));
}

// `part` is 0 for the corners and HULL_CELLS for the faces.
fn farthest_entry(shape: Convex, part: u32, direction: vec3f) -> vec4u {
    let axis = largest_axis(abs(direction));
    let along = dot(direction, axis);
    let across = vec2f(dot(direction, axis.zxy), dot(direction, axis.yzx)) / max(abs(along), 1e-30);
    let cell = min(vec2u(max(across + 1.0, vec2f(0.0)) * (0.5 * f32(HULL_GRID))), vec2u(HULL_GRID - 1u));
    let side = u32(dot(axis, vec3f(0, 2, 4))) + u32(along < 0.0);
    var next = part + (side * HULL_GRID + cell.y) * HULL_GRID + cell.x;
    var best = vec4u(0u);
    var farthest = -APART;
    for (var more = shape.kind == CORE_HULL; more; more = next != 0u) {
        let entry = geometry[shape.table + next];
        let distance = dot(bitcast<vec3f>(entry.xyz), direction);
        best = select(best, entry, distance > farthest);
        farthest = max(farthest, distance);
        next = entry.w & ((1u << FACE_SHIFT) - 1u);
    }
    return best;
}

// The unit direction away from the X axis, or Y if there is none.
fn radial(local: vec3f) -> vec3f {
    let away = vec3f(0.0, local.yz);
    return select(vec3f(0, 1, 0), away * inverseSqrt(max(dot(away, away), 1e-30)), dot(away, away) > 1e-14);
}

// A point of the core that is farthest along a direction.
fn support(shape: Convex, direction: vec3f) -> vec3f {
    let local = direction * shape.axes;
    var point = signs(local) * shape.size;
    point = select(point, vec3f(point.x, radial(local).yz * shape.size.y), shape.kind == CORE_CYLINDER);
    point = select(point, largest_axis(local), shape.kind == CORE_TRIANGLE);
    if HULLS {
        let corner = bitcast<vec3f>(farthest_entry(shape, 0u, local).xyz) * shape.scale;
        point = select(point, corner, shape.kind == CORE_HULL);
    }
    return shape.centre + shape.axes * point;
}

// Four corners in order, some of which may coincide.
struct Face {
    corners: mat4x3f,
    normal: vec3f,
    // Whether it is a line along something round.
    is_line: bool,
}

fn rectangle(middle: vec3f, u: vec3f, v: vec3f) -> mat4x3f {
    return mat4x3f(middle + u + v, middle - u + v, middle - u - v, middle + u - v);
}

fn lies_on_side(shape: Convex, direction: vec3f) -> bool {
    return shape.kind == CORE_CYLINDER && abs(dot(direction, shape.axes[0])) < 0.7;
}

// The face of the core that looks most nearly along a unit direction.
fn face_toward(shape: Convex, direction: vec3f) -> Face {
    let local = direction * shape.axes;
    let axis = largest_axis(abs(local));
    var normal = axis * signs(local);
    var corners = rectangle(normal * shape.size, axis.zxy * shape.size, axis.yzx * shape.size);
    let is_line = is_capsule(shape) || lies_on_side(shape, direction);
    if is_line {
        normal = radial(local);
        corners = rectangle(normal * shape.size.y, vec3f(shape.size.x, 0.0, 0.0), vec3f(0.0));
    } else if shape.kind == CORE_CYLINDER {
        normal = vec3f(signs(local).x, 0.0, 0.0);
        let a = select(vec3f(0, 0.70710678, 0.70710678), radial(local), length(local.yz) > SQUARE_ON) * shape.size.y;
        let b = cross(normal, a);
        corners = rectangle(normal * shape.size.x, 0.5 * (a + b), 0.5 * (a - b));
    }
    if HULLS {
        let entry = farthest_entry(shape, HULL_CELLS, local);
        if shape.kind == CORE_HULL {
            let row = shape.table + (entry.w >> FACE_SHIFT);
            normal = bitcast<vec3f>(entry.xyz);
            corners = mat4x3f(
                float_row(row).xyz,
                float_row(row + 1u).xyz,
                float_row(row + 2u).xyz,
                float_row(row + 3u).xyz,
            ) * shape.scale;
        }
    }
    let c = shape.centre;
    return Face(shape.axes * corners + mat4x3f(c, c, c, c), shape.axes * normal, is_line);
}

// The radius of the ball that stands for the surface in a direction. A cylinder's side has one so that it rolls.
fn rounding(shape: Convex, direction: vec3f) -> f32 {
    return select(shape.radius, shape.size.y, lies_on_side(shape, direction));
}
