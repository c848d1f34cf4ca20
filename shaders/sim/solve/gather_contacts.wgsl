// All that a body's contacts do to it in one substep.
#import sim/solve/gather_pairs
#import sim/solve/gather_statics
#import sim/solve/lane

// Metres above the ground at which a cap starts to be watched, besides what it moves in a substep.
const GROUND_REACH = 0.08;

fn gather_ground(
    sum: ptr<function, ContactSum>,
    me: Body,
    capsule: Capsule,
    share: Mass,
    properties: PairProperties,
    end: f32,
    at: u32,
) {
    let up = vec3f(0.0, 1.0, 0.0);
    let arm = capsule.axis * (capsule.half_length * end) - capsule.radius * up;
    let velocity = velocity_at(Motion(me.velocity, me.spin), arm);
    let contact = contact_of(arm, vec3f(0.0), up, height_of(me) + arm.y, velocity, properties);
    if contact.gap < GROUND_REACH + 2.0 * job.h * abs(velocity.y) {
        let last_impulse = solver_state[at].value;
        if is_closing(contact) || any(last_impulse != vec3f(0.0)) {
            let result = solve_contact(contact, share, Mass(), last_impulse);
            solver_state[at].value = result.impulse;
            add_contact(sum, result, arm, up, 1.0);
        }
    }
}

// The ground trades no impulse with a controlled body, so all that is needed is how deep that is in it.
fn touch_ground(sum: ptr<function, ContactSum>, me: Body, capsule: Capsule) {
    let stuck = reach_down(capsule) - height_of(me) - SLOP;
    if stuck > length((*sum).obstruction) {
        (*sum).obstruction = vec3f(0.0, stuck, 0.0);
    }
}

fn gather_contacts(lane: Lane) -> ContactSum {
    let me = lane.body;
    let base = lane.base;
    let shape = lane.shape;
    var sum: ContactSum;
    let is_complex = has(me.info, LIVE) && has_complex_pair(base);
    if is_complex {
        sum = load_contact_sum(base);
    }
    let first_pair = solver_state[slot(base, pair_list_column(job.step))].word;
    gather_pairs(&sum, lane.index, me, shape, select(first_pair, NONE, is_complex | !has(me.info, LIVE)), false);
    let share = share_of(me, shape);
    let pair_count = sum.count;
    // See `start_motor`.
    let grip = f32(!(AGENTS && (has(lane.factors.flags, COMPLIANT) & has(me.info, EASY))));
    if STATICS {
        gather_statics(&sum, base, me, shape, share, grip);
    }
    if is_one_capsule(shape) && has_ground() && has(me.info, SOLID) && meets_ground(me) {
        let capsule = capsule_of(me, shape);
        if ALL_CONTROLLED {
            touch_ground(&sum, me, capsule);
        } else {
            let material = grip * mixed_material(shape.material, PLAIN_MATERIAL);
            let properties = static_properties(material, me, shape, has(sum.flags, NEAR_PROP));
            gather_ground(&sum, me, capsule, share, properties, -1.0, slot(base, COLUMN_GROUND));
            gather_ground(&sum, me, capsule, share, properties, 1.0, slot(base, COLUMN_GROUND + 1u));
        }
    }
    sum.touches_static = sum.count > pair_count;
    return sum;
}
