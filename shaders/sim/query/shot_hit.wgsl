// What one of the world's shots did. Those of a step are `job.shot_count` from `job.first_shot` on.

struct ShotHit {
    point: vec3i,
    // NONE if it has not been fired, missed, or was stopped by the level.
    ragdoll: u32,
    // In N s.
    impulse: vec3f,
    // The index in the ragdoll's rig.
    body: u32,
    damage: f32,
    // The step that it is due in.
    step: u32,
    // Of the ragdoll.
    generation: u32,
}
