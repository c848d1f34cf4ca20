// The level's triangles, straight from the solver's buffer: each vertex is one of their rows.
#import collide/level
#import render/view

fn row_of(vertex: u32) -> u32 {
    return geometry[1].x + vertex;
}

// From the eye.
fn corner_at(row: u32) -> vec3f {
    return from_anchor(view.eye, vec3i(geometry[row].xyz));
}

fn triangle_from(row: u32) -> Triangle {
    return triangle_at(row, vec3i(geometry[row].xyz));
}
