// Poses a ragdoll's skeleton. Each lane samples the bones down to its body's from the body above,
// and then walks up through workgroup memory.
#import sim/ragdoll
#import sim/animate/clip

// A bone's transform may scale and shear, so it is a matrix until it becomes a body's pose.
struct Affine {
    linear: mat3x3f,
    translation: vec3f,
}

// Each lane's transform from the body above, by rows.
var<workgroup> bone_rows: array<array<vec4f, 3>, LANES>;

// In model space.
struct Pose {
    position: vec3f,
    rotation: vec4f,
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

fn sample_own_bones(ragdoll: Ragdoll, bones: vec2u) -> Affine {
    var local = Affine(mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1), vec3f(0.0));
    for (var bone = bones.x; bone < bones.x + bones.y; bone++) {
        var transform: Transform;
        // One pass for the clip that is playing, and a second only while another fades out.
        for (var layer = 0u; layer < select(1u, 2u, ragdoll.blend < 1.0); layer++) {
            let is_first = layer == 0u;
            let clip = select(ragdoll.fading.clip, ragdoll.playing.clip, is_first);
            let sampled = sample_bone(clip, bone, select(ragdoll.fading.time, ragdoll.playing.time, is_first));
            if is_first {
                transform = sampled;
            } else {
                transform = blend_transforms(sampled, transform, smoothstep(0.0, 1.0, ragdoll.blend));
            }
        }
        local = then(local, to_affine(transform));
    }
    return local;
}

// The animated pose of the lane's bone, less the root motion that the owner has taken. All lanes must call it.
fn animated_bone(ragdoll: Ragdoll, kind: u32, lane: u32, is_wanted: bool) -> Pose {
    let is_sampled = is_wanted && ragdoll.host_poses == NONE;
    var model = sample_own_bones(ragdoll, select(vec2u(0u), templates[kind].bones, is_sampled));
    let rows = transpose(model.linear);
    bone_rows[lane] = array(
        vec4f(rows[0], model.translation.x),
        vec4f(rows[1], model.translation.y),
        vec4f(rows[2], model.translation.z),
    );
    workgroupBarrier();
    let place = templates[kind].index;
    for (
        var above = select(NONE, templates[kind].bone_parent, is_sampled);
        above != NONE;
        above = templates[kind - place + above].bone_parent
    ) {
        let outer = bone_rows[lane - place + above];
        model = then(
            Affine(
                transpose(mat3x3f(outer[0].xyz, outer[1].xyz, outer[2].xyz)),
                vec3f(outer[0].w, outer[1].w, outer[2].w),
            ),
            model,
        );
    }
    if is_wanted && !is_sampled {
        let row = ragdoll.host_poses + 2u * place;
        return Pose(value_at(row).xyz, value_at(row + 1u));
    }
    let drift = mix(
        ragdoll.fading.drift * ragdoll.fading.time,
        ragdoll.playing.drift * ragdoll.playing.time,
        smoothstep(0.0, 1.0, ragdoll.blend),
    );
    return Pose(model.translation - drift, rotation_of(model.linear));
}
