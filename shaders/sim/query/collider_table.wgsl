// The colliders of all three sets. These kernels have a `geometry` of their own, which starts with three rows for
// each template: the box round all its colliders, and the rows at which each set starts and the last ends.
// A hull's surface has the rows of its planes in place of a material.
#import collide/convex

// Metres by which a box is widened, for rounding at the far end of the longest ray.
const BOUNDS_SLACK = 0.002;

struct ColliderEntry {
    // In metres from the body's centre, along its axes.
    middle: vec3f,
    half_extents: vec3f,
    has_colliders: bool,
    // Of its rig.
    body_count: u32,
}

fn collider_entry_of(body: Body) -> ColliderEntry {
    let row = 3u * template_of(body.info);
    let half_extents = float_row(row + 1u).xyz * body.scale + BOUNDS_SLACK;
    return ColliderEntry(float_row(row).xyz * body.scale, half_extents, geometry[row + 1u].w != 0u, geometry[row].w);
}

fn rows_of_set(body: Body, collider_set: u32) -> vec2u {
    let starts = geometry[3u * template_of(body.info) + 2u];
    return vec2u(starts[collider_set], starts[collider_set + 1u]);
}
