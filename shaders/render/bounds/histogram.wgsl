// Counts the ragdolls into a histogram along each axis, by the place of their first body.
#import render/bodies

// The box that the bins span, in metres from the world's origin. The end bins take what lies outside.
struct HistogramRange {
    low: vec3f,
    high: vec3f,
}

struct Histogram {
    // The sum over the ragdolls of log2(size) + SIZE_BIAS, in SIZE_STEPs.
    log_sizes: atomic<u32>,
    bins: array<array<atomic<u32>, HISTOGRAM_BINS>, 3>,
}

var<uniform> parameters: HistogramRange;
var<storage, read_write> result: Histogram;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var lane = id.x; lane < arrayLength(&bodies); lane += groups.x * WORKGROUP_SIZE) {
        if is_drawn(lane) && templates[template_of(bodies[lane].info)].index == 0u {
            count(bodies[lane]);
        }
    }
}

fn count(root: Body) {
    let share = (vec3f(root.position) * POSITION_UNIT - parameters.low) / (parameters.high - parameters.low);
    let bin = vec3u(clamp(share * f32(HISTOGRAM_BINS), vec3f(0.0), vec3f(f32(HISTOGRAM_BINS - 1u))));
    atomicAdd(&result.bins[0][bin.x], 1u);
    atomicAdd(&result.bins[1][bin.y], 1u);
    atomicAdd(&result.bins[2][bin.z], 1u);
    atomicAdd(&result.log_sizes, u32(round(max(log2(size_of_ragdoll(root)) + SIZE_BIAS, 0.0) / SIZE_STEP)));
}
