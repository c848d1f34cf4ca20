// Measures the present state by searches of its own, and changes nothing in it. It also takes what only the end of a
// run needs: speeds, the hash, and who is inside the level. One invocation is one lane.
#import sim/truncated_loops
#import sim/overflow
#import sim/broad/body_search
#import sim/contacts/collider_pairs
#import sim/contacts/search_statics
#import sim/metrics/lane_errors
#import sim/metrics/observe_colliders
#import sim/metrics/histograms

var<storage, read> bodies: array<Body>;
var<storage, read> templates: array<Template>;

const WANTED_MARKS = 0u;

var<private> me: Body;
var<private> other: Body;

fn visit_contact(touch: ContactPoint) {
    observe_gap(gap_of(touch), 2u);
}

fn visit_colliders(pair: ColliderPair) {
    let apart = separate(pair.a, pair.b, best_axis(pair.a, pair.b), TOUCHING);
    observe_colliders(me, other, vec3f(0.0), pair.a, pair.b, apart, false);
}

fn visit_body(index: u32) {
    other = bodies[index];
    let mine = templates[template_of(me.info)].shape;
    let theirs = templates[template_of(other.info)].shape;
    let gap = capsule_gap(capsule_of(me, mine), capsule_of(other, theirs), offset(me.position, other.position));
    if gap >= TOUCHING || !can_meet(me, other) {
        return;
    }
    if SHAPES && !(is_one_capsule(mine) && is_one_capsule(theirs)) {
        search_colliders(me, other);
    } else {
        observe_capsules(me, other, gap);
    }
}

fn observe_body(index: u32) {
    if STATICS && has(me.info, SOLID) {
        search_statics(me, vec3f(0.0), TOUCHING);
    }
    if LEVEL && has(me.info, SOLID) {
        let caster = Surface(PLAIN_MATERIAL, filter_of(me).x, filter_of(me).y);
        observed.flags |= select(0u, WRONG_SIDE, is_inside_level(me.position + to_fixed(core_of(me).xyz), caster));
    }
    search_bodies(index, me.info);
}

fn mix_hash(state: vec2u, word: u32) -> vec2u {
    let mixed = (state ^ vec2u(word)) * vec2u(0x9e3779b1u, 0x85ebca6bu);
    return (mixed ^ (mixed >> vec2u(15u, 13u))) + state.yx;
}

fn hash_body(index: u32) -> vec2u {
    let words = array(
        vec4u(vec3u(me.position), me.info),
        bitcast<vec4u>(me.rotation),
        bitcast<vec4u>(vec4f(me.velocity, me.inverse_mass)),
        bitcast<vec4u>(vec4f(me.spin, me.scale)),
    );
    var state = mix_hash(vec2u(1u, 2u), index);
    for (var row = 0u; row < 4u; row++) {
        state = mix_hash(mix_hash(mix_hash(mix_hash(state, words[row].x), words[row].y), words[row].z), words[row].w);
    }
    return mix_hash(state, 0u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let workgroup = workgroup_index(id);
    if has_overflowed() || workgroup >= job.workgroups {
        return;
    }
    let index = workgroup * LANES + lane;
    me = bodies[index];
    let kind = template_of(me.info);
    open_sums(lane);
    if has(me.info, LIVE) {
        if templates[kind].index < templates[kind].body_count {
            let hash = hash_body(index);
            count(SUM_HASH_LOW, hash.x);
            count(SUM_HASH_HIGH, hash.y);
            record(HISTOGRAM_SPEED, length(offset(measurements[index].position, me.position)) / job.since_mark);
            observe_body(index);
        }
        count(SUM_BROKEN, u32(has(me.info, BROKEN)));
        measure_errors(index, me);
    }
    close_sums(lane);
    report_truncated_loops();
}
