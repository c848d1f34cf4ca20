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

// Compilers may assume that NaN and infinity never occur, so only the exponent bits can tell.
fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7f800000u) != 0x7f800000u;
}

fn sum_of(v: vec3f) -> f32 {
    return v.x + v.y + v.z;
}
