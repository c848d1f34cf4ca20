// Puts an agent's feet on the ground, and keeps the planted ones where they are.
//
// slot of COLUMN_LIMB   value                                                 word
// the thigh's           the foot's offset in x and z, and its ground in y     the height of the bodies under it
// the shin's            the ground's normal in x and z; 1 if planted in y
#import common/random
#import sim/agents/caster
#import sim/agents/two_bone

// In lengths of the leg: the furthest that a planted foot is left behind, and the offsets between which it must step.
const LONGEST_OFFSET = 0.3;
const STEPPING_OFFSETS = vec2f(0.04, 0.14);
// Legs are not to cross. One who goes sideways sets its feet wider, by this share of its legs for each unit of
// `stride_change`, up to the second.
const WIDENING = 0.3;
const MOST_WIDENING = 0.15;
// The nearest that a foot comes to the middle, as a share of its place at rest: in the air, and planted.
const NARROWEST_STANCES = vec2f(0.4, -0.2);
// In lengths of the leg: how high a foot goes in a stagger; and how far the hips sink in one, and on a hurt leg.
const STEP_HEIGHT = 0.1;
const CROUCHES = vec2f(0.035, 0.055);
// In a stagger, the heel of a foot that is left behind lifts by so many radians, over this range of lengths of the leg.
const HEEL_LIFT = 0.8;
const HEEL_LAGS = vec2f(0.0, 0.45);
// A swinging foot rises for what it will be over in so many seconds.
const LOOK_AHEAD = 0.12;
// In m/s: the fastest that its ground follows the real one, besides this share of its own speed.
const FOOT_RISE = 2.5;
const RISE_PER_SPEED = 0.5;
// In m/s: the fastest that the foot of one who stands still gets out of the way.
const DODGING_SPEED = 2.0;
// Seconds in which a foot turns to a slope.
const TILTING_TIME = 0.06;
// The sole reaches so many times its length behind the heel's point, and ahead of it.
const SOLE_ENDS = vec2f(-0.4, 1.5);
// Above this speed, in m/s, a foot that lands on a body so many steps high trips its owner with this chance.
const TRIPPING_SPEED = 1.9;
const TRIPPING_HEIGHT = 0.2;
const TRIPPING_CHANCE = 0.2;

// What its legs have found, together.
struct Footing {
    highest_level: f32,
    // Under any foot, from the agent's.
    lowest_ground: f32,
    // In lengths of the leg.
    longest_offset: f32,
    has_foothold: bool,
}

var<private> footing: Footing;

// What the clip is doing with a foot.
struct Stride {
    // Seconds until it is planted.
    wait: f32,
    forward: vec2f,
    // In model space, from its place at rest.
    middle: vec2f,
    // Which leg it is.
    leg: u32,
}

// Where a foot is over the ground: its two ends, and how far it will have gone soon.
struct Footprint {
    back: vec2f,
    front: vec2f,
    ahead: vec2f,
}

struct FootGround {
    // From the agent's feet, under the footprint's middle: without and with what is ahead. -APART if there is none.
    heights: vec2f,
    normal: vec3f,
}

// `slope` is the normal that the foot is turned to.
fn ground_under(print: Footprint, slope: vec3f, hip_height: f32) -> FootGround {
    let feet = foot_height(agent);
    let plane = select(-APART, -feet, job.has_ground != 0u && feet < agent.step_height);
    var ground = FootGround(vec2f(plane), vec3f(0.0, 1e-3, 0.0));
    let middle = 0.5 * (print.back + print.front);
    let depth = hip_height + 1.5 * agent.step_height;
    let from_owner = offset(agent.position, owner).xz;
    for (var ray = 0u; LEVEL && ray < select(3u, 2u, all(print.ahead == vec2f(0.0))); ray++) {
        let place = select(print.front + select(vec2f(0.0), print.ahead, ray == 2u), print.back, ray == 0u);
        let start = agent.position + to_fixed(lifted(place + from_owner, hip_height));
        let hit = cast_at_level(start, vec3f(0.0, -depth, 0.0), as_caster(agent));
        let height = hip_height - hit.share * depth;
        let is_ground = hit.share <= 1.0 && hit.normal.y > WALKABLE && height > plane - 1e-3
            && height < agent.step_height + 0.7 * length(place + from_owner);
        if is_ground {
            let at_middle = height + dot(slope.xz, place - middle) / slope.y;
            ground.heights = max(ground.heights, vec2f(select(at_middle, -APART, ray == 2u), at_middle));
            ground.normal += select(hit.normal, vec3f(0.0), ray == 2u);
        }
    }
    ground.normal = normalize(ground.normal);
    return ground;
}

// What to add to a foot's place so that it is out of any wall or prop. `tip` is its end that is further from the agent.
fn way_out_of_walls(tip: vec2f) -> vec2f {
    let reach = tip + unit_or_zero(tip) * 0.2 * agent.radius;
    var way = vec2f(0.0);
    if LEVEL && has(agent.flags, NEAR_WALL) {
        let start = agent.position + to_fixed(vec3f(0.0, 1.2 * agent.step_height, 0.0));
        let hit = cast_at_level(start, lifted(reach, 0.0), as_caster(agent));
        way = select(way, hit.normal.xz * (hit.share - 1.0) * dot(reach, hit.normal.xz), hit.share <= 1.0);
    }
    // One who falls or gets up is suddenly in its way, and the foot is not to jump.
    let most = (DODGING_SPEED * pace_factor(agent) + 2.0 * length(agent.velocity.xz)) * job.dt;
    for (var index = 0u; index < MAX_OBSTACLES; index++) {
        let obstacle = agent.obstacles[index];
        let depth = -dot(reach + way, obstacle.normal) - obstacle.gap - PROP_SHARE * agent.radius;
        way += obstacle.normal * clamp(depth, 0.0, select(most, UNLIMITED, obstacle.prop != NONE));
    }
    return way;
}

// The distance that a point of a simulated foot slides in a step.
fn slip_of(lane: u32, point: vec3f) -> f32 {
    let arm = rotate(bodies[agent.first_lane + lane].rotation, point);
    let velocity = solver_state[slot(base_of(lane), COLUMN_VELOCITY)].value
        + cross(solver_state[slot(base_of(lane), COLUMN_SPIN)].value, arm);
    return distance(velocity.xz, agent.floor_velocity.xz) * job.dt;
}

// For `sense_bodies`, in the goal that the thigh has no more use for.
fn store_footprint(limb: Limb, print: Footprint) {
    let from_agent = offset(agent.position, owner).xz;
    store_rotation(
        slot(base_of(limb.upper), COLUMN_GOAL + 1u),
        vec4f(print.back + from_agent, print.front + print.ahead + from_agent),
    );
}

// `upright` undoes the owner's pitch about `base`.
fn place_foot(walker: Walker, limb: Limb, stride: Stride, base: vec3f, upright: Pose, seed: u32) {
    let wait = stride.wait;
    let is_new = !has(agent.flags, FEET_PLACED);
    let staggers = has(agent.flags, STAGGERS);
    let pace = pace_factor(agent);
    let chain = chain_of(limb);
    let leg_length = reach_of(chain);
    let at = vec2u(slot(base_of(limb.upper), COLUMN_LIMB), slot(base_of(limb.lower), COLUMN_LIMB));
    let last = select(solver_state[at.x].value, vec3f(0.0), is_new);
    let last_slope = select(solver_state[at.y].value, vec3f(0.0), is_new);
    let slope = lifted(last_slope.xz, sqrt(1.0 - dot(last_slope.xz, last_slope.xz)));
    let is_planted = wait == 0.0;
    let stays = is_planted && last_slope.y > 0.0;

    let foot = composed(upright, goal_of(limb.end));
    let heel = point_of(foot, limb.heel * agent.scale);
    let ball = point_of(foot, limb.ball * agent.scale);
    let is_on_ball = ball.y < heel.y || agent.posture.crouch > 0.0;
    let pivot = lifted(0.5 * (heel.xz + ball.xz), base.y);
    let tilt = turning_about(pivot, tilt_to(slope));
    let contact = point_of(tilt, select(heel, ball, is_on_ball));
    let on_sole = select(limb.heel, limb.ball, is_on_ball) * agent.scale;
    let contact_now = point_of(aimed_pose(limb.end), on_sole).xz + agent.floor_velocity.xz * job.dt;

    let home = turned_by(limb.home * agent.scale, agent.heading);
    let across = left_of(turned_by(walker.forward, agent.heading));
    let side = across * dot(home - base.xz, across);
    let outward = unit_or_zero(side);
    let widening = min(WIDENING * abs(dot(agent.stride_change, across)), MOST_WIDENING) * leg_length;
    let from_middle = pivot.xz - home - turned_by(stride.middle * agent.scale, agent.heading);
    let warp = agent.stride_change * dot(from_middle, stride.forward) + outward * widening;
    var shift = last.xz * max(1.0 - job.dt / clamp(0.7 * wait, job.dt, 0.2 * pace), 0.0);
    let from_agent = offset(agent.position, owner).xz;
    let held = contact_now - contact.xz - warp;
    if staggers {
        let planned = agent.footwork.feet[stride.leg % 2u] - agent.velocity.xz * job.dt;
        shift = select(planned - from_agent - pivot.xz - warp, held, is_planted);
    } else if is_planted {
        shift = select(last.xz, shortened(held, max(LONGEST_OFFSET * leg_length, length(last.xz))), stays);
    }

    let aside = dot(pivot.xz - base.xz, outward);
    let narrowest = select(NARROWEST_STANCES.x, NARROWEST_STANCES.y, stays) * length(side);
    let crossing = max(min(aside, narrowest) - aside - dot(warp + shift, outward), 0.0);
    shift += outward * select(crossing, 0.0, staggers);

    let sole = turned_by(limb.sole * agent.scale, agent.heading);
    let middle = pivot.xz + warp + shift + from_agent;
    shift += way_out_of_walls(middle + sole * select(-1.0, 1.0, dot(middle, sole) > 0.0));

    let place = contact.xz + warp + shift;
    let velocity = select((place - contact_now) / job.dt, vec2f(0.0), is_new);
    let heel_place = place - select(vec2f(0.0), sole, is_on_ball);
    let ahead = shortened(velocity * min(LOOK_AHEAD * pace, 0.5 * wait), 0.7 * leg_length);
    let print = Footprint(heel_place + SOLE_ENDS.x * sole, heel_place + SOLE_ENDS.y * sole, ahead);
    let ground = ground_under(print, slope, 0.8 * leg_length);

    let feet = foot_height(agent);
    let of_bodies = bitcast<f32>(solver_state[at.x].word) + agent.floor_velocity.y * job.dt - feet;
    let on_bodies = select(-APART, of_bodies, has(agent.flags, NEAR_BODIES) && !is_new);
    // At first it has not seen any prop that it may be on.
    let deepest = select(1.5, 0.5, has(agent.flags, JUST_STOOD)) * agent.step_height;
    let is_supported = max(ground.heights.x, on_bodies) > -deepest && !has(agent.flags, HANGS);
    let on_slope = dot(slope.xz, 0.5 * (print.back + print.front) - pivot.xz - warp - shift) / slope.y;
    let wanted = select(0.0, max(ground.heights.y + on_slope, on_bodies), is_supported);
    let most = select((FOOT_RISE * pace + RISE_PER_SPEED * length(velocity)) * job.dt, APART, is_new || !is_supported);
    let before = last.y + agent.floor_velocity.y * job.dt - feet;
    let lift = min(heel.y, ball.y) - base.y;
    let height = max(clamp(wanted, before - most, before + most), min(ground.heights.x + on_slope - lift, wanted));

    let arc = select(STEP_HEIGHT * leg_length * sin(radians(180.0) * agent.footwork.swing), 0.0, is_planted);
    let rise = height + feet - agent.level + select(0.0, arc - max(lift, 0.0) * agent.posture.crouch, staggers);
    let lag = dot(chain.hip.xz - place, unit_or_zero(sole)) / leg_length;
    let pitch = HEEL_LIFT * smoothstep(HEEL_LAGS.x, HEEL_LAGS.y, lag) * agent.posture.crouch;
    let roll = turning_about(contact, normalize(vec4f(lifted(0.5 * pitch * left_of(unit_or_zero(sole)), 0.0), 1.0)));
    let turn = composed(roll, composed(tilt, upright));
    let ankle = point_of(turn, chain.ankle) + lifted(warp + shift, rise);
    let missed = reach_for(limb, chain, ankle, turn.rotation) - ankle;
    let spread = distance(chain.hip.xz, ankle.xz);
    let spare = sqrt(max(leg_length * leg_length - spread * spread, 0.0)) - (chain.hip.y - ankle.y);
    let bends = smoothstep(vec2f(0.0), vec2f(1.0), vec2f(agent.posture.crouch, agent.posture.wince));
    let crouch = dot(bends, CROUCHES) * leg_length;
    let highest = min(agent.level + spare, select(UNLIMITED, feet - crouch, crouch > 0.0));
    footing.highest_level = min(footing.highest_level, highest);
    agent.footwork.feet[stride.leg % 2u] = pivot.xz + warp + shift + missed.xz + from_agent;
    agent.footwork.planted |= u32(is_planted) << stride.leg;
    footing.lowest_ground = min(footing.lowest_ground, height);
    footing.longest_offset = max(footing.longest_offset, select(0.0, length(shift) / leg_length, is_planted));
    footing.has_foothold |= is_planted && is_supported && wanted > -0.25 * agent.step_height;
    if stays {
        let aimed = distance(place + missed.xz, contact_now);
        agent.slid += select(slip_of(limb.end, on_sole), aimed, is_controlled(limb.end));
        agent.planted_for += job.dt;
    }
    let lands_on_body = is_planted && !stays && on_bodies > max(ground.heights.x, -agent.step_height)
        + TRIPPING_HEIGHT * agent.step_height && all(agent.floor_velocity == vec3f(0.0));
    let may_trip = lands_on_body && length(agent.velocity.xz) > TRIPPING_SPEED * pace;
    if may_trip && random_unit(seed, job.step) < TRIPPING_CHANCE {
        agent.flags |= TRIPPED;
    }

    let normal = select(ground.normal, vec3f(0.0, 1.0, 0.0), on_bodies > ground.heights.x);
    let tilting = select(min(job.dt / (TILTING_TIME * pace), 1.0), 1.0, is_new);
    solver_state[at.x].value = lifted(shift, height + feet);
    solver_state[at.y].value = lifted(mix(slope.xz, normal.xz, tilting), f32(is_planted));
    store_footprint(limb, print);
}
