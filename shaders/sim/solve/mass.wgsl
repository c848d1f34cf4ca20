// How a body answers an impulse. All of it is zero for an infinite mass.
#import common/body
#import common/vector

struct Mass {
    inverse: f32,
    // The inverse inertia is `across` about every axis, plus `extra` about `axis`, and with SHAPES
    // `second` about `second_axis`.
    across: f32,
    extra: f32,
    axis: vec3f,
    second: f32,
    second_axis: vec3f,
}

// A velocity and a spin, a small move and turn, or an impulse and its moment.
struct Motion {
    linear: vec3f,
    angular: vec3f,
}

fn mass_of(body: Body, shape: Shape) -> Mass {
    let per_area = body.inverse_mass / (body.scale * body.scale);
    let inverses = vec3f(shape.inverse_across, shape.inverse_extra, shape.inverse_second) * per_area;
    return Mass(
        body.inverse_mass,
        inverses.x,
        inverses.y,
        x_axis(body.rotation),
        inverses.z,
        to_matrix(body.rotation)[1],
    );
}

// The body's mass, divided among its contacts.
fn share_of(body: Body, shape: Shape) -> Mass {
    return scale_mass(mass_of(body, shape), split_of(body.info), split_of(body.info));
}

fn scale_mass(mass: Mass, linear: f32, angular: f32) -> Mass {
    return Mass(
        mass.inverse * linear,
        mass.across * angular,
        mass.extra * angular,
        mass.axis,
        mass.second * angular,
        mass.second_axis,
    );
}

fn spin_from(mass: Mass, moment: vec3f) -> vec3f {
    let spin = mass.across * moment + mass.extra * dot(mass.axis, moment) * mass.axis;
    if SHAPES {
        return spin + mass.second * dot(mass.second_axis, moment) * mass.second_axis;
    }
    return spin;
}

// The change in velocity at the end of `arm` from an impulse there.
fn velocity_from(mass: Mass, arm: vec3f, impulse: vec3f) -> vec3f {
    return mass.inverse * impulse + cross(spin_from(mass, cross(arm, impulse)), arm);
}

fn motion_from(mass: Mass, impulse: Motion) -> Motion {
    return Motion(mass.inverse * impulse.linear, spin_from(mass, impulse.angular));
}

fn impulse_at(arm: vec3f, impulse: vec3f) -> Motion {
    return Motion(impulse, cross(arm, impulse));
}

fn velocity_at(motion: Motion, arm: vec3f) -> vec3f {
    return motion.linear + cross(motion.angular, arm);
}

fn add(a: Motion, b: Motion) -> Motion {
    return Motion(a.linear + b.linear, a.angular + b.angular);
}

fn diagonal_of(m: mat3x3f) -> vec3f {
    return vec3f(m[0].x, m[1].y, m[2].z);
}

fn diagonal_matrix(d: vec3f) -> mat3x3f {
    return mat3x3f(vec3f(d.x, 0, 0), vec3f(0, d.y, 0), vec3f(0, 0, d.z));
}

// Mirrors one triangle of a matrix that is symmetric but for rounding, so that it takes six registers and not nine.
fn symmetric(m: mat3x3f) -> mat3x3f {
    return mat3x3f(m[0], vec3f(m[0].y, m[1].yz), vec3f(m[0].z, m[1].z, m[2].z));
}

// The inverse of a symmetric response matrix; zero if that is. It is scaled first, to keep the determinant in range.
fn invert_response(k: mat3x3f) -> mat3x3f {
    let scale = reciprocal_or_zero(sum_of(diagonal_of(k)));
    let m = k * scale;
    let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return symmetric(adjugate * (scale * reciprocal_or_zero(dot(m[0], adjugate[0]))));
}

// The matrix of `spin_from`.
fn spin_response(mass: Mass) -> mat3x3f {
    return mat3x3f(spin_from(mass, vec3f(1, 0, 0)), spin_from(mass, vec3f(0, 1, 0)), spin_from(mass, vec3f(0, 0, 1)));
}

// The matrix of `velocity_from`: with r the arm and c = r × axis, it is
// inverse I + across (|r|² I − r rᵀ) + extra c cᵀ, and the same last term for the second axis.
fn point_response(mass: Mass, arm: vec3f) -> mat3x3f {
    let diagonal = mass.inverse + mass.across * dot(arm, arm);
    let c = cross(arm, mass.axis);
    let along = mass.extra * c;
    let across = mass.across * arm;
    let response = mat3x3f(
        vec3f(diagonal, 0, 0) + along * c.x - across * arm.x,
        vec3f(0, diagonal, 0) + along * c.y - across * arm.y,
        vec3f(0, 0, diagonal) + along * c.z - across * arm.z,
    );
    if SHAPES {
        let d = cross(arm, mass.second_axis);
        return response + mat3x3f(d * d.x, d * d.y, d * d.z) * mass.second;
    }
    return response;
}
