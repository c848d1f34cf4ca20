// Folds the sample that has just been taken into each ragdoll's record. One invocation is one ragdoll.
#import common/mark
#import common/ragdoll
#import common/vector
#import sim/own
#import sim/stall
#import sim/measure/tally

struct Record {
    // The largest gap, angle past a limit and overlap so far; their steps; and their rigs and bodies.
    worst: vec3f,
    flags: u32,
    worst_steps: vec3u,
    // Of its mode when it was first seen: see `rank_of`.
    first_rank: u32,
    worst_bodies: vec3u,
    // What it was playing when it was last seen alive, or else first seen.
    clip: u32,
    // Of its mass.
    centre: vec3i,
    speed: f32,
    // A place that its centre has stayed near since the step `arrived`.
    resting_place: vec3i,
    arrived: u32,
    clip_time: f32,
    // The steps since which it has been dead and still, or NONE; and that of the last sample.
    died: u32,
    stopped: u32,
    sampled: u32,
}

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;
var<storage, read> marks: array<Mark>;
var<storage, read_write> ragdolls: array<Ragdoll>;
var<storage, read_write> records: array<Record>;

// In m/s: a ragdoll with no part as fast is at rest, and one that gains as much between two samples is flung.
const STILL_SPEED = 0.1;
const FLING_SPEED = 8.0;
// In rig sizes: an overlap or a gap that is stuck, and how far a centre may stray and have gone nowhere.
const STUCK_DEPTH = 0.03;
const NOWHERE = 0.03;
// Seconds for which it must have gone nowhere for its moving to be twitching.
const TWITCH_TIME = 2.0;
const BENT_ANGLE = radians(5.0);

// What a ragdoll's lanes add up to.
struct Summary {
    errors: vec3f,
    bodies: vec3u,
    // From its first body.
    centre: vec3f,
    velocity: vec3f,
    fastest: f32,
    // Joules a kilogram.
    energy: f32,
    contact_ends: u32,
    mark_flags: u32,
}

// A ragdoll dies when this falls, or is 0.
fn rank_of(info: u32) -> u32 {
    return select(u32(has(info, POWERED)), 2u, has(info, CONTROLLED));
}

fn spin_energy(body: Body, shape: Shape, spin: vec3f) -> f32 {
    let own_spin = rotate(conjugate(body.rotation), spin) * body.scale;
    let inverses = shape.inverse_across + vec3f(shape.inverse_extra, shape.inverse_second, 0.0);
    return 0.5 * sum_of(select(vec3f(0.0), own_spin * own_spin / max(inverses, vec3f(1e-20)), inverses > vec3f(0.0)));
}

fn summarise(first_lane: u32) -> Summary {
    var sum: Summary;
    let root = bodies[first_lane];
    for (var lane = 0u; lane < templates[template_of(root.info)].lane_count; lane++) {
        let index = first_lane + lane;
        let body = bodies[index];
        let kind = template_of(body.info);
        let mark = marks[index];
        let child = templates[kind].joint.child;
        sum.bodies = select(sum.bodies, vec3u(child, child, lane), mark.errors > sum.errors);
        sum.errors = max(sum.errors, mark.errors);
        sum.contact_ends += mark.contact_ends;
        sum.mark_flags |= mark.flags;

        let share = templates[kind].mass_share;
        let shape = templates[kind].shape;
        let base = own_base(index / LANES - page.first_workgroup, index % LANES);
        let moves = lane < templates[kind].body_count && !has(body.info, ASLEEP);
        let velocity = select(vec3f(0.0), own[slot(base, PLANE_VELOCITY)].value, moves);
        let spin = select(vec3f(0.0), own[slot(base, PLANE_SPIN)].value, moves);
        let at_ends = length(cross(spin, x_axis(body.rotation))) * shape.half_length * body.scale;
        sum.centre += share * offset(root.position, body.position);
        sum.velocity += share * velocity;
        sum.fastest = max(sum.fastest, length(velocity) + at_ends);
        sum.energy += share * (0.5 * length_squared(velocity) + spin_energy(body, shape, spin));
    }
    return sum;
}

fn updated(before: Record, ragdoll: Ragdoll, now: Summary) -> Record {
    var next = before;
    let root = bodies[ragdoll.first_lane];
    let size = templates[template_of(root.info)].rig_size * root.scale;
    let is_new = !has(before.flags, SEEN);
    let is_worse = now.errors > before.worst;
    next.worst = max(before.worst, now.errors);
    next.worst_steps = select(before.worst_steps, vec3u(job.step), is_worse);
    next.worst_bodies = select(before.worst_bodies, now.bodies | vec3u(ragdoll.rig << LOG_RIG_SHIFT), is_worse);

    let rank = rank_of(root.info);
    next.first_rank = select(before.first_rank, rank, is_new);
    let is_alive = rank >= max(next.first_rank, 1u);
    next.died = select(select(min(before.died, job.step), before.sampled, is_new), NONE, is_alive);
    if is_alive || is_new {
        next.clip = ragdoll.playing.number;
        next.clip_time = ragdoll.playing.time;
    }
    let is_moving = now.fastest > STILL_SPEED;
    next.stopped = select(select(min(before.stopped, job.step), job.step, is_new), NONE, is_moving);
    next.centre = root.position + to_fixed(now.centre);
    if is_new || length(offset(before.resting_place, next.centre)) > NOWHERE * size {
        next.resting_place = next.centre;
        next.arrived = job.step;
    }
    next.speed = length(now.velocity);
    next.sampled = job.step;

    let gained = next.speed - before.speed - length(job.gravity) * job.dt * f32(job.step - before.sampled);
    let is_flung = !is_new && !is_alive && gained > FLING_SPEED && !has(ragdoll.flags, PUSHED)
        && root.inverse_mass > 0.0;
    let has_stayed = f32(job.step - next.arrived) * job.dt >= TWITCH_TIME;
    next.flags = SEEN | (before.flags & FLUNG) | select(0u, FLUNG, is_flung)
        | select(0u, TUNNELLED, has(now.mark_flags, CROSSED))
        | select(0u, STUCK, max(now.errors.x, now.errors.z) > STUCK_DEPTH * size && rank < 2u)
        | select(0u, TWITCHING, is_moving && has_stayed && rank == 0u && root.inverse_mass > 0.0)
        | select(0u, BENT_BACKWARDS, now.errors.y > BENT_ANGLE);
    return next;
}

fn update(id: u32) {
    let ragdoll = ragdolls[id];
    if (bodies[ragdoll.first_lane].info & (LIVE | FAULTS)) == LIVE {
        let now = summarise(ragdoll.first_lane);
        records[id] = updated(records[id], ragdoll, now);
        ragdolls[id].flags = ragdoll.flags & ~PUSHED;
        count(SUM_CONTACT_ENDS, now.contact_ends);
        // The cap keeps a workgroup's sum within 32 bits.
        count(SUM_ENERGY, u32(min(now.energy / ENERGY_UNIT, 6e7)));
    } else {
        let is_lost = has(bodies[ragdoll.first_lane].info, FAULTS);
        records[id].flags = (records[id].flags & (SEEN | FLUNG | TUNNELLED)) | select(0u, LOST, is_lost);
        // One that comes in limp is taken to have died when it was last known to be away.
        if records[id].flags == 0u {
            records[id].sampled = job.step;
        }
    }
    for (var flag = 0u; flag < COUNTED_FLAGS; flag++) {
        count(SUM_FLAGGED + flag, (records[id].flags >> flag) & 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if stalled() {
        return;
    }
    open_sums(local);
    let index = workgroup_index(id) * 64u + local;
    if index < page.ragdolls {
        update(page.first_ragdoll + index);
    }
    close_sums(local);
}
