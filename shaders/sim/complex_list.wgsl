// The bodies of a page that have a complex pair in this step: one with a body that is not a capsule, or that is a whole
// rig and so may be a projectile. Kernels of their own deal with those, so that other bodies do not pay for them.
#import sim/job

// The size of a dispatch over them, their count, and then their lanes in the page, in any order.
var<storage, read> complex_bodies: array<u32>;

// For workgroups of 64. NONE for an invocation that is left over.
fn complex_lane(id: vec3u, local: u32) -> u32 {
    let place = workgroup_index(id) * 64u + local;
    if place >= complex_bodies[COMPLEX_HEAD_WORDS - 1u] {
        return NONE;
    }
    return complex_bodies[COMPLEX_HEAD_WORDS + place];
}
