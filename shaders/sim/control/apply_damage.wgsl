// Deals out this step's shots, and lets those die whose health has run out. One invocation is one ragdoll.
#import sim/control/death
#import sim/control/playback
#import sim/control/impulses
#import sim/reactions/take_shot

var<storage, read> shot_hits: array<ShotHit>;

// A controlled character that survives a shot has the struck branch powered for this many seconds,
// at a strength that starts from this share and is back well before the end.
const SWAY_TIME = 1.0;
const SWAY_STRENGTH = 0.05;
const RECOVERY_TIME = 0.7;

fn sway(struck: u32) {
    if my_bodies < 2u {
        return;
    }
    let branch = branch_of(struck);
    var is_swaying = false;
    for (var lane = 1u; lane < my_bodies; lane++) {
        let can_sway = has(bodies[me.first_lane + lane].info, CONTROLLED)
            && templates[template_at(lane)].joint.colour != NONE;
        if can_sway && branch_of(lane) == branch {
            set_body_mode(lane, POWERED, 1.0, 0u);
            set_private_flags(base_of(lane), SWAYING, true);
        }
        is_swaying = is_swaying || has(load_factors(base_of(lane)).flags, SWAYING);
    }
    if is_swaying {
        me.sways_for = SWAY_TIME;
        fade_strength(vec3f(SWAY_STRENGTH, 0.0, RECOVERY_TIME));
    }
}

fn end_sway() {
    for (var lane = 1u; lane < my_bodies; lane++) {
        if has(load_factors(base_of(lane)).flags, SWAYING) {
            set_body_mode(lane, CONTROLLED, 1.0, 0u);
        }
    }
}

// The first of the shots from `record` to `end` that hit this ragdoll, or `end`.
fn next_hit(record: u32, end: u32) -> u32 {
    var next = record;
    for (; next < end && shot_hits[next].ragdoll != my_id; next++) {}
    return next;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if !load_ragdoll(id, local, 0u) || !has(me.flags, PRESENT) {
        return;
    }
    if ANIMATION && ((me.sways_for > 0.0) & (job.is_first_slice != 0u)) {
        me.sways_for -= job.dt;
        if me.sways_for <= 0.0 {
            end_sway();
        }
    }
    if (me.flags & (BLOCKED | DIES_WHEN_BLOCKED)) == (BLOCKED | DIES_WHEN_BLOCKED) {
        me.health = min(me.health, 0.0);
        me.flags &= ~BLOCKED;
        // One that is dead already may have been handed back to its clip.
        if has(me.flags, DEAD) {
            go_limp();
        }
    }
    if DYING_TONE && has(me.flags, DYING) {
        go_on_dying();
    }
    var end = job.damaging_shots.y;
    for (var record = next_hit(job.damaging_shots.x, end); record < end; record = next_hit(record + 1u, end)) {
        let hit = shot_hits[record];
        log_entry(LOG_SHOT, record << LOG_RIG_SHIFT | hit.body);
        me.health -= hit.damage * templates[template_at(hit.body)].damage_multiplier;
        note_blow(hit.impulse, hit.body);
        let reacts = AGENTS && me.health > 0.0 && take_shot(hit);
        if any(hit.impulse != vec3f(0.0)) {
            wake();
            if ANIMATION && me.health > 0.0 && !reacts {
                sway(hit.body);
            }
        }
    }
    if (me.health <= 0.0) & !has(me.flags, DEAD) & (job.is_last_slice != 0u) {
        die();
    }
    if job.is_last_slice != 0u {
        note_blow(vec3f(0.0), NONE);
        me.flags &= ~JUST_FELLED;
    }
    // Only now are the bodies that are to feel the shots let go.
    end = job.pushing_shots.y;
    for (var record = next_hit(job.pushing_shots.x, end); record < end; record = next_hit(record + 1u, end)) {
        apply_impulse_at(shot_hits[record].point, shot_hits[record].impulse);
    }
    ragdolls[my_id] = me;
    report_truncated_loops();
}
