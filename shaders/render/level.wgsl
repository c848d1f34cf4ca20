// Draws the level, with a line along each crease and the ground's grid on what faces up.
#import render/level_vertices
#import render/grid
#import render/gbuffer_output

// In sRGB: what can be stood on, and what is too steep to. The two differ so that treads stand out from risers.
const FLOOR = vec3f(0.74, 0.745, 0.74);
const WALL = vec3f(0.70, 0.68, 0.66);
const TURF = vec3f(0.62, 0.68, 0.53);
const BANK = vec3f(0.64, 0.59, 0.51);
// The upward parts of the normals between which one turns into the other.
const STEEP = vec2f(0.55, 0.9);
// Terrain has a line only where it folds by this many radians: gentler folds stand for a smooth surface.
const RIDGE = 1.1;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    // Of the triangle's three corners.
    @location(1) weights: vec3f,
    @location(2) @interpolate(flat) row: u32,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> Corner {
    let place = place_of(vertex);
    return Corner(to_clip(place), place, vec3f(vec3u(vertex % 3u) == vec3u(0u, 1u, 2u)), row_of(vertex - vertex % 3u));
}

@fragment
fn fragment(corner: Corner) -> GBufferSample {
    // The edge from each corner to the next is where the third has no weight.
    let widths = inverseSqrt(
        dpdx(corner.weights) * dpdx(corner.weights) + dpdy(corner.weights) * dpdy(corner.weights) + 1e-12,
    ).zxy;
    let footprint =
        sqrt(dpdx(corner.place.xz) * dpdx(corner.place.xz) + dpdy(corner.place.xz) * dpdy(corner.place.xz) + 1e-20);
    let triangle = triangle_from(corner.row);
    let is_earth = triangle.backing == BACKING_EARTH;
    var shade = 1.0;
    for (var edge = 0u; edge < 3u; edge++) {
        let at_edge = crease_shade(corner.weights[(edge + 2u) % 3u] * widths[edge], widths[edge]);
        shade = select(shade, min(shade, at_edge), abs(triangle.folds[edge]) > select(CREASE, RIDGE, is_earth));
    }
    let normal = select(triangle.normal, -triangle.normal, dot(triangle.normal, corner_at(corner.row)) > 0.0);
    let flatness = smoothstep(STEEP.x, STEEP.y, normal.y);
    let colour = select(mix(WALL, FLOOR, flatness), mix(BANK, TURF, flatness), is_earth);
    // A root takes a factor on linear light nearly to one on sRGB.
    let grid = mix(1.0, sqrt(grid_shade(corner.place.xz + view.grid_offset, footprint)), flatness);
    return GBufferSample(vec4f(colour * min(shade, grid), 0.0), packed_normal(normal), vec4f());
}
