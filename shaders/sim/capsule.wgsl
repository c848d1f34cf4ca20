// Capsules, and the closest points of two.
#import common/body

struct Capsule {
    axis: vec3f,
    half_length: f32,
    radius: f32,
}

fn capsule_of(body: Body, shape: Shape) -> Capsule {
    return Capsule(x_axis(body.rotation), shape.half_length * body.scale, shape.radius * body.scale);
}

struct Closest {
    // From the first capsule's centre to the closest point of its segment.
    on_first: vec3f,
    // From the closest point of the second segment to that.
    between: vec3f,
}

// The second capsule's centre is `apart` from the first's. Where the squared sine of the angle between
// the axes is under `parallel`, the points tend to the middle of the overlap, so they do not jump from end to end.
fn closest_points(a: Capsule, b: Capsule, apart: vec3f, parallel: f32) -> Closest {
    let cosine = dot(a.axis, b.axis);
    let along_a = dot(apart, a.axis);
    let along_b = dot(apart, b.axis);
    let ends = clamp(along_a + vec2f(-b.half_length, b.half_length), vec2f(-a.half_length), vec2f(a.half_length));
    let pull = parallel * 0.5 * (ends.x + ends.y);
    let guess = (along_a - cosine * along_b + pull) / (max(1.0 - cosine * cosine, 0.0) + parallel);
    let t = clamp(cosine * clamp(guess, -a.half_length, a.half_length) - along_b, -b.half_length, b.half_length);
    let s = clamp(cosine * t + along_a, -a.half_length, a.half_length);
    return Closest(s * a.axis, s * a.axis - apart - t * b.axis);
}

// The distance between two surfaces; negative if they overlap.
fn capsule_gap(a: Capsule, b: Capsule, apart: vec3f) -> f32 {
    return length(closest_points(a, b, apart, 1e-6).between) - a.radius - b.radius;
}

// How far the capsule reaches below its centre.
fn reach_down(capsule: Capsule) -> f32 {
    return abs(capsule.axis.y) * capsule.half_length + capsule.radius;
}
