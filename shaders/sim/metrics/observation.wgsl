// What is seen of one body's contacts. A step gathers it from the searches that it makes anyway, which are of the state
// that the last step left; a sample makes searches of its own.
#import common/body
#import sim/capsule
#import sim/contacts/solid

// Metres apart at which two things still count as a contact.
const TOUCHING = 1e-3;

struct Observation {
    deepest: f32,
    // Twice the body's share of its contacts: one between two bodies is counted by both.
    contact_ends: u32,
    // WRONG_SIDE or PRESSED_IN while its core is in an obstacle, and CROSSED if it has just gone through one.
    flags: u32,
}

var<private> observed: Observation;

// `ends` is 2 for static geometry, which does not count its own side.
fn observe_gap(gap: f32, ends: u32) {
    observed.deepest = max(observed.deepest, -gap);
    observed.contact_ends += select(0u, ends, gap < TOUCHING);
}

// Whether `other` is something solid that `me` can be on the wrong side of: a pinned body, or a prop or a piece of one
// that is held still or is the heavier.
fn is_obstacle(me: Body, other: Body) -> bool {
    let theirs = template_of(other.info);
    let is_prop = templates[theirs].joint.colour == NONE && templates[theirs].first_end == NONE;
    let size = other.scale / me.scale;
    let is_heavier =
        templates[theirs].inverse_mass <= templates[template_of(me.info)].inverse_mass * size * size * size;
    return templates[theirs].inverse_mass == 0.0 || (is_prop && (is_heavier || has(other.info, CONTROLLED)));
}

// For two bodies that are one capsule each.
fn observe_capsules(me: Body, other: Body, gap: f32) {
    observe_gap(gap, 1u);
    if SWEPT && gap < 0.0 && is_obstacle(me, other) {
        let theirs = capsule_of(other, templates[template_of(other.info)].shape);
        let core = Capsule(theirs.axis, 0.0, 0.0);
        observed.flags |= select(0u, WRONG_SIDE, capsule_gap(core, theirs, offset(me.position, other.position)) < 0.0);
    }
}
