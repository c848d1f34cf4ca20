// The start of the status, for kernels that only need to know whether to run. See sim/status.

struct Stall {
    full: u32,
    step: u32,
}

var<uniform> stall: Stall;

fn stalled() -> bool {
    return stall.full != 0u;
}
