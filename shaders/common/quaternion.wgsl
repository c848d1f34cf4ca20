// Unit quaternions, stored as (x, y, z, w).

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn compose(outer: vec4f, inner: vec4f) -> vec4f {
    let xyz = outer.w * inner.xyz + inner.w * outer.xyz + cross(outer.xyz, inner.xyz);
    return vec4f(xyz, outer.w * inner.w - dot(outer.xyz, inner.xyz));
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

// The one of q and -q that turns the short way round.
fn shortest(q: vec4f) -> vec4f {
    return select(q, -q, q.w < 0.0);
}

fn x_axis(q: vec4f) -> vec3f {
    return 2.0 * vec3f(0.5 - q.y * q.y - q.z * q.z, q.x * q.y + q.w * q.z, q.x * q.z - q.w * q.y);
}

// Turns q by a small rotation vector, given in the world.
fn turn(q: vec4f, angle: vec3f) -> vec4f {
    return normalize(q + 0.5 * compose(vec4f(angle, 0.0), q));
}

fn to_matrix(q: vec4f) -> mat3x3f {
    let x = x_axis(q);
    let y = 2.0 * vec3f(q.x * q.y - q.w * q.z, 0.5 - q.x * q.x - q.z * q.z, q.y * q.z + q.w * q.x);
    return mat3x3f(x, y, cross(x, y));
}

// The axis times the angle, the short way round.
fn rotation_vector(rotation: vec4f) -> vec3f {
    let q = shortest(rotation);
    let half_sine = length(q.xyz);
    return q.xyz * select(2.0, 2.0 * atan2(half_sine, max(q.w, 1e-9)) / max(half_sine, 1e-9), half_sine > 1e-3);
}

// sin(x) / x up to a right angle. The built-in sine is allowed an error that is large beside a small angle.
fn sinc(x: f32) -> f32 {
    let square = x * x;
    return 1.0 - square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0 * (1.0 - square / 72.0)));
}

// The shortest turn from one direction to another, which must not be its opposite.
fn shortest_arc(start: vec3f, end: vec3f) -> vec4f {
    return normalize(vec4f(cross(start, end), max(length(start) * length(end) + dot(start, end), 1e-15)));
}

fn tilt_to(up: vec3f) -> vec4f {
    return shortest_arc(vec3f(0.0, 1.0, 0.0), up);
}
