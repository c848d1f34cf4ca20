// Vector helpers that are safe at zero.

fn length_squared(v: vec3f) -> f32 {
    return dot(v, v);
}

fn clamp_length(v: vec3f, longest: f32) -> vec3f {
    return v * min(1.0, longest * inverseSqrt(max(dot(v, v), 1e-30)));
}

// 1 / x, or 0 where x is 0: two infinite masses do nothing to each other.
fn reciprocal_or_zero(x: f32) -> f32 {
    return select(0.0, 1.0 / max(x, 1e-30), x > 0.0);
}

// The bits of 2^60. Smaller numbers cannot overflow in what a substep does with them.
const FINITE_BITS = 0x5d800000u;

// Compilers may assume that arithmetic never gives NaN or infinity, so this must be given numbers as they were loaded.
fn is_finite_stored(stored: vec3f) -> bool {
    return all((bitcast<vec3u>(stored) & vec3u(0x7fffffffu)) < vec3u(FINITE_BITS));
}

fn sum_of(v: vec3f) -> f32 {
    return v.x + v.y + v.z;
}
