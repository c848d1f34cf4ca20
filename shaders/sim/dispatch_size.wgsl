// The arguments of an indirect dispatch, which kernels raise as they add work.
#import sim/job

struct DispatchSize {
    x: atomic<u32>,
    y: atomic<u32>,
    z: u32,
    count: atomic<u32>,
}

// A number of workgroups as rows. Both sides only grow with the number, so `atomicMax` finds the final size.
fn folded(workgroups: u32) -> vec2u {
    return vec2u(min(workgroups, job.row_length), (workgroups + job.row_length - 1u) / job.row_length);
}
