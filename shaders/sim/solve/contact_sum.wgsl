// Adds up what a body's contacts do to it, and lets the contacts of one block answer each other.
#import sim/contacts/statics
#import sim/solve/contact

// It has a pair with a prop.
const NEAR_PROP = 4u;

struct ContactSum {
    impulse: Motion,
    push: Motion,
    count: u32,
    // The way out of the deepest overlap with something that this body cannot push, nor be pushed by.
    obstruction: vec3f,
    // The share of the substep's move that a bullet would make after it has hit something.
    overshoot: f32,
    // The highest speed of any surface that is upon it, or about to be.
    fastest_partner: f32,
    // The least of its contacts with static geometry.
    static_gap: f32,
    touches_static: bool,
    // NEAR_PROP, TOUCHES_BODY and TOUCHES_WALL.
    flags: u32,
}

// What a body's pairs come to, from sim/solve/complex_pairs to the substep. The first word says that it has any.
fn store_contact_sum(base: u32, sum: ContactSum) {
    solver_state[slot(base, COLUMN_COMPLEX)].value = sum.impulse.linear;
    solver_state[slot(base, COLUMN_COMPLEX + 1u)] = Slot(sum.impulse.angular, sum.count);
    solver_state[slot(base, COLUMN_COMPLEX + 2u)] = Slot(sum.push.linear, bitcast<u32>(sum.overshoot));
    solver_state[slot(base, COLUMN_COMPLEX + 3u)] = Slot(sum.push.angular, bitcast<u32>(sum.fastest_partner));
    solver_state[slot(base, COLUMN_COMPLEX + 4u)] = Slot(sum.obstruction, sum.flags);
}

fn load_contact_sum(base: u32) -> ContactSum {
    let moment = solver_state[slot(base, COLUMN_COMPLEX + 1u)];
    let push = solver_state[slot(base, COLUMN_COMPLEX + 2u)];
    let turn = solver_state[slot(base, COLUMN_COMPLEX + 3u)];
    var sum: ContactSum;
    sum.impulse = Motion(solver_state[slot(base, COLUMN_COMPLEX)].value, moment.value);
    sum.push = Motion(push.value, turn.value);
    sum.count = moment.word;
    sum.obstruction = solver_state[slot(base, COLUMN_COMPLEX + 4u)].value;
    sum.flags = solver_state[slot(base, COLUMN_COMPLEX + 4u)].word;
    sum.overshoot = bitcast<f32>(push.word);
    sum.fastest_partner = bitcast<f32>(turn.word);
    return sum;
}

// `side` is 1 for the contact's first body and -1 for its second.
fn add_point(sum: ptr<function, ContactSum>, result: ContactResult, arm: vec3f, normal: vec3f, side: f32) {
    (*sum).impulse = add((*sum).impulse, impulse_at(arm, side * result.impulse));
    (*sum).push = add((*sum).push, impulse_at(arm, select(-result.pushes.y, result.pushes.x, side > 0.0) * normal));
    if ANIMATION && result.stuck * result.stuck > length_squared((*sum).obstruction) {
        (*sum).obstruction = side * result.stuck * normal;
    }
    if SWEPT {
        (*sum).overshoot = max((*sum).overshoot, result.overshoot);
    }
}

fn track_partner_speed(sum: ptr<function, ContactSum>, other: Body, their_arm: vec3f, gap: f32) {
    if SWEPT {
        let speed = length(velocity_at(Motion(other.velocity, other.spin), their_arm));
        (*sum).fastest_partner = max((*sum).fastest_partner, select(0.0, speed, gap < BULLET_REACH + speed * job.h));
    }
}

fn add_contact(sum: ptr<function, ContactSum>, result: ContactResult, arm: vec3f, normal: vec3f, side: f32) {
    add_point(sum, result, arm, normal, side);
    (*sum).count += u32(result.is_active);
}

// The points of a manifold, or all of a body's static contacts, are one block. It takes one share of the body's
// mass, and its points are solved in turn on a copy of the body. Solved all at once, a box would bounce.
struct BodyCopy {
    share: Mass,
    velocity: Motion,
    correction: Motion,
}

fn copy_of(body: Body, share: Mass) -> BodyCopy {
    return BodyCopy(share, Motion(body.velocity, body.spin), Motion());
}

// Goes through a block's points one or more times.
struct BlockCursor {
    point: u32,
    points: u32,
    passes_left: u32,
    may_bounce: bool,
}

// A lone body's flat face needs a second pass to even out its corners. A limb is jostled more than that by its joints.
fn first_point(points: u32, shape_flags: u32) -> BlockCursor {
    let is_face = SHAPES && SWEPT && !XPBD && points > 2u && has(shape_flags, SINGLE_BODY);
    return BlockCursor(0u, points, min(points, 1u) + u32(is_face), is_face);
}

// A bounce takes more passes, since no later substep makes up what it lacks.
fn next_point(turn: BlockCursor, contact: Contact) -> BlockCursor {
    let is_over = turn.point + 1u == turn.points;
    let bounces = SURFACES && turn.may_bounce && contact.rebound > 0.0;
    let passes_left = select(turn.passes_left, BOUNCE_PASSES, bounces) - u32(is_over);
    return BlockCursor(
        select(turn.point + 1u, 0u, is_over),
        turn.points,
        passes_left,
        turn.may_bounce && !bounces && !is_over,
    );
}

fn apply_to_copy(copy: ptr<function, BodyCopy>, arm: vec3f, impulse: vec3f, push: vec3f) {
    (*copy).velocity = add((*copy).velocity, motion_from((*copy).share, impulse_at(arm, impulse)));
    (*copy).correction = add((*copy).correction, motion_from((*copy).share, impulse_at(arm, push)));
}

// A contact as the copies now have it. Its `velocity` and `rebound` were those of the bodies.
fn between_copies(contact: Contact, first: BodyCopy, second: BodyCopy) -> Contact {
    var now = contact;
    now.velocity = velocity_at(first.velocity, contact.first_arm) - velocity_at(second.velocity, contact.second_arm);
    now.parted = dot(
        velocity_at(first.correction, contact.first_arm) - velocity_at(second.correction, contact.second_arm),
        contact.normal,
    );
    return now;
}
