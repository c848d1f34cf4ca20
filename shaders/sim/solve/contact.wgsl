// One Jacobi update of one contact with Coulomb friction. Each body's mass is already divided by its
// number of active contacts (Tonge, Benevolenski and Voroshilov 2012), which keeps the sum stable.
#import sim/job
#import sim/template_rows
#import sim/solve/mass
#import sim/solve/tuning

// What a contact has from its two bodies, wherever they touch.
struct PairProperties {
    // Friction and restitution.
    material: vec2f,
    // Whether either body is controlled.
    is_shove: bool,
    // If one is an agent's, the most force that it can give or take; or else 0.
    strength: f32,
    // Both are of one agent, which neither gives way to its own limbs nor crushes them.
    is_within_agent: bool,
    has_bullet: bool,
    // Whether it may be braced, and what it is between. See `bracing_speed`.
    may_brace: bool,
    has_prop: bool,
    has_ragdoll: bool,
    // The heavier of the two is a prop.
    has_heavy_prop: bool,
}

struct Contact {
    // From each body's centre to the point of contact.
    first_arm: vec3f,
    second_arm: vec3f,
    // Toward the first body.
    normal: vec3f,
    gap: f32,
    // Of the first body over the second, predicted with the last substep's impulses.
    velocity: vec3f,
    properties: PairProperties,
    // The speed at which it bounces apart in this substep, or 0.
    rebound: f32,
    // Metres by which the points before it in its block have pushed it apart.
    parted: f32,
}

struct ContactResult {
    // On the first body.
    impulse: vec3f,
    // For each body, along the normal, in kg m: it moves them and adds no velocity.
    pushes: vec2f,
    is_active: bool,
    // The overlap, if neither body can move the other.
    stuck: f32,
    // The share of a bullet's move in this substep that lies beyond the contact.
    overshoot: f32,
}

// Whether an agent is to heed a contact: see `sim/agents/give_way`.
fn is_felt(contact: Contact, result: ContactResult) -> bool {
    let is_pressed = any(result.impulse != vec3f(0.0)) | (result.stuck > 0.0);
    return AGENTS && (is_pressed & !contact.properties.is_within_agent);
}

// A lone body that goes more than its own width in a substep. It stops short at the first thing in its path, and
// only then hits it, so what stands behind that is not touched.
fn is_bullet(body: Body, shape: Shape) -> bool {
    return SWEPT && has(shape.flags, SINGLE_BODY) && body.inverse_mass > 0.0
        && length(body.velocity) * job.h > 2.0 * shape.radius * body.scale;
}

fn contact_of(
    first_arm: vec3f,
    second_arm: vec3f,
    normal: vec3f,
    gap: f32,
    velocity: vec3f,
    properties: PairProperties,
) -> Contact {
    let approach = -dot(velocity, normal);
    let bounces = SURFACES && approach > max(BOUNCE_SPEED, gap * job.inverse_h);
    return Contact(
        first_arm,
        second_arm,
        normal,
        gap,
        velocity,
        properties,
        select(0.0, properties.material.y * approach, bounces),
        0.0,
    );
}

fn is_closing(contact: Contact) -> bool {
    return contact.gap + 2.0 * job.h * min(dot(contact.velocity, contact.normal), 0.0) < NEARLY_TOUCHING;
}

// A body that may be caught under a prop is not braced from both sides, or it would be shot out. Nor is a
// welded one: its load takes so long to reach the limb that bracing would bounce that ever higher.
fn static_properties(material: vec2f, body: Body, shape: Shape, is_near_prop: bool) -> PairProperties {
    let is_prop = has(shape.flags, UNJOINTED);
    let may_brace = !has(shape.flags, UNJOINTED | WELDED) & !is_near_prop;
    return PairProperties(material, false, 0.0, false, is_bullet(body, shape), may_brace, is_prop, !is_prop, false);
}

// A limb is as strong as it is thick.
fn limb_strength(body: Body, shape: Shape) -> f32 {
    let radius = shape.radius * body.scale;
    return select(0.0, LIMB_PRESSURE * radius * radius, AGENTS && is_agent(body.info));
}

// Between two things that cannot give way, a body that braced would be shot out. The second body is so many lanes after
// the first.
fn pair_properties(
    material: vec2f,
    first: Body,
    first_shape: Shape,
    second: Body,
    second_shape: Shape,
    lanes_apart: u32,
    has_bullet: bool,
) -> PairProperties {
    let shape_flags = vec2u(first_shape.flags, second_shape.flags);
    let strength = max(limb_strength(first, first_shape), limb_strength(second, second_shape));
    return PairProperties(
        material,
        has(first.info | second.info, CONTROLLED),
        select(0.0, strength * select(1.0, KICK_FACTOR, has(shape_flags.x | shape_flags.y, UNJOINTED)), AGENTS),
        AGENTS && place_of(template_of(first.info)) + lanes_apart == place_of(template_of(second.info)),
        has_bullet,
        min(first.inverse_mass, second.inverse_mass) > 0.0,
        has(shape_flags.x | shape_flags.y, UNJOINTED),
        !has(shape_flags.x & shape_flags.y, UNJOINTED),
        has(select(shape_flags.y, shape_flags.x, first.inverse_mass < second.inverse_mass), UNJOINTED),
    );
}

// A contact is solved with a share of two bodies' masses, but a foot may have a whole ragdoll behind it. So one that
// bears a load, has sunk in and still closes fast asks to part at this speed. That is gone as soon as the closing
// slows, so it neither throws an overlap apart as a bias would, nor stirs a pile at rest. It sheds its load faster too,
// once it parts: what is left of that comes back as a bounce.
fn bracing_speed(contact: Contact) -> f32 {
    let parting = dot(contact.velocity, contact.normal);
    let has_prop = contact.properties.has_prop;
    let undoing = (-contact.gap - select(BRACING_DEPTH, PROP_BRACING_DEPTH, has_prop)) * job.inverse_h;
    let gains = select(vec2f(BRACING_GAIN, RELEASE_GAIN), vec2f(PROP_BRACING_GAIN, 0.0), has_prop);
    // It would keep a pile stirring under a heavy prop, and throw apart ragdolls that start inside each other.
    let most = select(MAX_BRACING, 0.0, (has_prop | (contact.gap < -DEEPEST_BRACING)) & contact.properties.has_ragdoll);
    return clamp(gains.x * min(-parting - BRACING_SPEED, undoing), 0.0, most)
        - gains.y * max(parting - BRACING_SPEED, 0.0);
}

// What is added to the two pushes of a braced contact. It is shared out as if the bodies were equally heavy, so that a
// hand between two trunks can part them.
fn bracing_pushes(depth: f32, inverse_masses: vec2f, responses: vec2f, has_heavy_prop: bool) -> vec2f {
    let masses = vec2f(reciprocal_or_zero(inverse_masses.x), reciprocal_or_zero(inverse_masses.y));
    let share = select(BRACING_PROJECTION, FIRM_BRACING_PROJECTION, (masses.y == 0.0) | has_heavy_prop);
    let depths = select(BRACED_DEPTHS, PROP_BRACED_DEPTHS, has_heavy_prop);
    let excess = clamp(depth, depths.x, depths.y) - depths.x;
    return masses * (share * excess * reciprocal_or_zero(dot(masses, responses)));
}

fn solve_contact(contact: Contact, first: Mass, second: Mass, last_impulse: vec3f) -> ContactResult {
    let n = contact.normal;
    let warm = WARM_START * last_impulse;
    let first_response = velocity_from(first, contact.first_arm, n);
    let second_response = velocity_from(second, contact.second_arm, n);
    let response = first_response + second_response;
    let responses = vec2f(dot(first_response, n), dot(second_response, n));
    let normal_mass = reciprocal_or_zero(responses.x + responses.y);
    // An open gap may close within the substep, and no faster.
    let closing = -contact.gap * job.inverse_h;
    let before = dot(warm, n);
    let braces = !XPBD && before > 0.0 && contact.properties.may_brace;
    let parting = select(min(BIAS * closing, MAX_BIAS_SPEED), bracing_speed(contact), braces);
    var slowest = select(parting, closing, contact.gap > 0.0);
    if SURFACES && contact.rebound > 0.0 {
        slowest = max(slowest, contact.rebound);
    }
    var normal_impulse = max(before + (slowest - dot(contact.velocity, n)) * normal_mass, 0.0);
    if ANIMATION {
        // A body that has just been taken under control still has the impulses of when it was free.
        let most = select(UNBOUNDED_FORCE, MAX_SHOVE * job.h, contact.properties.is_shove) * normal_mass;
        normal_impulse = min(normal_impulse, most);
    }
    // An agent's limb gives way to what it is too weak to move. One that has sunk in can give no further.
    let stiffening = 1.0 + STIFFENING * smoothstep(STIFFENING_DEPTHS.x, STIFFENING_DEPTHS.y, -contact.gap);
    let strength = contact.properties.strength * select(stiffening, 1.0, contact.properties.is_within_agent);
    let most_impulse = select(UNBOUNDED_FORCE, strength * job.h, strength > 0.0);
    if AGENTS {
        normal_impulse = min(normal_impulse, most_impulse);
    }
    var overshoot = 0.0;
    let is_waiting = SWEPT && contact.properties.has_bullet && contact.gap > BULLET_REACH;
    if SWEPT && contact.properties.has_bullet {
        // It also holds still while it hits, since one substep may not take all its speed.
        let approach = -dot(contact.velocity, n) * job.h;
        overshoot = select(0.0, 1.0 - saturate(contact.gap / approach), approach > BULLET_REACH);
        normal_impulse = select(normal_impulse, 0.0, is_waiting);
    }

    let after = contact.velocity + response * (normal_impulse - before);
    let slip = after - n * dot(after, n);
    let slip_response = velocity_from(first, contact.first_arm, slip) + velocity_from(second, contact.second_arm, slip);
    let friction = warm - before * n - slip * (dot(slip, slip) * reciprocal_or_zero(dot(slip, slip_response)));

    let depth = max(-contact.gap - contact.parted - select(PROP_SLOP, SLOP, contact.properties.has_ragdoll), 0.0);
    let bracing = bracing_pushes(
        select(0.0, depth, braces & contact.properties.has_ragdoll),
        vec2f(first.inverse, second.inverse),
        responses,
        contact.properties.has_heavy_prop,
    );
    let push = PROJECTION * min(depth, MAX_PUSH) * normal_mass;
    let is_too_weak = AGENTS && push > most_impulse * job.h;
    let is_obstruction = normal_mass == 0.0 || (AGENTS && strength > 0.0 && !contact.properties.is_within_agent);
    return ContactResult(
        normal_impulse * n + clamp_length(friction, contact.properties.material.x * normal_impulse),
        select(push, most_impulse * job.h, is_too_weak) + bracing,
        normal_impulse > 0.0 || (is_closing(contact) && !is_waiting),
        select(0.0, max(-contact.gap - SLOP, 0.0), is_obstruction),
        overshoot,
    );
}
