// A ragdoll's death. One that was on its feet is DYING for a while first: see `sim/animate/muscle_tone`.
#import common/random
#import common/vector
#import sim/control/dead_rig
#import sim/control/log

// The most that a fall strays from the way of its blow, in radians.
const FALL_SCATTER = 0.9;
// A blow counts for as much as travelling at this many m/s.
const BLOW_SPEED = 1.2;
// A grip lets go after this share of the dying time.
const GRIP_TIME = 0.3;

fn has_muscle_tone() -> bool {
    var infos = 0u;
    for (var lane = 0u; lane < my_bodies; lane++) {
        infos |= bodies[me.first_lane + lane].info;
    }
    return has(infos, CONTROLLED) || (has(infos, POWERED) && me.strength > 0.0) || has(me.flags, JUST_FELLED);
}

// A level unit vector: along its blow and its travel, or else any way.
fn way_of_fall() -> vec3f {
    let level = vec3f(1.0, 0.0, 1.0);
    var blow = clamp_length(me.blow * 1e6, 1.0);
    if me.blow_body != NONE && templates[template_at(me.blow_body)].segment >= THIGH {
        // A leg is knocked from under the body, which falls to that side.
        let side = offset(bodies[me.first_lane].position, bodies[me.first_lane + me.blow_body].position) * level;
        blow = clamp_length(side * 1e6, 1.0) - 0.5 * blow;
    }
    let way = (blow * BLOW_SPEED + velocity_of(0u)) * level;
    let scatter = select(radians(180.0), FALL_SCATTER, length(way) > 0.3 * BLOW_SPEED);
    let heading = atan2(way.x, way.z + 1e-6) + scatter * (2.0 * random_unit(me.seed * 0x2545f491u, 0u) - 1.0);
    return vec3f(sin(heading), 0.0, cos(heading));
}

fn start_dying() {
    if me.blow_body != NONE && templates[template_at(me.blow_body)].segment == ACCESSORY {
        me.blow_body = templates[template_at(me.blow_body)].joint.parent;
    }
    me.blow = way_of_fall();
    for (var lane = 0u; lane < my_lanes; lane++) {
        let kind = template_at(lane);
        let child = templates[kind].joint.child;
        if templates[kind].joint.colour != NONE && templates[template_at(child)].segment != ACCESSORY {
            set_body_mode(child, POWERED, 1.0, 0u);
            me.flags |= DYING;
        }
    }
}

fn let_go_of_grips() {
    for (var lane = 0u; BREAKS && lane < my_lanes; lane++) {
        let is_grip = has(templates[template_at(lane)].joint.flags, BREAKS_AT_DEATH);
        bodies[me.first_lane + lane].info |= select(0u, BROKEN, is_grip);
    }
}

fn stop_dying() {
    if has(me.flags, DYING) {
        me.flags &= ~DYING;
        go_limp();
        let_go_of_grips();
    }
}

fn go_on_dying() {
    let seconds = f32(job.step - me.died_in) * job.dt;
    if seconds >= GRIP_TIME * me.dying_time {
        let_go_of_grips();
    }
    if seconds >= me.dying_time {
        stop_dying();
    }
}

fn die() {
    let has_tone = DYING_TONE && me.dying_time > 0.0 && has_muscle_tone();
    wake();
    me.flags = (me.flags & ~(CAN_WALK | GETS_UP)) | DEAD | JUST_DIED;
    me.died_in = job.step;
    atomicAdd(&status.deaths, 1u);
    log_entry(LOG_DIED, 0u);
    go_limp();
    if DEAD_RIGS && templates[template_at(0u)].dead.first_template != 0u {
        swap_to_dead_rig();
    }
    if has_tone {
        start_dying();
    }
    if !has(me.flags, DYING) {
        let_go_of_grips();
    }
}
