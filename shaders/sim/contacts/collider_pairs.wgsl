// Goes through the pairs of two bodies' colliders that can meet, and calls the kernel's `visit_colliders`.
#import collide/manifold

// Places are from the first body's centre. `key` rises from call to call.
struct ColliderPair {
    a: Convex,
    b: Convex,
    a_material: vec2f,
    b_material: vec2f,
    key: u32,
}

fn search_colliders(first: Body, second: Body) {
    let of_first = templates[template_of(first.info)].volume.colliders;
    let of_second = templates[template_of(second.info)].volume.colliders;
    let apart = offset(first.position, second.position);
    var rows = vec2u(of_first.x, of_second.x);
    for (var key = 0u; rows.x < of_first.y && rows.y < of_second.y; key++) {
        let mine = collider_surface(rows.x);
        let theirs = collider_surface(rows.y);
        if !SURFACES || surfaces_meet(mine, theirs) {
            let a = convex_at(rows.x, vec3f(0.0), first.rotation, first.scale);
            let b = convex_at(rows.y, apart, second.rotation, second.scale);
            visit_colliders(ColliderPair(a, b, mine.material, theirs.material, key));
        }
        rows.y += COLLIDER_ROWS;
        rows = select(rows, vec2u(rows.x + COLLIDER_ROWS, of_second.x), rows.y == of_second.y);
    }
}
