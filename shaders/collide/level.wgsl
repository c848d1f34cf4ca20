// Walks the level's hierarchy with a moving box, of which a ray and a still box are special cases.
//
// Row 0 has the origin of the hierarchy's grid and the log of its cell, and row 1 the rows of the first triangle
// and the first piece. Nodes follow, depth first: the low and high side on each axis in 16 bits each, and either
// LEAF with a triangle's row or the row after the subtree. A triangle is a row for each corner.
#import common/body
#import collide/geometry

// Cells by which a box is widened, for rounding.
const CELL_SLACK = 0.05;

// Lengths are in cells of the grid.
struct Walk {
    node: u32,
    end: u32,
    low: vec3f,
    high: vec3f,
    slowness: vec3f,
    // The share of the travel that is searched. A ray lowers it as it finds hits.
    limit: f32,
}

struct Triangle {
    // In metres from the place that was asked for.
    corners: mat3x3f,
    normal: vec3f,
    // For the edge from each corner to the next, the angle by which its neighbour rises toward the normal.
    folds: vec3f,
    backing: u32,
    // The way out of the earth, of any length.
    up: vec3f,
    piece: u32,
}

// For a box whose centre starts `ahead` metres from a fixed-point place.
fn start_walk(place: vec3i, ahead: vec3f, half_extents: vec3f, travel: vec3f) -> Walk {
    let grid = geometry[0];
    let per_metre = 1.0 / (POSITION_UNIT * f32(1u << grid.w));
    // Halved, since the difference may be over half the span of the fixed point.
    let centre = (2.0 * offset(vec3i(grid.xyz) >> vec3u(1u), place >> vec3u(1u)) + ahead) * per_metre;
    let extent = half_extents * per_metre + CELL_SLACK;
    let slowness = 1.0 / select(travel * per_metre, vec3f(1e-9), abs(travel) < vec3f(1e-9));
    return Walk(FIRST_NODE, geometry[1].x, centre - extent - 1.0, centre + extent, slowness, 1.0);
}

// The row of the next triangle whose box is met, or NONE.
fn next_triangle(walk: ptr<function, Walk>) -> u32 {
    var found = NONE;
    while found == NONE && (*walk).node < (*walk).end {
        let node = geometry[(*walk).node];
        let a = (vec3f(node.xyz & vec3u(0xffffu)) - (*walk).high) * (*walk).slowness;
        let b = (vec3f(node.xyz >> vec3u(16u)) - (*walk).low) * (*walk).slowness;
        let enter = min(a, b);
        let leave = max(a, b);
        let is_met =
            max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, (*walk).limit));
        let is_leaf = has(node.w, LEAF);
        found = select(NONE, node.w & ~LEAF, is_met && is_leaf);
        (*walk).node = select(node.w, (*walk).node + 1u, is_met || is_leaf);
    }
    return found;
}

fn triangle_at(row: u32, place: vec3i) -> Triangle {
    let a = vec4i(geometry[row]);
    let b = vec4i(geometry[row + 1u]);
    let c = vec4i(geometry[row + 2u]);
    return Triangle(
        mat3x3f(offset(place, a.xyz), offset(place, b.xyz), offset(place, c.xyz)),
        normalize(cross(vec3f(b.xyz - a.xyz), vec3f(c.xyz - a.xyz)) * 1e-6),
        vec3f(vec3i(a.w, b.w, c.w) >> vec3u(16u)) * (3.14159265 / 32767.0),
        u32(b.w) & 0xffffu,
        vec3f((vec3i(c.w) << vec3u(27u, 22u, 17u)) >> vec3u(27u)),
        u32(a.w) & 0xffffu,
    );
}

fn piece_surface(piece: u32) -> Surface {
    return surface_at(geometry[1].y + piece);
}

// Several times the rounding of a triple product, as a share of its factors' sizes.
const EDGE_SLACK = 1e-6;

// Whether a line through `point` passes through the triangle. The two triangles of an edge may round its number
// otherwise, so both take a line that is within rounding of it, and none slips between them.
fn line_meets(corners: mat3x3f, point: vec3f, direction: vec3f) -> bool {
    let a = corners[0] - point;
    let b = corners[1] - point;
    let c = corners[2] - point;
    let sides = direction * mat3x3f(cross(a + b, b - a), cross(b + c, c - b), cross(c + a, a - c));
    let middles = vec3f(dot(a + b, a + b), dot(b + c, b + c), dot(c + a, c + a));
    let edges = vec3f(dot(b - a, b - a), dot(c - b, c - b), dot(a - c, a - c));
    let slack = EDGE_SLACK * sqrt(middles * edges * dot(direction, direction));
    return all(sides >= -slack) || all(sides <= slack);
}

struct LevelHit {
    // The share of the travel, or APART.
    share: f32,
    // Toward where the ray came from.
    normal: vec3f,
    piece: u32,
}

// The first triangle that a ray from a fixed-point place meets. Solids and earth are met only from outside.
fn cast_at_level(place: vec3i, travel: vec3f, caster: Surface) -> LevelHit {
    var hit = LevelHit(APART, vec3f(0.0), NONE);
    var walk = start_walk(place, vec3f(0.0), vec3f(0.0), travel);
    loop {
        let row = next_triangle(&walk);
        if row == NONE {
            break;
        }
        let triangle = triangle_at(row, place);
        let height = -dot(triangle.corners[0], triangle.normal);
        let side = select(1.0, -1.0, height < 0.0 && triangle.backing == BACKING_OPEN);
        let closing = -side * dot(travel, triangle.normal);
        let is_reached = side * height >= 0.0 && side * height < closing * walk.limit;
        if is_reached && line_meets(triangle.corners, vec3f(0.0), travel)
            && surfaces_meet(caster, piece_surface(triangle.piece)) {
            walk.limit = side * height / closing;
            hit = LevelHit(walk.limit, side * triangle.normal, triangle.piece);
        }
    }
    return hit;
}

// Upward and out of the world. It leans, so that it misses the edges of what is laid out on a grid.
const SKYWARD = vec3f(17.3, 4096.0, 9.1);

// Whether a fixed-point place is in a solid or under earth: a ray from it then leaves more of those than it enters.
fn is_inside_level(place: vec3i, caster: Surface) -> bool {
    var exits = 0;
    var walk = start_walk(place, vec3f(0.0), vec3f(0.0), SKYWARD);
    for (var row = next_triangle(&walk); row != NONE; row = next_triangle(&walk)) {
        let triangle = triangle_at(row, place);
        let leaving = dot(SKYWARD, triangle.normal);
        let is_ahead = dot(triangle.corners[0], triangle.normal) * leaving > 0.0;
        if is_ahead && triangle.backing != BACKING_OPEN && line_meets(triangle.corners, vec3f(0.0), SKYWARD)
            && surfaces_meet(caster, piece_surface(triangle.piece)) {
            exits += select(-1, 1, leaving > 0.0);
        }
    }
    return exits > 0;
}

// How far above a fixed-point place the highest surface is that lies from `above` metres over it to `below` under it,
// or APART if there is none. Only pieces that `caster` meets count.
fn level_height(place: vec3i, above: f32, below: f32, caster: Surface) -> f32 {
    let hit = cast_at_level(place + to_fixed(vec3f(0.0, above, 0.0)), vec3f(0.0, -above - below, 0.0), caster);
    return select(above - hit.share * (above + below), APART, hit.share > 1.0);
}
