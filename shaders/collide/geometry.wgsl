// The one buffer of all that has a shape: the level (see collide/level), then colliders and hulls (collide/convex).

var<storage, read> geometry: array<vec4u>;

// What a collider or a piece of the level is made of, and what it meets.
struct Surface {
    // Friction, negative if it is not stated, and restitution.
    material: vec2f,
    layer: u32,
    mask: u32,
}

// A gap, in metres, that stands for no contact.
const APART = 1e9;

fn float_row(row: u32) -> vec4f {
    return bitcast<vec4f>(geometry[row]);
}

fn surface_at(row: u32) -> Surface {
    let words = geometry[row];
    return Surface(bitcast<vec2f>(words.xy), words.z, words.w);
}

fn surfaces_meet(a: Surface, b: Surface) -> bool {
    return (a.layer & b.mask) != 0u && (b.layer & a.mask) != 0u;
}
