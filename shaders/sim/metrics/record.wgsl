// Folds what has just been measured into the figures and into each ragdoll's record. One invocation is one ragdoll.
#import common/measurement
#import common/ragdoll
#import sim/truncated_loops
#import sim/overflow
#import sim/metrics/contortion
#import sim/metrics/motion
#import sim/metrics/histograms

struct Record {
    // The largest gap, angle past a limit and overlap so far; their steps; and their rigs and bodies.
    worst: vec3f,
    flags: u32,
    worst_steps: vec3u,
    // The step in which its health ran out, if it has DIED.
    died: u32,
    worst_bodies: vec3u,
    // What it was playing when it was last seen on its feet, or else first seen.
    clip: u32,
    // Of its mass.
    centre: vec3i,
    // What a gain of speed counts from, and the step in which it had that.
    speed: f32,
    // A place that its centre has stayed near since the step `arrived`.
    resting_place: vec3i,
    arrived: u32,
    clip_time: f32,
    // The steps since which it has been down and still, or NONE; and the last in which it was seen.
    fell: u32,
    stopped: u32,
    sampled: u32,
    speed_step: u32,
    // The step in which it last came to be TUNNELLED.
    tunnelled: u32,
    // In radians, when it was last sampled.
    contortion: f32,
}

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read> measurements: array<Measurement>;
var<storage, read_write> ragdolls: array<Ragdoll>;
var<storage, read_write> records: array<Record>;

// In m/s: a ragdoll with no part as fast is at rest, and one that gains as much within FLING_TIME seconds is flung.
const STILL_SPEED = 0.1;
const FLING_SPEED = 8.0;
const FLING_TIME = 0.1;
// In rig sizes: an overlap or a gap that is stuck, and how far a centre may stray and have gone nowhere.
const STUCK_DEPTH = 0.03;
const NOWHERE = 0.03;
// Seconds for which it must have gone nowhere for its moving to be twitching.
const TWITCH_TIME = 2.0;
const BENT_ANGLE = radians(5.0);

// The largest of a ragdoll's errors now, whose they are, and all its measurements' flags.
struct Errors {
    largest: vec3f,
    bodies: vec3u,
    flags: u32,
}

// Also adds each lane's to the histograms.
fn gather_errors(first_lane: u32, lane_count: u32) -> Errors {
    var errors: Errors;
    var joints = 0u;
    var contact_ends = 0u;
    for (var lane = 0u; lane < lane_count; lane++) {
        let measurement = measurements[first_lane + lane];
        errors.bodies = select(errors.bodies, vec3u(lane), measurement.errors > errors.largest);
        errors.largest = max(errors.largest, measurement.errors);
        errors.flags |= measurement.flags;
        joints += u32(has(measurement.flags, JOINTED));
        contact_ends += measurement.contact_ends;
        record(HISTOGRAM_GAP, measurement.errors.x);
        record(HISTOGRAM_LIMIT, measurement.errors.y);
        record(HISTOGRAM_OVERLAP, measurement.errors.z);
    }
    let first_kind = template_of(bodies[first_lane].info);
    errors.bodies.x = templates[first_kind + errors.bodies.x].joint.child;
    errors.bodies.y = templates[first_kind + errors.bodies.y].joint.child;
    count(SUM_JOINTS, joints);
    count(SUM_CONTACT_ENDS, contact_ends);
    return errors;
}

fn mode_rank(mode: u32) -> u32 {
    return select(u32(has(mode, POWERED)), 2u, has(mode, CONTROLLED));
}

fn update_errors(kept: ptr<function, Record>, rig: u32, root: Body, errors: Errors) {
    let size = templates[template_of(root.info)].rig_size * root.scale;
    let is_worse = errors.largest > (*kept).worst;
    (*kept).worst = max((*kept).worst, errors.largest);
    (*kept).worst_steps = select((*kept).worst_steps, vec3u(job.step), is_worse);
    (*kept).worst_bodies = select((*kept).worst_bodies, errors.bodies | vec3u(rig << LOG_RIG_SHIFT), is_worse);
    let is_stuck = max(errors.largest.x, errors.largest.z) > STUCK_DEPTH * size && !has(root.info, CONTROLLED);
    (*kept).flags = with_bits((*kept).flags, STUCK, is_stuck);
    (*kept).tunnelled = select(job.step, (*kept).tunnelled, has((*kept).flags, TUNNELLED));
    (*kept).flags = with_bits((*kept).flags, TUNNELLED, has(errors.flags, WRONG_SIDE | PRESSED_IN | CROSSED));
    (*kept).flags = with_bits((*kept).flags, BENT_BACKWARDS, errors.largest.y > BENT_ANGLE);
}

// It is down while its root is limp, or freer than it began. That is not death, which only comes of losing its health.
fn update_fall_and_death(kept: ptr<function, Record>, ragdoll: Ragdoll, root: Body, is_new: bool) {
    let is_down = mode_rank(root.info) < max(mode_rank(ragdoll.first_mode), 1u);
    let is_dead = has(ragdoll.flags, DEAD);
    (*kept).fell = select(NONE, select(min((*kept).fell, job.step), job.step, is_new), is_down);
    (*kept).died = ragdoll.died_in;
    (*kept).flags = with_bits((*kept).flags, DIED, is_dead);
    (*kept).flags = with_bits((*kept).flags, KNOCKED_DOWN, is_down && ragdoll.first_mode != 0u && !is_dead);
    if !is_down || is_new {
        (*kept).clip = ragdoll.playing.number;
        (*kept).clip_time = ragdoll.playing.time;
    }
}

fn update_motion(kept: ptr<function, Record>, is_pushed: bool, root: Body, now: RagdollMotion, is_new: bool) {
    let size = templates[template_of(root.info)].rig_size * root.scale;
    let is_moving = now.fastest > STILL_SPEED;
    (*kept).stopped = select(select(min((*kept).stopped, job.step), job.step, is_new), NONE, is_moving);
    (*kept).centre = root.position + to_fixed(now.centre);
    if is_new || length(offset((*kept).resting_place, (*kept).centre)) > NOWHERE * size {
        (*kept).resting_place = (*kept).centre;
        (*kept).arrived = job.step;
    }
    let is_loose = (*kept).fell != NONE && root.inverse_mass > 0.0;
    let has_stayed = f32(job.step - (*kept).arrived) * job.dt >= TWITCH_TIME;
    let is_twitching = is_moving && has_stayed && is_loose && mode_rank(root.info) == 0u && !now.is_powered;
    (*kept).flags = with_bits((*kept).flags, TWITCHING, is_twitching);

    let since = f32(job.step - (*kept).speed_step) * job.dt;
    let gained = select(length(now.velocity) - (*kept).speed - length(job.gravity) * since, 0.0, is_new || is_pushed);
    (*kept).flags |= select(0u, FLUNG, is_loose && gained > FLING_SPEED);
    if gained <= 0.0 || since + 0.5 * job.dt > FLING_TIME {
        (*kept).speed = length(now.velocity);
        (*kept).speed_step = job.step;
    }
}

fn update_present(id: u32, root: Body) {
    let ragdoll = ragdolls[id];
    var kept = records[id];
    let kind = template_of(root.info);
    let is_new = !has(kept.flags, SEEN);
    // The pose that it was spawned in is none of the solver's doing, unless a sample asks for it.
    let is_unstepped = is_new & (job.is_step != 0u);
    let errors = gather_errors(ragdoll.first_lane, select(templates[kind].lane_count, 0u, is_unstepped));
    update_errors(&kept, ragdoll.rig, root, errors);
    update_fall_and_death(&kept, ragdoll, root, is_new);

    let is_unchanged = has(root.info, ASLEEP) & has(kept.flags, SEEN_ASLEEP) & (job.is_step != 0u);
    let now = motion_of(ragdoll.first_lane, select(templates[kind].body_count, 0u, is_unchanged));
    if !is_unchanged {
        update_motion(&kept, has(ragdoll.flags, PUSHED), root, now, is_new);
    }
    if job.is_step == 0u {
        kept.contortion = select(contortion_of(ragdoll.first_lane), 0.0, mode_rank(root.info) > 0u);
        kept.flags = with_bits(kept.flags, CONTORTED, kept.contortion > 0.0);
    }
    kept.flags = with_bits(kept.flags | SEEN, SEEN_ASLEEP, has(root.info, ASLEEP));
    kept.sampled = job.step;
    records[id] = kept;
    ragdolls[id].flags = ragdoll.flags & ~PUSHED;

    count(SUM_PRESENT, 1u);
    count(SUM_BODIES, templates[kind].body_count);
    count(SUM_ASLEEP, u32(has(root.info, ASLEEP)));
    count(SUM_CONTROLLED, u32(has(root.info, CONTROLLED)));
    count(SUM_HEIGHT, u32(i32(round(f32(kept.centre.y) * (POSITION_UNIT / HEIGHT_UNIT))) + i32(HEIGHT_BIAS)));
    // The cap keeps a workgroup's sum within 32 bits.
    count(SUM_ENERGY, u32(min(now.energy / ENERGY_UNIT, 6e7)));
}

fn update(id: u32) {
    let root = bodies[ragdolls[id].first_lane];
    if (root.info & (LIVE | FAULTS)) == LIVE {
        update_present(id, root);
    } else {
        let is_dead = has(ragdolls[id].flags, DEAD);
        let lasting = SEEN | FLUNG | TUNNELLED | select(KNOCKED_DOWN, 0u, is_dead);
        records[id].flags = (records[id].flags & lasting) | select(0u, LOST, has(root.info, FAULTS))
            | select(0u, DIED, is_dead);
        records[id].died = ragdolls[id].died_in;
        count(SUM_LOST, u32(has(root.info, FAULTS)));
        count(SUM_NOT_FINITE, u32(fault_of(root.info) == NOT_FINITE));
    }
    for (var flag = 0u; flag < COUNTED_FLAGS; flag++) {
        count(SUM_FLAGGED + flag, (records[id].flags >> flag) & 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if has_overflowed() {
        return;
    }
    open_sums(local);
    let index = workgroup_index(id) * 64u + local;
    if index < page.ragdolls {
        update(page.first_ragdoll + index);
    }
    close_sums(local);
    report_truncated_loops();
}
