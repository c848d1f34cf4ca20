// How deep a body is in other bodies and in static geometry, whatever their shapes.
#import sim/capsule
#import sim/contacts/collider_pairs
#import sim/contacts/search_statics

var<private> deepest: f32;

fn visit_touch(touch: Touch) {
    deepest = max(deepest, -gap_of(touch));
}

fn visit_colliders(pair: ColliderPair) {
    deepest = max(deepest, -separate(pair.a, pair.b, best_axis(pair.a, pair.b), 0.0).gap);
}

fn measure_overlap(body: Body, other: Body) {
    let mine = templates[template_of(body.info)].shape;
    let theirs = templates[template_of(other.info)].shape;
    let gap = capsule_gap(capsule_of(body, mine), capsule_of(other, theirs), offset(body.position, other.position));
    if gap >= 0.0 || !filters_meet(filter_of(body), filter_of(other)) {
        return;
    }
    if SHAPES && !(is_one_capsule(mine) && is_one_capsule(theirs)) {
        search_colliders(body, other);
    } else {
        deepest = max(deepest, -gap);
    }
}

fn measure_static_overlap(body: Body) {
    let shape = templates[template_of(body.info)].shape;
    if has_ground() && is_one_capsule(shape) && meets_ground(body) {
        deepest = max(deepest, reach_down(capsule_of(body, shape)) - height_of(body));
    }
    if STATICS {
        search_statics(body, vec3f(0.0), 0.0);
    }
}
