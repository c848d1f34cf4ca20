// Poses the skins of a batch that some pass is to draw, and lists them for those passes. One invocation is one
// binding of one member. A bone stands to its carrier, which is a body, as it does in the clip: see
// `sim/state/skinning.rs`.
#import common/ragdoll
#import render/instance_flags
#import render/bodies
#import render/view
#import sim/animate/affine

// Ragdolls that may have one rig. Its tables are in `clips`, from these rows on.
struct SkinBatch {
    rig: u32,
    members: u32,
    bindings: u32,
    draws_per_pass: u32,
    // For each bone: its parent, its carrier, and that body's own bone.
    bone_row: u32,
    // For each binding: its bone, and the three rows of its matrix.
    binding_row: u32,
    // Four to a row: the row of each clip, by its number, and each member's ragdoll.
    clip_row: u32,
    member_row: u32,
    last_clip: u32,
}

// As `draw_indexed_indirect` reads it.
struct Draw {
    indices: u32,
    instances: atomic<u32>,
    unused: array<u32, 3>,
}

var<uniform> batch: SkinBatch;
var<storage, read> ragdolls: array<Ragdoll>;
var<storage, read> instance_flags: array<u32>;
// Three rows for each binding of each member. They take a vertex to metres from the eye.
var<storage, read_write> matrices: array<vec4f>;
// For each pass, the members that it draws, and their first lanes.
var<storage, read_write> shown: array<vec2u>;
var<storage, read_write> draws: array<Draw>;

// The clip that plays and the one that fades out.
struct Clips {
    rows: vec2u,
    times: vec2f,
    weight: f32,
}

fn word_at(first_row: u32, index: u32) -> u32 {
    return clips[first_row + index / 4u][index % 4u];
}

fn clips_of(ragdoll: Ragdoll, flags_word: u32) -> Clips {
    let is_held = !has(flags_word, ANIMATED) || has(ragdoll.flags, DYING);
    let held = vec2u(ragdoll.held_clip, ragdoll.held_fading_clip);
    let held_times = vec2f(ragdoll.held_time, ragdoll.held_fading_time);
    let numbers = select(vec2u(ragdoll.playing.number, ragdoll.fading.number), held, is_held);
    let known = select(vec2u(0u), numbers, numbers <= vec2u(batch.last_clip));
    return Clips(
        vec2u(word_at(batch.clip_row, known.x), word_at(batch.clip_row, known.y)),
        select(vec2f(ragdoll.playing.time, ragdoll.fading.time), held_times, is_held),
        smoothstep(0.0, 1.0, select(ragdoll.blend, ragdoll.held_blend, is_held)),
    );
}

fn local_transform(bone: u32, playing: Clips) -> Affine {
    var transform: Transform;
    for (var layer = 0u; layer < select(1u, 2u, playing.weight < 1.0); layer++) {
        let sampled = sample_bone(playing.rows[layer], bone, playing.times[layer]);
        if layer == 0u {
            transform = sampled;
        } else {
            transform = blend_transforms(sampled, transform, playing.weight);
        }
    }
    return to_affine(transform);
}

// Two bones in model space. Parents come first, so moving up from the later one samples shared ancestors once.
fn in_model_space(bones: vec2u, playing: Clips) -> array<Affine, 2> {
    let identity = Affine(mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1), vec3f(0.0));
    var first = identity;
    var second = identity;
    for (var above = vec2i(bones); max(above.x, above.y) >= 0;) {
        let bone = max(above.x, above.y);
        let local = local_transform(u32(bone), playing);
        if above.x == bone {
            first = then(local, first);
        }
        if above.y == bone {
            second = then(local, second);
        }
        above = select(above, vec2i(i32(clips[batch.bone_row + u32(bone)].x)), above == vec2i(bone));
    }
    return array(first, second);
}

// How far a body is from where it would be if the joints above it had not stretched. The gap of a joint that the
// solver closes is the clip's own.
fn stretch_of(root: u32, place: u32) -> vec3f {
    var stretch = vec3f(0.0);
    var child = bodies[root + place];
    // The first body ends the walk, and the count ends one that goes round a loop.
    for (var left = templates[template_of(child.info)].body_count; left > 0u; left--) {
        let kind = template_of(child.info);
        let index = templates[kind].index;
        let is_held = templates[kind].joint.colour != NONE && templates[kind].joint.child == index;
        if index == 0u || !is_held || has(child.info, BROKEN) {
            return stretch;
        }
        let parent = bodies[root + templates[kind].joint.parent];
        let may_stretch =
            all(templates[kind].joint.linear_range == vec3f(0.0)) && !has(templates[kind].joint.flags, CLOSES);
        if may_stretch && !has(parent.info & child.info, CONTROLLED) {
            let arms = rotate(child.rotation, templates[kind].joint.child_anchor)
                - rotate(parent.rotation, templates[kind].joint.parent_anchor);
            stretch += offset(parent.position, child.position) + arms * child.scale;
        }
        child = parent;
    }
    return vec3f(0.0);
}

fn pose(ragdoll: Ragdoll, flags_word: u32, binding: u32) -> Affine {
    let row = batch.binding_row + 4u * binding;
    let bone = clips[row].x;
    let carrier = clips[batch.bone_row + bone].yz;
    let model = in_model_space(vec2u(bone, carrier.y), clips_of(ragdoll, flags_word));
    let rows = mat3x4f(value_at(row + 1u), value_at(row + 2u), value_at(row + 3u));
    let columns = transpose(rows);
    let bound = then(model[0], Affine(mat3x3f(columns[0], columns[1], columns[2]), columns[3]));

    let body = bodies[ragdoll.first_lane + carrier.x];
    let kind = template_of(body.info);
    let rotation = compose(body.rotation, conjugate(templates[kind].frame_rotation));
    let place = from_anchor(view.eye, body.position) - rotate(rotation, templates[kind].frame_position * body.scale)
        - stretch_of(ragdoll.first_lane, carrier.x);
    let turn = to_matrix(compose(rotation, conjugate(rotation_of(model[1].linear)))) * body.scale;
    return Affine(turn * bound.linear, place + turn * (bound.translation - model[1].translation));
}

fn list(member: u32, first_lane: u32, flags_word: u32) {
    for (var number = 0u; number <= CASCADES; number++) {
        if has(flags_word, IN_PASS << number) {
            var place: u32;
            for (var draw = batch.draws_per_pass; draw > 0u; draw--) {
                place = atomicAdd(&draws[number * batch.draws_per_pass + draw - 1u].instances, 1u);
            }
            shown[number * batch.members + place] = vec2u(member, first_lane);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < batch.members * batch.bindings; index += groups.x * WORKGROUP_SIZE) {
        let member = index / batch.bindings;
        let ragdoll = ragdolls[word_at(batch.member_row, member)];
        let flags_word = instance_flags[ragdoll.first_lane];
        if ragdoll.rig != batch.rig || !has(flags_word, SKINNED) || !has(flags_word, IN_ANY_PASS) {
            continue;
        }
        let matrix = pose(ragdoll, flags_word, index % batch.bindings);
        let rows = transpose(matrix.linear);
        for (var row = 0u; row < 3u; row++) {
            matrices[3u * index + row] = vec4f(rows[row], matrix.translation[row]);
        }
        if index % batch.bindings == 0u {
            list(member, ragdoll.first_lane, flags_word);
        }
    }
}
