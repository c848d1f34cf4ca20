// One Jacobi update of one contact with Coulomb friction. Each body's mass is already divided by its
// number of active contacts (Tonge, Benevolenski and Voroshilov 2012), which keeps the sum stable.
#import sim/job
#import sim/solve/mass
#import sim/solve/tuning

// What a contact has from its two bodies, wherever they touch.
struct PairProperties {
    // Friction and restitution.
    material: vec2f,
    // Whether either body is controlled.
    is_shove: bool,
    has_bullet: bool,
}

struct Contact {
    // From each body's centre to the point of contact.
    first_arm: vec3f,
    second_arm: vec3f,
    // Toward the first body.
    normal: vec3f,
    gap: f32,
    // Of the first body over the second, predicted with the last substep's impulses.
    velocity: vec3f,
    properties: PairProperties,
    // The speed at which it bounces apart in this substep, or 0.
    rebound: f32,
    // Metres by which the points before it in its block have pushed it apart.
    parted: f32,
}

struct ContactResult {
    // On the first body.
    impulse: vec3f,
    // Along the normal, in kg m: it moves the bodies and adds no velocity.
    push: f32,
    is_active: bool,
    // The overlap, if neither body can be moved.
    stuck: f32,
    // The share of a bullet's move in this substep that lies beyond the contact.
    overshoot: f32,
}

// A lone body that goes more than its own width in a substep. It stops short at the first thing in its path, and
// only then hits it, so what stands behind that is not touched.
fn is_bullet(body: Body, shape: Shape) -> bool {
    return SWEPT && has(shape.flags, SINGLE_BODY) && body.inverse_mass > 0.0
        && length(body.velocity) * job.h > 2.0 * shape.radius * body.scale;
}

fn contact_of(
    first_arm: vec3f,
    second_arm: vec3f,
    normal: vec3f,
    gap: f32,
    velocity: vec3f,
    properties: PairProperties,
) -> Contact {
    let approach = -dot(velocity, normal);
    let bounces = SURFACES && approach > max(BOUNCE_SPEED, gap * job.inverse_h);
    return Contact(
        first_arm,
        second_arm,
        normal,
        gap,
        velocity,
        properties,
        select(0.0, properties.material.y * approach, bounces),
        0.0,
    );
}

fn is_closing(contact: Contact) -> bool {
    return contact.gap + 2.0 * job.h * min(dot(contact.velocity, contact.normal), 0.0) < NEARLY_TOUCHING;
}

// A contact that bears a load, has sunk in and still closes fast is losing to the division of the masses, as when a
// limb is caught between two trunks. It then asks to part at this speed. That is gone as soon as the closing slows,
// so it neither throws an overlap apart as a bias would, nor stirs a pile at rest.
fn bracing_speed(contact: Contact) -> f32 {
    let closing = -dot(contact.velocity, contact.normal) - BRACING_SPEED;
    let undoing = (-contact.gap - BRACING_DEPTH) * job.inverse_h;
    return clamp(BRACING_GAIN * min(closing, undoing), 0.0, MAX_BRACING);
}

fn solve_contact(contact: Contact, first: Mass, second: Mass, last_impulse: vec3f) -> ContactResult {
    let n = contact.normal;
    let warm = WARM_START * last_impulse;
    let response = velocity_from(first, contact.first_arm, n) + velocity_from(second, contact.second_arm, n);
    let normal_mass = reciprocal_or_zero(dot(response, n));
    // An open gap may close within the substep, and no faster.
    let closing = -contact.gap * job.inverse_h;
    let before = dot(warm, n);
    // Between two things that cannot give way, a body that braced would be shot out.
    let braces = !XPBD && before > 0.0 && min(first.inverse, second.inverse) > 0.0;
    let parting = select(min(BIAS * closing, MAX_BIAS_SPEED), bracing_speed(contact), braces);
    var slowest = select(parting, closing, contact.gap > 0.0);
    if SURFACES && contact.rebound > 0.0 {
        slowest = max(slowest, contact.rebound);
    }
    var normal_impulse = max(before + (slowest - dot(contact.velocity, n)) * normal_mass, 0.0);
    if ANIMATION {
        // A body that has just been taken under control still has the impulses of when it was free.
        let most = select(UNBOUNDED_FORCE, MAX_SHOVE * job.h, contact.properties.is_shove) * normal_mass;
        normal_impulse = min(normal_impulse, most);
    }
    var overshoot = 0.0;
    let is_waiting = SWEPT && contact.properties.has_bullet && contact.gap > BULLET_REACH;
    if SWEPT && contact.properties.has_bullet {
        // It also holds still while it hits, since one substep may not take all its speed.
        let approach = -dot(contact.velocity, n) * job.h;
        overshoot = select(0.0, 1.0 - saturate(contact.gap / approach), approach > BULLET_REACH);
        normal_impulse = select(normal_impulse, 0.0, is_waiting);
    }

    let after = contact.velocity + response * (normal_impulse - before);
    let slip = after - n * dot(after, n);
    let slip_response = velocity_from(first, contact.first_arm, slip) + velocity_from(second, contact.second_arm, slip);
    let friction = warm - before * n - slip * (dot(slip, slip) * reciprocal_or_zero(dot(slip, slip_response)));

    return ContactResult(
        normal_impulse * n + clamp_length(friction, contact.properties.material.x * normal_impulse),
        PROJECTION * clamp(-contact.gap - contact.parted - SLOP, 0.0, MAX_PUSH) * normal_mass,
        normal_impulse > 0.0 || (is_closing(contact) && !is_waiting),
        select(0.0, max(-contact.gap - SLOP, 0.0), normal_mass == 0.0),
        overshoot,
    );
}
