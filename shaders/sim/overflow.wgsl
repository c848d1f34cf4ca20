// The start of the status, for kernels that only need to know whether to run. See sim/status.

struct Overflow {
    full: u32,
    step: u32,
}

var<uniform> overflow: Overflow;

fn has_overflowed() -> bool {
    return overflow.full != 0u;
}
