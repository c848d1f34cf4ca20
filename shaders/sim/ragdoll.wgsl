// The ragdolls, for kernels that change them.
#import common/body
#import common/ragdoll

var<storage, read_write> ragdolls: array<Ragdoll>;

// Brings a body's inverse mass into line with its flags.
fn with_mass(body: Body, mass_factor: f32) -> Body {
    var result = body;
    result.inverse_mass =
        select(templates[template_of(body.info)].inverse_mass / mass_factor, 0.0, has(body.info, CONTROLLED | ASLEEP));
    return result;
}

// Whether the animation alone moves a body.
fn follows_exactly(info: u32) -> bool {
    return has(info, CONTROLLED) || has(templates[template_of(info)].flags, ON_PATH);
}

fn lane_count_of(ragdoll: Ragdoll) -> u32 {
    return templates[template_of(bodies[ragdoll.first_lane].info)].lane_count;
}

fn body_count_of_ragdoll(ragdoll: Ragdoll) -> u32 {
    return templates[template_of(bodies[ragdoll.first_lane].info)].body_count;
}

// Wakes a ragdoll's bodies; its own flags are the caller's to set.
fn wake_bodies(ragdoll: Ragdoll) {
    for (var index = ragdoll.first_lane; index < ragdoll.first_lane + lane_count_of(ragdoll); index++) {
        var body = bodies[index];
        body.info = (body.info & ~ASLEEP) | WOKEN;
        bodies[index] = with_mass(body, ragdoll.mass_factor);
    }
}
