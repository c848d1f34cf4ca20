// Decides when a ragdoll may fall asleep, and which of its bodies wake others.
#import common/vector
#import sim/control/ragdoll_lanes

// Seconds of stillness before sleep: longer than the pause at the end of a slow swing.
const SLEEP_AFTER = 0.75;
// Speed is judged by how far a body gets in this many seconds, so that jitter that goes nowhere keeps nobody awake.
const STILL_WINDOW = 0.25;
// A body wakes the sleepers that it touches each time that it has got this many metres further, however slowly.
const WAKING_DISTANCE = 0.01;
// Bodies that all go one way, at over this share of their threshold, are being carried or are drifting.
const DRIFT_SHARE = 0.04;
const ONE_WAY = 0.9;
// With no weight to be borne, a ragdoll sleeps only below this share of its threshold.
const WEIGHTLESS_SHARE = 0.02;

// Whether its animation will move it, however still it is now.
fn is_animated() -> bool {
    var follows_clip = false;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let info = bodies[me.first_lane + lane].info;
        follows_clip = follows_clip || follows_exactly(info) || (has(info, POWERED) && me.strength > 0.0);
    }
    let is_playing = me.time_before != me.playing.time || me.blend < 1.0 || me.host_poses != NONE
        || has(me.flags, BLOCKED) || me.sways_for > 0.0;
    return me.strength != me.strength_goal || me.next_goal >= 0.0 || has(me.flags, DYING | GETS_UP)
        || (AGENTS && is_agent(bodies[me.first_lane].info))
        || (follows_clip && is_playing);
}

// A stored pose takes two columns.
fn store_sleep_pose(lane: u32, column: u32, body: Body) {
    store_rotation(slot(base_of(lane), column), body.rotation);
    solver_state[slot(base_of(lane), column + 1u)].value =
        vec3f((body.position << vec3u(SLEEP_POSE_BITS)) >> vec3u(SLEEP_POSE_BITS));
}

fn move_from_sleep_pose(lane: u32, column: u32, body: Body) -> vec3f {
    let stored = vec3i(solver_state[slot(base_of(lane), column + 1u)].value);
    return offset(vec3i(0), ((body.position - stored) << vec3u(SLEEP_POSE_BITS)) >> vec3u(SLEEP_POSE_BITS));
}

// The furthest that any point of a body has moved from a stored pose.
fn distance_from_sleep_pose(lane: u32, column: u32, body: Body, reach: f32) -> f32 {
    let turned = compose(body.rotation, conjugate(load_rotation(slot(base_of(lane), column))));
    return length(move_from_sleep_pose(lane, column, body)) + 2.0 * length(turned.xyz) * reach;
}

// Whether something bears its weight, so that to stop it is not to stop a fall or a drift. The velocity that is
// predicted for a body gains all of gravity unless constraints take that away.
fn is_supported() -> bool {
    let fall = job.gravity * job.h * load_factors(base_of(0u)).gravity;
    var gain = vec3f(0.0);
    var is_motionless = true;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let body = bodies[me.first_lane + lane];
        let kind = template_of(body.info);
        let reach = (templates[kind].shape.half_length + templates[kind].shape.radius) * body.scale;
        let speed = length(velocity_of(lane)) + length(spin_of(lane)) * reach;
        is_motionless = is_motionless && speed < WEIGHTLESS_SHARE * templates[kind].sleep_threshold;
        gain += (body.velocity - velocity_of(lane)) * templates[kind].mass_share;
        if body.inverse_mass == 0.0 {
            return true;
        }
    }
    return select(dot(gain, fall) < 0.5 * dot(fall, fall), is_motionless, all(fall == vec3f(0.0)));
}

// Marks the bodies that are to wake others, and returns whether all are still.
fn update_motion() -> bool {
    let starts_window = floor(me.still_for / STILL_WINDOW) != floor((me.still_for - job.dt) / STILL_WINDOW);
    var is_still = true;
    // The mean move of the bodies' centres, and of their furthest points. The second is far more for one that rolls.
    var drift = vec4f(0.0);
    for (var lane = 0u; lane < my_bodies; lane++) {
        let body = bodies[me.first_lane + lane];
        let kind = template_of(body.info);
        let reach = (templates[kind].shape.half_length + templates[kind].shape.radius) * body.scale;
        let since_window = distance_from_sleep_pose(lane, COLUMN_SLEEP_POSES, body, reach);
        let since_waking = distance_from_sleep_pose(lane, COLUMN_SLEEP_POSES + 2u, body, reach);
        let moved = move_from_sleep_pose(lane, COLUMN_SLEEP_POSES, body);
        drift += vec4f(moved, since_window) * templates[kind].mass_share;
        // Nothing would ever start a body of infinite mass again, so it has to have stopped.
        let has_stopped = body.inverse_mass > 0.0 || length(body.velocity) + length(body.spin) * reach < 1e-4;
        let is_within = since_window < templates[kind].sleep_threshold * STILL_WINDOW;
        is_still = is_still && has_stopped && (is_within || me.still_for == 0.0)
            && length(velocity_of(lane)) < THROWN_SPEED;
        if starts_window {
            store_sleep_pose(lane, COLUMN_SLEEP_POSES, body);
        }
        if since_waking > WAKING_DISTANCE {
            store_sleep_pose(lane, COLUMN_SLEEP_POSES + 2u, body);
        }
        // A belt would leave its sleepers behind, however slow it is.
        let is_conveyor = !has_stopped && !has(body.info, CONTROLLED);
        bodies[me.first_lane + lane].info = with_bits(body.info, MOVING, since_waking > WAKING_DISTANCE || is_conveyor);
    }
    let least_drift = DRIFT_SHARE * templates[template_at(0u)].sleep_threshold * STILL_WINDOW;
    let is_drifting = length(drift.xyz) > max(least_drift, ONE_WAY * drift.w) && me.still_for > 0.0;
    return is_still && !is_drifting;
}
