// Directions along the ground. A `vec2f` has x and z, and a heading is an angle about Y from +Z.

fn lifted(level: vec2f, height: f32) -> vec3f {
    return vec3f(level.x, height, level.y);
}

fn heading_of(way: vec2f) -> f32 {
    return atan2(way.x, way.y + 1e-12);
}

fn left_of(way: vec2f) -> vec2f {
    return vec2f(way.y, -way.x);
}

fn turned_by(way: vec2f, angle: f32) -> vec2f {
    return select(way * cos(angle) + left_of(way) * sin(angle), way, angle == 0.0);
}

// Within half a turn of 0.
fn wrapped(angle: f32) -> f32 {
    return angle - radians(360.0) * round(angle / radians(360.0));
}

fn unit_or_zero(way: vec2f) -> vec2f {
    return way * inverseSqrt(max(dot(way, way), 1e-20));
}

fn shortened(way: vec2f, longest: f32) -> vec2f {
    return way * min(1.0, longest * inverseSqrt(max(dot(way, way), 1e-30)));
}

// Metres between two places that may be at opposite edges of the world.
fn level_offset(start: vec3i, end: vec3i) -> vec2f {
    return vec2f((end.xz >> vec2u(1u)) - (start.xz >> vec2u(1u))) * (2.0 * POSITION_UNIT);
}
