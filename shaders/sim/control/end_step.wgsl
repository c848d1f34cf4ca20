// Ends a step: notes what happened to each ragdoll, for the rules of the next, and puts the still ones to sleep.
// One invocation is one ragdoll.
#import sim/animate/root_motion
#import sim/control/log
#import sim/control/rigidity
#import sim/sleep/stillness

// Kernels skip the ragdolls that are asleep or gone, so those must be the same in both copies.
var<storage, read_write> next_bodies: array<Body>;
var<storage, read> pairs: array<Pair>;

// A controlled character is blocked when a body has given way by this share of the most, against its travel.
const BLOCKING_YIELD = 0.7;

fn sum_hits() {
    me.hit = me.bump;
    me.bump = 0.0;
    me.hit_impulse = vec3f(0.0);
    var hardest = 0.0;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let impulse = solver_state[slot(base_of(lane), COLUMN_HIT)].value;
        solver_state[slot(base_of(lane), COLUMN_HIT)].value = vec3f(0.0);
        me.health -= me.impact_damage * max(
            length(impulse) - me.impact_threshold,
            0.0,
        ) * templates[template_at(lane)].damage_multiplier;
        me.hit += length(impulse);
        // What a compliant limb meets moves that limb, and not the whole agent.
        let gives_way = AGENTS && has(load_factors(base_of(lane)).flags, COMPLIANT) && !has(me.flags, GETS_UP);
        me.hit_impulse += select(impulse, vec3f(0.0), gives_way);
        me.hit_body = select(me.hit_body, lane, length(impulse) > hardest);
        hardest = max(hardest, length(impulse));
    }
    if me.impact_damage > 0.0 && hardest > me.impact_threshold && !has(me.flags, DEAD) {
        me.blow = me.hit_impulse;
        me.blow_body = me.hit_body;
    }
}

fn log_once(lane: u32, has_happened: bool, logged: u32, kind: u32) {
    if has_happened && !has(load_factors(base_of(lane)).flags, logged) {
        set_private_flags(base_of(lane), logged, true);
        log_entry(kind, lane);
    }
}

fn log_breaks() {
    for (var lane = 0u; lane < my_lanes; lane++) {
        log_once(lane, has(bodies[me.first_lane + lane].info, BROKEN), BREAK_LOGGED, LOG_JOINT_BROKE);
        log_once(lane, has(load_factors(base_of(lane)).flags, CONTROL_BROKEN), CONTROL_BREAK_LOGGED, LOG_CONTROL_BROKE);
    }
}

fn update_blocking() {
    let travel = me.playing.travel + rotate(me.rotation, drift_velocity(me.playing.drift)) * me.playing.speed;
    let way = vec3f(travel.x, 0.0, travel.z);
    let enough = BLOCKING_YIELD * MAX_YIELD * bodies[me.first_lane].scale * length(way);
    // An agent has found this for itself.
    let is_steered = AGENTS && is_agent(bodies[me.first_lane].info);
    var is_blocked = is_steered && has(me.flags, BLOCKED);
    for (var lane = 0u; lane < my_bodies && !is_steered; lane++) {
        // What only the feet and shins meet is a step, not a wall.
        let height = offset(me.position, bodies[me.first_lane + lane].position).y;
        is_blocked = is_blocked
            || (height > step_height() && -dot(solver_state[slot(base_of(lane), COLUMN_YIELD)].value, way) > enough);
    }
    log_once(0u, is_blocked, BLOCK_LOGGED, LOG_BLOCKED);
    me.flags = with_bits(me.flags, BLOCKED, is_blocked);
}

// The owner of a ragdoll that nothing leads stays under its root, at the level of its lowest body.
fn follow_root() {
    let root = bodies[me.first_lane];
    me.position = root.position
        - to_fixed(rotate(me.rotation, templates[template_of(root.info)].rest_position * root.scale));
    me.position.y = root.position.y;
    for (var lane = 0u; lane < my_bodies; lane++) {
        let bottom = bodies[me.first_lane + lane].position
            - to_fixed(vec3f(templates[template_at(lane)].shape.radius * root.scale));
        me.position.y = min(me.position.y, bottom.y);
    }
}

// Caches each body's loaded contacts. A pile that woke without them would sag and wake its neighbours, for ever.
fn cache_pairs() {
    for (var lane = 0u; lane < my_bodies; lane++) {
        let first = solver_state[slot(base_of(lane), pair_list_column(job.step))].word;
        var at = first + (job.step & 1u) * (arrayLength(&pairs) / 2u);
        var parked = 0u;
        for (var more = first != NONE; more && parked < CACHED_PAIRS; at++) {
            more = !has(pairs[at].partner, LAST_PAIR);
            solver_state[slot(base_of(lane), COLUMN_CACHED_PAIRS + parked)] =
                Slot(pairs[at].impulse, pairs[at].partner & ~LAST_PAIR);
            parked += u32(any(pairs[at].impulse != vec3f(0.0)));
        }
        for (; parked < CACHED_PAIRS; parked++) {
            solver_state[slot(base_of(lane), COLUMN_CACHED_PAIRS + parked)] = Slot(vec3f(0.0), NONE);
        }
    }
}

// Stops every lane, in both copies of the state, with some flags cleared and some set.
fn stop_lanes(cleared: u32, raised: u32) {
    for (var lane = 0u; lane < my_lanes; lane++) {
        var body = bodies[me.first_lane + lane];
        body.info = (body.info & ~(cleared | MOVING)) | raised;
        body.velocity = vec3f(0.0);
        body.spin = vec3f(0.0);
        body = with_mass(body, me.mass_factor);
        bodies[me.first_lane + lane] = body;
        next_bodies[me.first_lane + lane] = body;
        solver_state[slot(base_of(lane), COLUMN_VELOCITY)].value = vec3f(0.0);
        solver_state[slot(base_of(lane), COLUMN_SPIN)].value = vec3f(0.0);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, SLEEPS) || !has(me.flags, PRESENT) {
        return;
    }
    if HITS {
        sum_hits();
    }
    if BREAKS {
        log_breaks();
    }
    if AGENTS {
        log_once(0u, has(me.flags, JUST_KNOCKED_DOWN), FALL_LOGGED, LOG_KNOCKED_DOWN);
        log_once(0u, has(me.flags, JUST_GOT_UP), GETTING_UP_LOGGED, LOG_GOT_UP);
    }
    if RIGIDITY && me.rigidity > 0.0 {
        make_rigid();
    }
    if ANIMATION {
        update_blocking();
        if !has(me.flags, FOLLOWS_OWNER) {
            follow_root();
        }
    }
    if SLEEP {
        me.still_for = select(0.0, me.still_for + job.dt, update_motion() && !(ANIMATION && is_animated()));
    }
    let is_gone = has(me.flags, LEAVING) || !has(bodies[me.first_lane].info, LIVE);
    if is_gone || (SLEEP && me.still_for >= SLEEP_AFTER && is_supported()) {
        if SLEEP {
            cache_pairs();
        }
        stop_lanes(select(0u, LIVE, is_gone), select(ASLEEP, 0u, is_gone));
        me.flags = select(me.flags | SLEEPS, me.flags & ~PRESENT, is_gone);
        me.hit = 0.0;
    }
    ragdolls[my_id] = me;
    report_truncated_loops();
}
