// A clip's root motion as a steady arc. Its `drift` has the velocity in x and z, and the rate of turn about Y in y.
#import common/quaternion

// A move along the ground, and the radians turned.
struct RootMotion {
    position: vec3f,
    heading: f32,
}

// Up to half a turn.
fn turn_about_y(angle: f32) -> vec4f {
    let quarter_sine = 0.25 * angle * sinc(0.25 * angle);
    return normalize(vec4f(0.0, 0.5 * angle * sinc(0.5 * angle), 0.0, 1.0 - 2.0 * quarter_sine * quarter_sine));
}

fn drift_velocity(drift: vec3f) -> vec3f {
    return vec3f(drift.x, 0.0, drift.z);
}

// What so many seconds of a clip come to, from where they start.
fn root_motion(drift: vec3f, seconds: f32) -> RootMotion {
    let heading = drift.y * seconds;
    let chord = drift_velocity(drift) * (seconds * sinc(0.5 * heading));
    return RootMotion(rotate(turn_about_y(0.5 * heading), chord), heading);
}

fn blend_root_motions(a: RootMotion, b: RootMotion, weight: f32) -> RootMotion {
    return RootMotion(mix(a.position, b.position, weight), mix(a.heading, b.heading, weight));
}
