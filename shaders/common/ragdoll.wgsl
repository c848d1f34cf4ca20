// What belongs to a ragdoll as a whole.
#import common/reaction_settings

// A clip as it is being played.
struct Playback {
    // The clip's own root motion for each second of it: see sim/animate/root_motion.
    drift: vec3f,
    // Where its table is in `clips`. The rest pose is a clip too.
    clip: u32,
    // The velocity that the owner travels at besides, in the world.
    travel: vec3f,
    time: f32,
    speed: f32,
    duration: f32,
    loops: u32,
    // 0 for the rest pose, or 1 more than its index in the character.
    number: u32,
}

struct Ragdoll {
    // The owner: the origin of model space, which the animation is played from.
    position: vec3i,
    flags: u32,
    rotation: vec4f,
    playing: Playback,
    // The clip that `playing` is fading in over.
    fading: Playback,
    // The last step's contact impulses, summed as vectors and as lengths. Events add what they do to an agent.
    hit_impulse: vec3f,
    hit: f32,
    // The weight of `playing`, and its rise in a second.
    blend: f32,
    blend_rate: f32,
    // The motors' strength moves to its goal at its rate, and then, if that is not negative, to the next goal.
    strength: f32,
    strength_goal: f32,
    strength_rate: f32,
    next_goal: f32,
    next_rate: f32,
    // The time of `playing` before its last advance.
    time_before: f32,
    first_lane: u32,
    rig: u32,
    crowd: u32,
    // The body that was hit hardest in the last step.
    hit_body: u32,
    // Multiplies the template's masses: the weight factor times the cube of the scale.
    mass_factor: f32,
    rigidity: f32,
    // Seconds for which it has been still.
    still_for: f32,
    // Where the host's poses for it are in `clips`, or NONE.
    host_poses: u32,
    health: f32,
    // The damage for each N s by which a body's contacts in a step pass the threshold.
    impact_damage: f32,
    impact_threshold: f32,
    // The step in which it is spawned, if it is waiting for a time; or NONE.
    appears_in: u32,
    // Seconds until the bodies that sway under a shot are controlled again.
    sways_for: f32,
    // The owner's height over the level, once it is ON_LEVEL.
    clearance: f32,
    // The number and the time of the clip when any of it last followed one. Bones with no body keep that pose.
    held_clip: u32,
    held_time: f32,
    // How many had its slot before it.
    generation: u32,
    // The step in which its health ran out, once it is DEAD.
    died_in: u32,
    // POWERED, CONTROLLED or 0: the mode that its root was spawned in.
    first_mode: u32,
    // Its slot's usual active list, above the slot's lanes less one.
    listing: u32,
    // The last blow since damage was dealt, and the body that took it or NONE. While it is DYING, the way that it
    // falls.
    blow: vec3f,
    blow_body: u32,
    dying_time: f32,
    seed: u32,
    // What `held_clip` was fading in over.
    held_fading_clip: u32,
    held_fading_time: f32,
    held_blend: f32,
    // The row of the action that has steered it in this step, or NONE.
    order: u32,
    // Of an agent: the force that squeezes it, and the impulse that it has taken as a whole in this step.
    crush: f32,
    bump: f32,
    reactions: ReactionSettings,
}
