// What an agent's reactions keep from step to step. Weights are from 0 to 1, and times are in seconds.
#import common/ragdoll

// Its stepping, while it STAGGERS.
struct Footwork {
    // The middle of each sole, from the agent.
    feet: array<vec2f, 2>,
    // The phase of the step that the leg `swinging` is taking, or 0 while both feet are down.
    swing: f32,
    swinging: u32,
    // Those that it has taken while off balance.
    steps: u32,
    // The time until it can begin the next, and for which it has staggered.
    wait: f32,
    elapsed: f32,
    // A bit for each foot that is down. It and `feet` are kept up whether or not it staggers.
    planted: u32,
}

struct Wound {
    // On the surface of the body, in its frame; or zero if there has been none.
    point: vec3f,
    body: u32,
    // The time until it stops heeding the last shot, and until it stops limping.
    left: f32,
    limp_left: f32,
    // The first body of the leg that it limps on.
    leg: u32,
}

// While it is down.
struct Fall {
    // From its chest to where that will land.
    landing: vec3f,
    // The weight of its motors, which are off at 0.
    tone: f32,
    elapsed: f32,
    // The time for which it has been on the ground, and for which it is yet to stay curled up.
    landed_for: f32,
    curl_left: f32,
}

// What is added to its clip.
struct Posture {
    // In radians, toward the way that it leans.
    lean: vec2f,
    // The weight of the left hand, and of the right, on the wound.
    clutch: vec2f,
    arms_out: f32,
    crouch: f32,
    flinch: f32,
    // The weight that is on a hurt leg.
    wince: f32,
}

// The time for which a shot is heeded, and for which one in the leg makes it limp.
const WOUND_TIME = 2.2;
const LIMP_TIME = 15.0;
// Under this share of its health it is badly hurt.
const BADLY_HURT = 0.25;

fn is_badly_hurt(ragdoll: Ragdoll) -> bool {
    let settings = ragdoll.reactions;
    return has(settings.enabled, REACTS_WRITHE) && settings.full_health > 0.0
        && ragdoll.health < BADLY_HURT * settings.full_health;
}

// The limp wears off in the last third of its time.
fn limp_weight(wound: Wound) -> f32 {
    return saturate(3.0 * wound.limp_left / LIMP_TIME);
}

fn is_relaxed(posture: Posture) -> bool {
    return all(vec4f(posture.lean, posture.clutch) == vec4f(0.0))
        && posture.arms_out + posture.crouch + posture.flinch + posture.wince == 0.0;
}
