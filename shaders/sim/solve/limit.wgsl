// One limit: a row that keeps the rate of a coordinate within what reaches the limit in this substep.
#import sim/joint_geometry
#import sim/solve/spring

struct Limit {
    axis: vec3f,
    // The change in the joint's relative spin or velocity from a unit impulse.
    response: vec3f,
    mass: f32,
    // The lowest and highest rate, for a tuned joint. Other joints work them out from `room` and `is_held`.
    rates: vec2f,
    // Whether it is at or past each end.
    is_held: vec2<bool>,
    // It bears a load and is giving way, so there is more behind it than its two bodies. It is then over-relaxed.
    is_braced: bool,
    impulse: f32,
    // What projection keeps the coordinate within, and the mass that it works with.
    room: vec2f,
    projected_mass: f32,
    // The share of the impulse that the row builds on: less than all for a spring.
    firmness: f32,
    restitution: f32,
    bounce_threshold: f32,
    has_bounced: bool,
    // The impulse or the push that the last update added.
    change: f32,
}

// What a joint's limits have in common.
struct LimitRules {
    bias: f32,
    warm_start: f32,
    tolerance: f32,
    // Like a tolerance, but only for an end that it is past already.
    allowance: f32,
    units: SpringUnits,
}

fn prepare_limit(
    coordinate: Coordinate,
    responses: mat3x3f,
    kind: Response,
    rules: LimitRules,
    last_impulse: f32,
) -> Limit {
    let room = coordinate.room;
    let is_locked = coordinate.half_range == 0.0;
    let is_held = vec2<bool>(room.x > 0.0, room.y < 0.0) | vec2<bool>(is_locked);
    var limit: Limit;
    limit.axis = coordinate.axis;
    limit.response = responses * coordinate.axis;
    let inverse_mass = dot(limit.axis, limit.response);
    limit.mass = reciprocal_or_zero(inverse_mass);
    limit.rates = select(room, rules.bias * room, is_held) * job.inverse_h;
    limit.is_held = is_held;
    limit.impulse = rules.warm_start * last_impulse;
    limit.room = room;
    if ANIMATION {
        limit.room += select(vec2f(0.0), vec2f(-rules.allowance, rules.allowance), is_held);
    }
    limit.is_braced = !XPBD & (last_impulse != 0.0) & (excess(limit.room) > BRACING_ANGLE);
    limit.projected_mass = limit.mass;
    limit.firmness = 1.0;
    if !TUNED_JOINTS {
        return limit;
    }
    limit.room += vec2f(-rules.tolerance, rules.tolerance);
    limit.is_braced &= rules.bias == 0.0;
    if is_locked || coordinate.half_range >= UNLIMITED {
        return limit;
    }
    let early = room + vec2f(1.0, -1.0) * (1.0 - kind.active_ratio) * coordinate.half_range;
    let is_engaged = vec2<bool>(early.x > 0.0, early.y < 0.0);
    if kind.is_soft != 0u {
        let gains = spring_gains(vec3f(kind.stiffness), vec3f(kind.damping), rules.units, vec3f(inverse_mass));
        let returning = early * gains.on_error.x * reciprocal_or_zero(gains.on_rate.x);
        limit.rates = select(vec2f(-UNLIMITED, UNLIMITED), returning, is_engaged);
        limit.mass = gains.on_rate.x / (1.0 + gains.on_rate.x * inverse_mass);
        limit.firmness = limit.mass * inverse_mass;
        limit.projected_mass = 0.0;
        limit.is_braced = false;
    } else {
        limit.rates = select(limit.rates, room / max(EASE_TIME, job.h), is_engaged & !is_held);
        limit.restitution = kind.restitution;
        limit.bounce_threshold = kind.bounce_threshold;
    }
    return limit;
}

// The row after one update, given the rate of its coordinate, or in projection how far that has been moved.
fn solve_limit(before: Limit, rate: f32, projects: bool) -> Limit {
    var limit = before;
    let may_bounce = TUNED_JOINTS && !projects && limit.restitution > 0.0 && limit.impulse == 0.0;
    if may_bounce && abs(rate) > limit.bounce_threshold {
        // A bounce is taken once, from the speed before the row engaged.
        let strikes = vec2f(-rate, rate) > max(vec2f(-limit.rates.x, limit.rates.y), vec2f(0.0));
        limit.rates = select(limit.rates, vec2f(-limit.restitution * rate), strikes);
        limit.has_bounced = limit.has_bounced || any(strikes);
    }
    // The multiplier is between those that would reach the two bounds, and as near 0 as that allows.
    let braced_mass = select(1.0, LIMIT_BRACING, limit.is_braced) * limit.mass;
    let mass = select(braced_mass, LIMIT_PROJECTION * limit.projected_mass, projects);
    let kept = select(limit.firmness * limit.impulse, 0.0, projects);
    var range = select(limit.rates, limit.room, projects);
    if !TUNED_JOINTS && !XPBD {
        range = select(limit.room * select(job.inverse_h, 1.0, projects), vec2f(0.0), limit.is_held & vec2(!projects));
    }
    let bounds = kept + (range - rate) * mass;
    let multiplier = max(bounds.x, 0.0) + min(bounds.y, 0.0);
    limit.change = select(multiplier - limit.impulse, clamp(multiplier, -MAX_TURN * mass, MAX_TURN * mass), projects);
    limit.impulse = select(multiplier, limit.impulse, projects);
    return limit;
}

// The twist and the two swings, or the three linear axes.
struct Limits {
    x: Limit,
    y: Limit,
    z: Limit,
    // The change in one row's rate from a unit impulse of another: x and y, x and z, and y and z.
    couplings: vec3f,
}

fn coupled_limits(x: Limit, y: Limit, z: Limit) -> Limits {
    return Limits(x, y, z, vec3f(dot(x.response, y.axis), dot(x.response, z.axis), dot(y.response, z.axis)));
}

fn total_impulse(limits: Limits) -> vec3f {
    return limits.x.axis * limits.x.impulse + limits.y.axis * limits.y.impulse + limits.z.axis * limits.z.impulse;
}

// The impulse of a bounce is not kept, or it would be given again.
fn kept_impulses(limits: Limits) -> vec3f {
    let bounced = vec3<bool>(limits.x.has_bounced, limits.y.has_bounced, limits.z.has_bounced);
    return select(vec3f(limits.x.impulse, limits.y.impulse, limits.z.impulse), vec3f(0.0), bounced);
}

fn total_change(limits: Limits) -> vec3f {
    return limits.x.axis * limits.x.change + limits.y.axis * limits.y.change + limits.z.axis * limits.z.change;
}

fn solve_limits(before: Limits, relative: vec3f, projects: bool) -> Limits {
    let couplings = before.couplings;
    let x = solve_limit(before.x, dot(relative, before.x.axis), projects);
    let y = solve_limit(before.y, dot(relative, before.y.axis) + couplings.x * x.change, projects);
    let z_rate = dot(relative, before.z.axis) + couplings.y * x.change + couplings.z * y.change;
    let z = solve_limit(before.z, z_rate, projects);
    return Limits(x, y, z, couplings);
}
