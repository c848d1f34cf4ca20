// Keeps a humanoid on its feet. Its mass is an inverted pendulum over a centre of pressure, which its feet confine. It
// steps toward the capture point (Pratt, Carff, Drakunov and Goswami 2006): where that centre would bring it to rest.
// Places are from the agent.
#import sim/reactions/reacting

// In m/s: the jolts that start a stagger in one who stands and in one who walks, and the speed of one who runs on.
const UNSETTLING_SPEEDS = vec2f(0.15, 0.6);
const RUNNING_SPEED = 1.9;
// In heights: its centre of mass, and how far the centre of pressure can be from the middle of a sole.
const MASS_HEIGHT = 0.55;
const SOLE_RADIUS = 0.04;
// The most outside force, in its own weights. It fades over this range of steps.
const ASSIST = 0.15;
const TIRING_STEPS = vec2f(2.0, 6.0);
// A foot steps when it is out of place by the larger of these shares of its leg and of its height.
const MISPLACEMENT = vec2f(0.22, 0.06);
// In lengths of the leg: the furthest that a foot lands from under the hip, and that one can be left behind.
const LONGEST_STEP = 0.5;
const LONGEST_LAG = 0.9;
// The feet stay this share of their usual distance apart.
const LEAST_SPACING = 0.7;
// The seconds that a step takes with a leg of a metre, and that both feet are then down: off balance, and not.
const SWING_TIMES = vec2f(0.29, 0.38);
const STANCE_TIMES = vec2f(0.02, 0.1);
// In m/s: it is off balance above the first, and has come to rest under the second.
const BALANCE_SPEEDS = vec2f(0.4, 0.1);
const LONGEST_STAGGER = 2.5;
// Radians of lean for each m/s, the most, and the seconds in which it follows.
const LEAN_PER_SPEED = 0.3;
const MOST_LEAN = 0.5;
const LEANING_TIME = 0.1;
// The strengths that its arms and its trunk start with, and how much more of a shove than the hips its shoulders take.
const STARTLED_STRENGTHS = vec2f(0.2, 0.1);
const LURCH = 0.8;

struct Pendulum {
    // In rad/s.
    frequency: f32,
    leg_length: f32,
    left: vec2f,
    // Between its feet at rest. Its weight is over that.
    middle: vec2f,
    // Where its feet stand at rest.
    homes: array<vec2f, 2>,
}

var<private> pendulum: Pendulum;

fn pendulum_of(walker: Walker) -> Pendulum {
    let idle = motion_of(walker, motion_of(walker, agent.clip).gaits.x);
    var homes: array<vec2f, 2>;
    for (var leg = 0u; leg < 2u; leg++) {
        let home = limb_of(walker, leg).home + stance_of(idle, leg) - walker.base.xz;
        homes[leg] = turned_by(home * agent.scale, agent.heading);
    }
    let frequency = sqrt(-agent.gravity / (MASS_HEIGHT * agent.height));
    let left = left_of(turned_by(walker.forward, agent.heading));
    let leg_length = templates[template_at(0u)].leg_share * agent.height;
    return Pendulum(frequency, leg_length, left, 0.5 * (homes[0] + homes[1]), homes);
}

fn can_stagger(walker: Walker) -> bool {
    let has_legs = has(bodies[me.first_lane + limb_of(walker, 0u).upper].info, CONTROLLED | POWERED)
        && has(bodies[me.first_lane + limb_of(walker, 1u).upper].info, CONTROLLED | POWERED);
    let stands = (agent.flags & (CLIP_LOOPS | FEET_PLACED | ON_THE_SPOT | HANGS)) == (CLIP_LOOPS | FEET_PLACED);
    return stands && has_legs && motion_of(walker, agent.clip).gaits.x != NONE && agent.gravity < 0.0
        && !has(me.flags, AIRBORNE);
}

fn is_off_balance() -> bool {
    return length(agent.velocity.xz) > BALANCE_SPEEDS.x * pace_factor(agent);
}

// Hands its upper body to physics, with what a shove has given it.
fn startle() {
    let shove = lifted(me.hit_impulse.xz / agent.mass, 0.0);
    for (var lane = 1u; lane < my_bodies; lane++) {
        let body = bodies[me.first_lane + lane];
        if can_comply(lane) && templates[template_at(branch_of(lane))].segment != THIGH {
            let height = offset(bodies[me.first_lane].position, body.position).y / (0.3 * agent.height);
            let segment = templates[template_at(lane)].segment;
            let strength = select(STARTLED_STRENGTHS.x, STARTLED_STRENGTHS.y, segment <= HEAD);
            start_motor(lane, strength, segment == ACCESSORY);
            add_motion(lane, shove * (1.0 + LURCH * saturate(height)), vec3f(0.0));
        }
    }
}

// One who is in mid stride goes on with the foot that is in the air.
fn start_stagger() {
    let planted = agent.footwork.planted;
    let swing = select(0.0, 1e-3, countOneBits(planted) == 1u);
    agent.footwork = Footwork(agent.footwork.feet, swing, planted & 1u, 0u, reaction_time(), 0.0, planted);
    agent.flags |= STAGGERS;
}

// As near to `wanted` as the feet that are down and the assist can put it.
fn centre_of_pressure(wanted: vec2f) -> vec2f {
    let ends = select(vec2u(0u, 1u), vec2u(1u - agent.footwork.swinging), agent.footwork.swing > 0.0);
    let start = agent.footwork.feet[ends.x] - pendulum.middle;
    let line = agent.footwork.feet[ends.y] - agent.footwork.feet[ends.x];
    let nearest = start + line * saturate(dot(wanted - start, line) / max(dot(line, line), 1e-12));
    let freshness = 1.0 - smoothstep(TIRING_STEPS.x, TIRING_STEPS.y, f32(agent.footwork.steps));
    let assist = ASSIST * freshness * min(me.reactions.strength, 1.0);
    return nearest + shortened(wanted - nearest, (SOLE_RADIUS + assist * MASS_HEIGHT) * agent.height);
}

// Where a foot should land for the agent to come to rest at a place. It does not cross the other.
fn foothold(leg: u32, rest: vec2f) -> vec2f {
    let apart = pendulum.homes[leg] - pendulum.homes[1u - leg];
    let side = pendulum.left * sign(dot(apart, pendulum.left));
    let place = rest + pendulum.homes[leg];
    return place + side * max(dot(LEAST_SPACING * apart + agent.footwork.feet[1u - leg] - place, side), 0.0);
}

fn tolerance() -> f32 {
    return max(MISPLACEMENT.x * pendulum.leg_length, MISPLACEMENT.y * agent.height);
}

// Starts a step if a foot is out of place, and returns whether one is. Of two, the leading one goes first to the side,
// and the trailing one forward or back.
fn choose_step(capture_point: vec2f) -> bool {
    var errors: vec2f;
    for (var leg = 0u; leg < 2u; leg++) {
        errors[leg] = distance(foothold(leg, capture_point), agent.footwork.feet[leg]);
    }
    let axes = mat2x2f(pendulum.left, left_of(pendulum.left));
    let leads = ((pendulum.homes[1] - pendulum.homes[0]) * axes) * (unit_or_zero(capture_point) * axes);
    // With its feet in their usual stance it only has to shift its weight.
    let distortion = distance(agent.footwork.feet[1] - agent.footwork.feet[0], pendulum.homes[1] - pendulum.homes[0]);
    let can_shift = !is_off_balance() && distance(centre_of_pressure(capture_point), capture_point) < 1e-4;
    let must_step = select(max(errors.x, errors.y), distortion, can_shift) > tolerance();
    if must_step && agent.footwork.wait == 0.0 {
        agent.footwork.swinging = u32(errors.y + 0.3 * (leads.x - leads.y) > errors.x);
        agent.footwork.swing = 1e-3;
        agent.footwork.steps += u32(is_off_balance());
    }
    return must_step;
}

fn swing_foot(pressure: vec2f) {
    let hurry = smoothstep(0.0, 2.0 * BALANCE_SPEEDS.x, length(agent.velocity.xz) / pace_factor(agent));
    let vigour = clamp(me.reactions.strength, 0.25, 2.0);
    let duration = mix(SWING_TIMES.y, SWING_TIMES.x, hurry) * sqrt(pendulum.leg_length / vigour);
    let phases = vec2f(agent.footwork.swing, min(agent.footwork.swing + job.dt / duration, 1.0));
    // The pendulum's motion until the foot lands.
    let angle = pendulum.frequency * (1.0 - phases.x) * duration;
    let ahead = agent.velocity.xz / pendulum.frequency;
    let place = pressure * (1.0 - cosh(angle)) + ahead * sinh(angle);
    let beyond = shortened(ahead * cosh(angle) - pressure * sinh(angle), LONGEST_STEP * pendulum.leg_length);
    let left = 1.0 - smoothstep(vec2f(0.0), vec2f(1.0), phases);
    let leg = agent.footwork.swinging;
    let share = 1.0 - left.y / max(left.x, 1e-9);
    // With time to spare, a foot goes back to its usual stance with the other.
    let of_other = agent.footwork.feet[1u - leg] - pendulum.homes[1u - leg];
    // In a hurry, it lands near enough to the capture point to bear the weight alone.
    let aside = pendulum.homes[leg] - pendulum.middle;
    let inward = shortened(aside, 2.0 * SOLE_RADIUS * agent.height) - aside;
    let alone = place + beyond + inward * hurry;
    let rest = alone + shortened(of_other - alone, 2.0 * tolerance() * (1.0 - hurry));
    agent.footwork.feet[leg] = mix(agent.footwork.feet[leg], foothold(leg, rest), share);
    agent.footwork.swing = phases.y;
}

fn stagger() {
    let pace = pace_factor(agent);
    agent.footwork.elapsed += job.dt;
    agent.footwork.wait = counted_down(agent.footwork.wait);
    if agent.footwork.swing >= 1.0 {
        agent.footwork.swing = 0.0;
        agent.footwork.wait = select(STANCE_TIMES.y, STANCE_TIMES.x, is_off_balance()) * pace;
    }
    let capture_point = agent.velocity.xz / pendulum.frequency;
    let is_stepping = agent.footwork.swing > 0.0 || choose_step(capture_point);
    let feet = agent.footwork.feet;
    let rest = select(0.5 * (feet[0] + feet[1]) - pendulum.middle, capture_point, is_stepping);
    // Until it has reacted, only the stiffness of its ankles resists.
    let has_reacted = agent.footwork.elapsed > reaction_time();
    let pressure = centre_of_pressure(select(0.7 * capture_point, 2.0 * capture_point - rest, has_reacted));
    let has_recovered = agent.footwork.swing <= 1e-3 && agent.footwork.elapsed > 2.0 * reaction_time()
        && !is_off_balance() && (!has(agent.flags, IDLES) || agent.footwork.elapsed > LONGEST_STAGGER * pace);
    let unrest = (length(capture_point) + length(rest)) * pendulum.frequency;
    let is_at_rest = !is_stepping && unrest < BALANCE_SPEEDS.y * pace;
    if agent.footwork.swing > 0.0 {
        swing_foot(pressure);
    }
    agent.velocity -= lifted(pressure * pendulum.frequency * pendulum.frequency * job.dt, 0.0);

    let lag = max(length(feet[0] - pendulum.homes[0]), length(feet[1] - pendulum.homes[1]));
    let is_spent = f32(agent.footwork.steps) > TIRING_STEPS.y && is_off_balance();
    agent.flags |= select(0u, OVERCOME, is_spent || lag > LONGEST_LAG * pendulum.leg_length + 0.1 * agent.height);
    agent.flags &= ~select(0u, STAGGERS, has_recovered || is_at_rest);
}

// It leans the way that it is going against its will, and puts its arms out.
fn sway_with(unwanted: vec2f) {
    let pace = pace_factor(agent);
    let lean = shortened(LEAN_PER_SPEED * unwanted / pace, MOST_LEAN);
    let left = agent.posture.lean - lean;
    let kept = length(left) * max(1.0 - job.dt / (LEANING_TIME * pace), 0.0) - 0.01 * job.dt;
    agent.posture.lean = lean + shortened(left, max(kept, 0.0));
    let alarm = smoothstep(0.15, 0.7, length(unwanted) / pace);
    agent.posture.arms_out = eased(agent.posture.arms_out, alarm, vec2f(0.2, 0.7));
    let is_stepping = has(agent.flags, STAGGERS) && (agent.footwork.swing > 0.0 || is_off_balance());
    agent.posture.crouch = eased(agent.posture.crouch, f32(is_stepping), vec2f(0.15, 0.6));
}

fn keep_balance(walker: Walker) {
    if !is_enabled(REACTS_STAGGER) {
        return;
    }
    let pace = pace_factor(agent);
    let enough = select(UNSETTLING_SPEEDS.y, UNSETTLING_SPEEDS.x, has(agent.flags, IDLES)) * pace;
    if length(agent.stumble) > enough && !has(agent.flags, STAGGERS) {
        startle();
        if length(agent.velocity.xz - agent.stumble) < RUNNING_SPEED * pace {
            start_stagger();
        }
    }
    agent.flags &= ~select(STAGGERS, 0u, can_stagger(walker));
    if has(agent.flags, STAGGERS) {
        pendulum = pendulum_of(walker);
        stagger();
    }
    sway_with(select(agent.stumble, agent.velocity.xz, has(agent.flags, STAGGERS)));
}
