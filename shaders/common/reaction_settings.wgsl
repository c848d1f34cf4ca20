// How a living character reacts. `sim::Spawn` explains the fields.

struct ReactionSettings {
    // REACTS_STAGGER and the like.
    enabled: u32,
    strength: f32,
    time: f32,
    ground_time: f32,
    // The numbers of its own clips for getting up from its front and from its back, or 0.
    get_up: vec2u,
    // What it was spawned with, or 0 if it was given none.
    full_health: f32,
}
