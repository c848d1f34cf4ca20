// Springs as implicit rows with XPBD's compliance, and the three-axis drive made of them.
// With stiffness k, damping c, error e and rate u, a substep's impulse is h k e - h (c + h k) u.
#import sim/job
#import sim/solve/mass
#import sim/solve/tuning

// The two factors of that, for each of three axes.
struct Gains {
    on_error: vec3f,
    on_rate: vec3f,
}

// What turns a template's numbers into forces.
struct SpringUnits {
    is_acceleration: bool,
    // The inertia or mass that an acceleration moves.
    load: vec3f,
    factor: f32,
}

// `response` is each axis's change in rate from a unit impulse.
fn spring_gains(stiffness: vec3f, damping: vec3f, units: SpringUnits, response: vec3f) -> Gains {
    let critical = select(vec3f(1.0), 2.0 * sqrt(stiffness), stiffness > vec3f(0.0));
    let k = units.factor * select(stiffness, stiffness * units.load, units.is_acceleration);
    let c = units.factor * select(damping, damping * critical * units.load, units.is_acceleration);
    // A spring too stiff for the substep gets more damping, not less stiffness, so it still sags by load / k.
    let stiffness_ratio = min(job.h * job.h * k * response / STIFF_SPRING, vec3f(1e6));
    let steady = job.h * k / MAX_SPRING_GAIN * (1.0 - 1.0 / (1.0 + stiffness_ratio * stiffness_ratio));
    return Gains(job.h * k, job.h * max(c + job.h * k, steady));
}

const PER_AXIS = 0u;
const X_APART = 1u;
const AS_ONE = 2u;

// Impulses, errors and rates are in the drive's own frame.
struct Drive {
    frame: mat3x3f,
    // (I + on_rate K)⁻¹, where K is the response in the frame.
    solver: mat3x3f,
    on_rate: vec3f,
    // The impulse if the rate were zero.
    pull: vec3f,
    most: vec3f,
    // How `most` applies to the axes.
    grouping: u32,
    impulse: vec3f,
}

fn response_in(frame: mat3x3f, response: mat3x3f) -> mat3x3f {
    return transpose(frame) * response * frame;
}

fn prepare_drive(frame: mat3x3f, response: mat3x3f, gains: Gains, error: vec3f, target_rate: vec3f) -> Drive {
    // Each row is divided by its diagonal, which keeps the inverse in range for any stiffness.
    let shrink = 1.0 / (1.0 + gains.on_rate * diagonal_of(response));
    let weight = shrink * gains.on_rate;
    let rows = mat3x3f(response[0] * weight.x, response[1] * weight.y, response[2] * weight.z)
        + diagonal_matrix(shrink);
    let columns = mat3x3f(
        cross(rows[1], rows[2]) * shrink.x,
        cross(rows[2], rows[0]) * shrink.y,
        cross(rows[0], rows[1]) * shrink.z,
    );
    var drive: Drive;
    drive.frame = frame;
    drive.solver = columns * reciprocal_or_zero(determinant(rows));
    drive.on_rate = gains.on_rate;
    drive.pull = gains.on_error * error + gains.on_rate * target_rate;
    return drive;
}

// The drive's new impulse at a rate that is given in the world.
fn drive_impulse(drive: Drive, rate: vec3f) -> vec3f {
    let wanted = drive.impulse + drive.solver * (drive.pull - drive.on_rate * (rate * drive.frame) - drive.impulse);
    let squares = wanted * wanted;
    let paired = select(squares, vec3f(squares.x, vec2f(squares.y + squares.z)), drive.grouping == X_APART);
    let grouped = select(paired, vec3f(sum_of(squares)), drive.grouping == AS_ONE);
    return wanted * min(vec3f(1.0), drive.most * inverseSqrt(max(grouped, vec3f(1e-30))));
}
