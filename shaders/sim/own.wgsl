// What only a lane itself reads. Each workgroup has PLANES planes of LANES slots, so reads coalesce.
//
// plane                value                               word
// PLANE_VELOCITY       velocity                            first pair in even steps, or NONE
// PLANE_SPIN           spin                                first pair in odd steps, or NONE
// PLANE_GROUND (2)     impulse on each of the two caps     this step's `Observation`
// PLANE_JOINT          the joint's multipliers, at the offsets JOINT_*; the anchor's word is its load
// PLANE_CONTROL        the same for the control joint
// PLANE_TARGET (4)     the control joint's parent: see `load_target`
// PLANE_TRAITS         gravity, stiffness and weight factors   the lane's private flags
// PLANE_MOTOR (2)      the animated rotation of the joint; its spin   its w; the ragdoll's strength
// PLANE_YIELD          how far a controlled body has given way
// PLANE_HIT            the step's contact impulses
// PLANE_COURSE         the velocity that this step's pairs were listed for
// PLANE_STATICS        contacts with static geometry: see sim/contacts/statics
// PLANE_MANIFOLDS (2)                                      first manifold in even and in odd steps
// PLANE_NOTES (4)      two earlier poses, that sleep is judged by: see `note_pose`
// PLANE_PARKED         a sleeper's contact impulses        their partners
//
// A world has only the planes that its features need.
#import common/body
#import sim/job

struct Slot {
    value: vec3f,
    word: u32,
}

// One side of a contact. A body's pairs are consecutive, and sorted by partner.
struct Pair {
    // On the body with the lower index, in the last substep.
    impulse: vec3f,
    // The other body's index, with LAST_PAIR on the last of the list.
    partner: u32,
}

var<uniform> page: Page;
var<storage, read_write> own: array<Slot>;

// The index of a lane's slot in plane 0, for a workgroup of this page.
fn own_base(workgroup: u32, lane: u32) -> u32 {
    return workgroup * PLANES * LANES + lane;
}

fn slot(base: u32, plane: u32) -> u32 {
    return base + plane * LANES;
}

fn pair_list_plane(step: u32) -> u32 {
    return PLANE_VELOCITY + (step & 1u);
}

struct Traits {
    gravity: f32,
    stiffness: f32,
    weight: f32,
    flags: u32,
}

fn load_traits(base: u32) -> Traits {
    if !TRAITS {
        return Traits(1.0, 1.0, 1.0, 0u);
    }
    let traits = own[slot(base, PLANE_TRAITS)];
    return Traits(traits.value.x, traits.value.y, traits.value.z, traits.word);
}

fn set_private_flags(base: u32, which: u32, on: bool) {
    own[slot(base, PLANE_TRAITS)].word = with_bits(own[slot(base, PLANE_TRAITS)].word, which, on);
}

fn load_rotation(at: u32) -> vec4f {
    return vec4f(own[at].value, bitcast<f32>(own[at].word));
}

fn store_rotation(at: u32, rotation: vec4f) {
    own[at] = Slot(rotation.xyz, bitcast<u32>(rotation.w));
}

// A body's pose and motion, in four planes from `first` on. It comes back with an infinite mass.
fn load_state(base: u32, first: u32, info: u32, scale: f32) -> Body {
    let velocity = own[slot(base, first + 1u)];
    let spin = own[slot(base, first + 2u)];
    let position = vec3i(vec3u(velocity.word, spin.word, own[slot(base, first + 3u)].word));
    return Body(position, info, load_rotation(slot(base, first)), velocity.value, 0.0, spin.value, scale);
}

fn store_state(base: u32, first: u32, body: Body) {
    store_rotation(slot(base, first), body.rotation);
    own[slot(base, first + 1u)] = Slot(body.velocity, u32(body.position.x));
    own[slot(base, first + 2u)] = Slot(body.spin, u32(body.position.y));
    own[slot(base, first + 3u)].word = u32(body.position.z);
}

// A stand-in for the body, where its control joint wants it.
fn load_target(base: u32, scale: f32) -> Body {
    return load_state(base, PLANE_TARGET, 0u, scale);
}

fn store_target(base: u32, stand_in: Body) {
    store_state(base, PLANE_TARGET, stand_in);
}
