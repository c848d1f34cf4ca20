// One Jacobi update of one contact with Coulomb friction. Each body's mass is already divided by its
// number of active contacts (Tonge, Benevolenski and Voroshilov 2012), which keeps the sum stable.
#import sim/job
#import sim/solve/mass
#import sim/solve/tuning

struct Contact {
    // From each body's centre to the point of contact.
    first_arm: vec3f,
    second_arm: vec3f,
    // Toward the first body.
    normal: vec3f,
    gap: f32,
    // Of the first body over the second, predicted with the last substep's impulses.
    velocity: vec3f,
    // Whether either body is controlled.
    is_shove: bool,
}

struct ContactResult {
    // On the first body.
    impulse: vec3f,
    // Along the normal, in kg m: it moves the bodies and adds no velocity.
    push: f32,
    is_active: bool,
    // The overlap, if neither body can be moved.
    stuck: f32,
}

fn is_closing(contact: Contact) -> bool {
    return contact.gap + 2.0 * job.h * min(dot(contact.velocity, contact.normal), 0.0) < NEARLY_TOUCHING;
}

fn solve_contact(contact: Contact, first: Mass, second: Mass, last_impulse: vec3f) -> ContactResult {
    let n = contact.normal;
    let warm = WARM_START * last_impulse;
    let response = velocity_from(first, contact.first_arm, n) + velocity_from(second, contact.second_arm, n);
    let normal_mass = reciprocal_or_zero(dot(response, n));
    // An open gap may close within the substep, and no faster.
    let closing = -contact.gap * job.inverse_h;
    let slowest = select(min(BIAS * closing, MAX_BIAS_SPEED), closing, contact.gap > 0.0);
    let before = dot(warm, n);
    var pressure = max(before + (slowest - dot(contact.velocity, n)) * normal_mass, 0.0);
    if ANIMATION {
        // A body that has just been taken under control still has the impulses of when it was free.
        let most = select(UNBOUNDED_FORCE, MOST_SHOVE * job.h, contact.is_shove) * normal_mass;
        pressure = min(pressure, most);
    }

    let after = contact.velocity + response * (pressure - before);
    let slip = after - n * dot(after, n);
    let slip_response = velocity_from(first, contact.first_arm, slip) + velocity_from(second, contact.second_arm, slip);
    let grip = warm - before * n - slip * (dot(slip, slip) * reciprocal_or_zero(dot(slip, slip_response)));

    return ContactResult(
        pressure * n + clamp_length(grip, job.friction * pressure),
        PROJECTION * clamp(-contact.gap - SLOP, 0.0, MAX_PUSH) * normal_mass,
        pressure > 0.0 || is_closing(contact),
        select(0.0, max(-contact.gap - SLOP, 0.0), normal_mass == 0.0),
    );
}
