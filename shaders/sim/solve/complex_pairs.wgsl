// Solves all the pairs of each body that has a complex one, and leaves their sum for the substep.
// One invocation is one such body.
#import sim/complex_list
#import sim/overflow
#import sim/truncated_loops
#import sim/solve/gather_manifolds
#import sim/solve/gather_pairs

var<storage, read> bodies: array<BodyRows>;
var<storage, read> templates: array<Template>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let lane = complex_lane(id, local);
    if has_overflowed() || lane == NONE {
        return;
    }
    let index = body_in_page(lane);
    let base = base_in_page(lane);
    var sum: ContactSum;
    if SHAPES {
        gather_manifolds(&sum, index, base);
    }
    if CAPSULES {
        let me = load_body(index);
        gather_pairs(&sum, index, me, shape_of(me), solver_state[slot(base, pair_list_column(job.step))].word, SWEPT);
    }
    store_contact_sum(base, sum);
    report_truncated_loops();
}
