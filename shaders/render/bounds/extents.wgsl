// Finds how far the bodies reach along some directions, both ways: all of them, and the crowd without outliers.
#import render/bodies

// How far outside the inlier box a ragdoll may be, in its own sizes, so that a giant among dwarfs is no outlier.
const SLACK = 2.0;

struct Probe {
    anchor: Anchor,
    // A ragdoll whose first body is well outside this box is an outlier. In metres from the anchor.
    inlier_low: vec3f,
    inlier_high: vec3f,
    directions: array<vec4f, DIRECTIONS>,
}

var<uniform> parameters: Probe;
// For the crowd and then for all, for each direction, backwards and then forwards: the reach, made `sortable`.
var<storage, read_write> result: array<atomic<u32>, 4u * DIRECTIONS>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var lane = id.x; lane < arrayLength(&bodies); lane += groups.x * WORKGROUP_SIZE) {
        if is_drawn(lane) {
            measure(drawn_at(lane, parameters.anchor));
        }
    }
}

fn measure(body: DrawnBody) {
    let root = from_anchor(parameters.anchor, bodies[body.root].position);
    let slack = SLACK * size_of_ragdoll(bodies[body.root]);
    let in_crowd = all(root + slack >= parameters.inlier_low) && all(root - slack <= parameters.inlier_high);
    for (var index = 0u; index < DIRECTIONS; index++) {
        let direction = parameters.directions[index].xyz;
        let middle = dot(direction, body.centre);
        let reach = abs(dot(direction, body.axis)) * body.half_length + length(direction) * body.radius;
        if in_crowd {
            widen(index, middle, reach);
        }
        widen(DIRECTIONS + index, middle, reach);
    }
}

fn widen(span: u32, middle: f32, reach: f32) {
    raise(2u * span, sortable(reach - middle));
    raise(2u * span + 1u, sortable(reach + middle));
}

// Few bodies set a record, so looking first spares nearly all the contended writes.
fn raise(slot: u32, value: u32) {
    if value > atomicLoad(&result[slot]) {
        atomicMax(&result[slot], value);
    }
}

// Bits that sort as the numbers do, all above zero.
fn sortable(x: f32) -> u32 {
    let bits = bitcast<u32>(x);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}
