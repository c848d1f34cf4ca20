// Transforms as matrices.
#import sim/animate/clip

// A bone's transform may scale and shear, so it is a matrix until it becomes a body's pose.
struct Affine {
    linear: mat3x3f,
    translation: vec3f,
}

fn then(outer: Affine, inner: Affine) -> Affine {
    return Affine(outer.linear * inner.linear, outer.linear * inner.translation + outer.translation);
}

fn to_affine(transform: Transform) -> Affine {
    let axes = to_matrix(transform.rotation);
    return Affine(
        mat3x3f(axes[0] * transform.scale.x, axes[1] * transform.scale.y, axes[2] * transform.scale.z),
        transform.translation,
    );
}

// The rotation whose X is the matrix's and whose Y is nearest to its Y, as `Pose::from_affine` has it.
fn rotation_of(linear: mat3x3f) -> vec4f {
    let x = normalize(linear[0] + vec3f(1e-18, 0.0, 0.0));
    let z = normalize(cross(x, linear[1]) + vec3f(0.0, 0.0, 1e-18));
    let y = cross(z, x);
    // Each candidate is the quaternion times one of its own components; the largest is the best conditioned.
    let sizes = 1.0 + vec4f(x.x - y.y - z.z, y.y - x.x - z.z, z.z - x.x - y.y, x.x + y.y + z.z);
    let largest = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    var q = vec4f(y.z - z.y, z.x - x.z, x.y - y.x, sizes.w);
    q = select(q, vec4f(sizes.x, x.y + y.x, z.x + x.z, y.z - z.y), sizes.x == largest);
    q = select(q, vec4f(x.y + y.x, sizes.y, y.z + z.y, z.x - x.z), sizes.y == largest);
    q = select(q, vec4f(z.x + x.z, y.z + z.y, sizes.z, x.y - y.x), sizes.z == largest);
    return normalize(q);
}
