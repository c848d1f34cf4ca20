// The level's triangles, straight from the solver's buffer: each vertex is one of their rows.
#import collide/level
#import render/view

// For each piece, whether it is drawn as its own meshes instead.
var<storage, read> has_meshes: array<u32>;

fn row_of(vertex: u32) -> u32 {
    return geometry[1].x + vertex;
}

// From the eye.
fn corner_at(row: u32) -> vec3f {
    return from_anchor(view.eye, vec3i(geometry[row].xyz));
}

// A triangle that is not to be drawn has all its corners in one place.
fn place_of(vertex: u32) -> vec3f {
    let first = row_of(vertex - vertex % 3u);
    return corner_at(select(row_of(vertex), first, has_meshes[triangle_from(first).piece] != 0u));
}

fn triangle_from(row: u32) -> Triangle {
    return triangle_at(row, vec3i(geometry[row].xyz));
}
