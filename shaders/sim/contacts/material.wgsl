// What a contact makes of its two surfaces' materials: friction and restitution.
#import sim/job

// The ground's, and that of every collider in a world that has no SURFACES.
const PLAIN_MATERIAL = vec2f(-1.0, 0.0);

fn mixed_material(a: vec2f, b: vec2f) -> vec2f {
    if !SURFACES {
        return vec2f(job.friction, 0.0);
    }
    let stated = select(max(a.x, b.x), sqrt(abs(a.x * b.x)), min(a.x, b.x) >= 0.0);
    return vec2f(select(stated, job.friction, stated < 0.0), max(a.y, b.y));
}

// 16 bits each, for friction up to 100.
const MATERIAL_STEPS = vec2f(655.0, 65535.0);

fn pack_material(material: vec2f) -> u32 {
    let steps = vec2u(round(material * MATERIAL_STEPS));
    return steps.x | steps.y << 16u;
}

fn unpack_material(word: u32) -> vec2f {
    return select(vec2f(job.friction, 0.0), vec2f(vec2u(word & 0xffffu, word >> 16u)) / MATERIAL_STEPS, SURFACES);
}
