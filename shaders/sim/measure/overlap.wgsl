// How deep a body is in other bodies and in static geometry, whatever their shapes.
#import sim/capsule
#import sim/contacts/collider_pairs
#import sim/contacts/search_statics

// Metres apart at which two things still count as a contact.
const TOUCHING = 1e-3;

var<private> deepest: f32;
var<private> contact_ends: u32;

// `ends` is 2 for static geometry, which does not count its own side.
fn note_gap(gap: f32, ends: u32) {
    deepest = max(deepest, -gap);
    contact_ends += select(0u, ends, gap < TOUCHING);
}

fn visit_touch(touch: Touch) {
    note_gap(gap_of(touch), 2u);
}

fn visit_colliders(pair: ColliderPair) {
    note_gap(separate(pair.a, pair.b, best_axis(pair.a, pair.b), TOUCHING).gap, 1u);
}

fn measure_overlap(body: Body, other: Body) {
    let mine = templates[template_of(body.info)].shape;
    let theirs = templates[template_of(other.info)].shape;
    let gap = capsule_gap(capsule_of(body, mine), capsule_of(other, theirs), offset(body.position, other.position));
    if gap >= TOUCHING || !filters_meet(filter_of(body), filter_of(other)) {
        return;
    }
    if SHAPES && !(is_one_capsule(mine) && is_one_capsule(theirs)) {
        search_colliders(body, other);
    } else {
        note_gap(gap, 1u);
    }
}

fn measure_static_overlap(body: Body) {
    let shape = templates[template_of(body.info)].shape;
    if has_ground() && is_one_capsule(shape) && meets_ground(body) {
        note_gap(height_of(body) - reach_down(capsule_of(body, shape)), 2u);
    }
    if STATICS {
        search_statics(body, vec3f(0.0), TOUCHING);
    }
}
