// Makes each body's contacts with static geometry for the step, and hands on the impulses of its last ones.
// It changes them in place, so it runs after every kernel that can overflow. One invocation is one active lane.
#import sim/active_list
#import sim/status
#import sim/contacts/reduce_contacts
#import sim/contacts/reach
#import sim/contacts/search_statics
#import sim/contacts/statics
#import sim/metrics/stored_observation

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

// The cosine of the angle between two normals past which an impulse is not handed on.
const SAME_SURFACE = 0.9;

var<private> impulses: array<vec3f, MAX_STATICS>;

fn visit_contact(touch: ContactPoint) {
    observe_gap(gap_of(touch), 2u);
    keep(touch, contact_material);
}

// Each old impulse goes to the nearest new contact, so the body is held up as it was.
fn transfer_impulses(base: u32, me: Body, size: f32) {
    let count = load_statics(base).count;
    for (var index = 0u; index < count; index++) {
        let old = load_static(base, index, 0.0);
        let anchor = rotate(me.rotation, old.anchor);
        var successor = NONE;
        var nearest = APART;
        for (var at = 0u; at < kept_count; at++) {
            let likeness = dot(kept[at].touch.normal, old.normal);
            let unlikeness = length_squared(kept[at].touch.anchor - anchor) + (1.0 - likeness) * size * size;
            if likeness > SAME_SURFACE && unlikeness < nearest {
                successor = at;
                nearest = unlikeness;
            }
        }
        if successor != NONE {
            impulses[successor] += solver_state[impulse_slot(base, index)].value;
        }
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = active_lane(workgroup_index(id), local);
    if has_overflowed_except(0u) || lane == NONE {
        return;
    }
    let base = base_in_page(lane);
    var me = bodies[body_in_page(lane)];
    if !LEVEL && is_one_capsule(templates[template_of(me.info)].shape) {
        // It meets the ground in each substep instead.
        solver_state[slot(base, COLUMN_STATICS)].word = 0u;
        return;
    }
    // After an impact the body's own velocity says more than the one that is predicted.
    me.spin = solver_state[slot(base, COLUMN_SPIN)].value;
    let travel = solver_state[slot(base, COLUMN_VELOCITY)].value * job.dt;
    let shape = templates[template_of(me.info)].shape;
    let size = (shape.half_length + shape.radius) * me.scale;
    let reach = step_reach(travel, min(tip_speed(me, shape) * job.dt, size));
    turned = me.rotation;
    // Nothing static can move a pinned body, so that is only measured. A controlled one gives way.
    let is_moved = me.inverse_mass > 0.0 || has(me.info, CONTROLLED);
    load_observation(base);
    if (me.info & (LIVE | SOLID)) == (LIVE | SOLID) {
        search_statics(me, select(vec3f(0.0), travel, is_moved), select(TOUCHING, reach, is_moved));
    }
    store_observation(base);
    kept_count = select(0u, kept_count, is_moved);
    transfer_impulses(base, me, size);

    let core = core_of(me);
    let start = ((me.position + to_fixed(core.xyz)) >> START_SHIFT) << START_SHIFT;
    var nearest = 0.0;
    for (var at = 0u; at < kept_count; at++) {
        let touch = kept[at].touch;
        let height = dot(offset(start, me.position) + touch.point, touch.normal);
        let anchor = rotate(conjugate(me.rotation), touch.anchor);
        store_static(
            base,
            at,
            StaticContact(touch.normal, height, anchor, touch.radius, kept[at].material),
            impulses[at],
        );
        nearest = min(nearest, gap_of(touch));
    }
    store_statics(base, Statics(start, 0.9 * core.w + nearest, kept_count));
    report_truncated_loops();
}
