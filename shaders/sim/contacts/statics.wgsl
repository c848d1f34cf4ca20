// A body's contacts with static geometry, as planes that hold for one step. They are in `solver_state`:
//
// column            value                                   word
// COLUMN_STATICS    where the body's core started           its clearance, and the number of contacts
// and for each      the normal                              the plane's height over that start
//                   the last impulse                        the anchor's x
//                   the anchor's y and z, and its radius    the material (only with SHAPES or SURFACES)
#import sim/solver_state
#import sim/contacts/material

// The start has this many bits dropped, so that an f32 holds it.
const START_SHIFT = vec3u(8u);

struct Statics {
    start: vec3i,
    // Metres that the core can go from there and meet no triangle.
    clearance: f32,
    count: u32,
}

struct StaticContact {
    normal: vec3f,
    height: f32,
    // In the body's frame: the centre of a ball that rests on the plane.
    anchor: vec3f,
    radius: f32,
    material: vec2f,
}

fn load_statics(base: u32) -> Statics {
    let head = solver_state[slot(base, COLUMN_STATICS)];
    let count = head.word & ((1u << COUNT_BITS) - 1u);
    // A slot that has been cleared may have all its bits set.
    return Statics(
        vec3i(head.value) << START_SHIFT,
        f32(head.word >> COUNT_BITS) * POSITION_UNIT,
        select(0u, count, count <= MAX_STATICS),
    );
}

fn store_statics(base: u32, statics: Statics) {
    let clearance = u32(clamp(statics.clearance, 0.0, 100.0) / POSITION_UNIT);
    solver_state[slot(base, COLUMN_STATICS)] =
        Slot(vec3f(statics.start >> START_SHIFT), clearance << COUNT_BITS | statics.count);
}

fn static_slot(base: u32, contact: u32, part: u32) -> u32 {
    return slot(base, COLUMN_STATICS + 1u + contact * STATIC_SLOTS + part);
}

fn impulse_slot(base: u32, contact: u32) -> u32 {
    return static_slot(base, contact, 1u);
}

fn load_static(base: u32, contact: u32, capsule_radius: f32) -> StaticContact {
    let plane = solver_state[static_slot(base, contact, 0u)];
    var rest = Slot(vec3f(0.0, 0.0, capsule_radius), 0u);
    if STATIC_SLOTS > 2u {
        rest = solver_state[static_slot(base, contact, 2u)];
    }
    let anchor = vec3f(bitcast<f32>(solver_state[impulse_slot(base, contact)].word), rest.value.xy);
    return StaticContact(plane.value, bitcast<f32>(plane.word), anchor, rest.value.z, unpack_material(rest.word));
}

fn store_static(base: u32, contact: u32, found: StaticContact, impulse: vec3f) {
    solver_state[static_slot(base, contact, 0u)] = Slot(found.normal, bitcast<u32>(found.height));
    solver_state[impulse_slot(base, contact)] = Slot(impulse, bitcast<u32>(found.anchor.x));
    if STATIC_SLOTS > 2u {
        solver_state[static_slot(base, contact, 2u)] =
            Slot(vec3f(found.anchor.yz, found.radius), pack_material(found.material));
    }
}
