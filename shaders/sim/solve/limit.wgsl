// One angular limit: a row that keeps the rate of an angle within what reaches a limit in this substep.
#import sim/job
#import sim/joint_geometry
#import sim/solve/mass
#import sim/solve/tuning

struct Limit {
    axis: vec3f,
    // The spin that a unit impulse gives each body.
    parent_spin: vec3f,
    child_spin: vec3f,
    mass: f32,
    room: vec2f,
    // The lowest and highest rate.
    rates: vec2f,
    impulse: f32,
}

fn make_limit(coordinate: Coordinate, parent: Mass, child: Mass, last_impulse: f32) -> Limit {
    let parent_spin = spin_from(parent, coordinate.axis);
    let child_spin = spin_from(child, coordinate.axis);
    let room = coordinate.room;
    let is_held = vec2<bool>(room.x > 0.0, room.y < 0.0) | vec2<bool>(room.x == room.y);
    return Limit(
        coordinate.axis,
        parent_spin,
        child_spin,
        reciprocal_or_zero(dot(coordinate.axis, parent_spin + child_spin)),
        room,
        select(room, BIAS * room, is_held) * job.inverse_h,
        WARM_START * last_impulse,
    );
}

fn solve_limit(limit: ptr<function, Limit>, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    let rate = dot((*child).angular - (*parent).angular, (*limit).axis);
    // The multiplier is between those that would give the two bounding rates, and as near 0 as that allows.
    let bounds = (*limit).impulse + ((*limit).rates - rate) * (*limit).mass;
    let total = max(bounds.x, 0.0) + min(bounds.y, 0.0);
    (*child).angular += (*limit).child_spin * (total - (*limit).impulse);
    (*parent).angular -= (*limit).parent_spin * (total - (*limit).impulse);
    (*limit).impulse = total;
}

fn project_limit(limit: Limit, parent: ptr<function, Motion>, child: ptr<function, Motion>) {
    let room = limit.room - dot((*child).angular - (*parent).angular, limit.axis);
    let push = PROJECTION * clamp(max(room.x, 0.0) + min(room.y, 0.0), -MAX_TURN, MAX_TURN) * limit.mass;
    (*child).angular += limit.child_spin * push;
    (*parent).angular -= limit.parent_spin * push;
}
