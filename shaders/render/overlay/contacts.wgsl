// Lists a dot for each contact that bore a load in the last substep, and a line along its impulse. One invocation
// is one lane of a page. The lists may be those of a step that stalled, so every index is checked.
#import render/overlay/stroke_list
#import sim/capsule
#import sim/contacts/manifolds
#import sim/contacts/statics

var<storage, read_write> pairs: array<Pair>;

const CONTACT_COLOUR = 0xff2bd0u;
// In ragdoll sizes.
const LINE_LENGTH = 0.05;
// The most of one body that are shown.
const MAX_PARTNERS = 64u;

var<private> me: Body;

fn draw_contact(arm: vec3f, impulse: vec3f) {
    if any(impulse != vec3f(0.0)) {
        let place = from_anchor(view.eye, me.position) + arm;
        let way = normalize(impulse / max(max(abs(impulse.x), abs(impulse.y)), abs(impulse.z)));
        stroke(place, place + way * LINE_LENGTH * size_of_ragdoll(me), CONTACT_COLOUR, 1.5);
        stroke(place, place, CONTACT_COLOUR, 6.0);
    }
}

fn draw_pairs(lane: u32, base: u32, capsule: Capsule) {
    let first = solver_state[slot(base, pair_list_column(view.last_step))].word;
    let half = arrayLength(&pairs) / 2u;
    for (var at = first; at < half && at - first < MAX_PARTNERS; at++) {
        let pair = pairs[at + (view.last_step & 1u) * half];
        let partner = min(pair.partner & ~LAST_PAIR, arrayLength(&bodies) - 1u);
        let other = bodies[partner];
        if lane < partner || has(other.info, ASLEEP) {
            let theirs = capsule_of(other, templates[template_of(other.info)].shape);
            let closest = closest_points(capsule, theirs, offset(me.position, other.position), 1e-3);
            let arm = closest.on_first - closest.between * capsule.radius / max(length(closest.between), 1e-6);
            draw_contact(arm, select(-pair.impulse, pair.impulse, lane < partner));
        }
        if has(pair.partner, LAST_PAIR) {
            break;
        }
    }
}

fn draw_manifolds(lane: u32, base: u32) {
    var next = first_manifold(base, view.last_step);
    for (var left = MAX_PARTNERS; left > 0u && next < arrayLength(&manifolds) / 2u - 1u; left--) {
        let at = manifold_half(view.last_step) + next;
        let head = manifolds[at];
        let is_first = lane < (head.word & PARTNER_MASK);
        for (var index = 0u; index < select(0u, head.word >> POINTS_SHIFT, is_first); index++) {
            let point = min(at + HEAD_SLOTS + index * POINT_SLOTS, arrayLength(&manifolds) - POINT_SLOTS);
            let arm = rotate(me.rotation, manifolds[point].value) - manifolds[at + 1u].value.x * head.value;
            draw_contact(arm, manifolds[point + 2u].value);
        }
        next = manifolds[at + 1u].word;
    }
}

fn draw_contacts(lane: u32, base: u32) {
    let shape = templates[template_of(me.info)].shape;
    let capsule = capsule_of(me, shape);
    if STATICS {
        for (var index = 0u; index < load_statics(base).count; index++) {
            let contact = load_static(base, index, capsule.radius);
            let arm = rotate(me.rotation, contact.anchor) - contact.radius * contact.normal;
            draw_contact(arm, solver_state[impulse_slot(base, index)].value);
        }
    }
    if SHAPES {
        draw_manifolds(lane, base);
    }
    if has(shape.flags, ONE_CAPSULE) {
        draw_pairs(lane, base, capsule);
        for (var end = 0u; end < 2u; end++) {
            let arm = capsule.axis * capsule.half_length * (2.0 * f32(end) - 1.0) - vec3f(0.0, capsule.radius, 0.0);
            // An impulse is left as it was once its cap is far from the ground.
            if height_of(me) + arm.y < 0.5 * capsule.radius {
                draw_contact(arm, solver_state[slot(base, COLUMN_GROUND + end)].value);
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < page.workgroups * LANES; index += groups.x * WORKGROUP_SIZE) {
        let lane = page.first_workgroup * LANES + index;
        me = bodies[lane];
        if (me.info & (SOLID | ASLEEP)) == SOLID && is_marked(lane) {
            draw_contacts(lane, state_base(index / LANES, index % LANES));
        }
    }
}
