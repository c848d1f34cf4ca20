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
