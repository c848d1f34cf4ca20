// Poses a ragdoll's skeleton. Each lane samples the bones down to its body's from the body above,
// and then walks up through workgroup memory.
#import common/pose
#import sim/ragdoll
#import sim/animate/affine
#import sim/animate/root_motion

// Each lane's transform from the body above, by rows.
var<workgroup> bone_rows: array<array<vec4f, 3>, LANES>;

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

// The animated pose of the lane's bone in model space, less the root motion that the owner has taken.
// All lanes must call it.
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
    let taken = blend_root_motions(
        root_motion(ragdoll.fading.drift, ragdoll.fading.time),
        root_motion(ragdoll.playing.drift, ragdoll.playing.time),
        smoothstep(0.0, 1.0, ragdoll.blend),
    );
    let back = turn_about_y(-taken.heading);
    return Pose(rotate(back, model.translation - taken.position), compose(back, rotation_of(model.linear)));
}
