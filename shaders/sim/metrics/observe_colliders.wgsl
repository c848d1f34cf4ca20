// What is seen of a body's collider against another body's.
#import collide/separation
#import sim/metrics/observation

// Metres of overlap under which a thin collider has only dipped in, wherever its centre is.
const DIP = 0.04;

// The separation's normal is toward `mine`, whose body is at `place`. `has_turned` is whether it was the opposite one a
// step ago: what was being pushed back the way it came is now being pushed out of the far side.
fn observe_colliders(
    me: Body,
    other: Body,
    place: vec3f,
    mine: Convex,
    theirs: Convex,
    apart: Separation,
    has_turned: bool,
) {
    observe_gap(apart.gap, 1u);
    let core = core_of(me);
    if apart.gap < 0.0 && distance(mine.centre, place + core.xyz) < core.w && is_obstacle(me, other) {
        let height = dot(mine.centre - support(theirs, apart.normal), apart.normal) - theirs.radius;
        let inside = select(PRESSED_IN, WRONG_SIDE, has(me.info, CONTROLLED));
        observed.flags |= select(0u, inside, height < 0.0 && apart.gap < -DIP) | select(0u, CROSSED, has_turned);
    }
}
