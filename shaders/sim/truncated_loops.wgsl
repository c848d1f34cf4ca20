// Reports loops that the driver cut short, for kernels that read the status as a uniform and so cannot write it.
#import sim/job

var<storage, read_write> truncated_loops: atomic<u32>;

fn report_truncated_loops() {
    if are_loops_truncated() {
        atomicStore(&truncated_loops, 1u);
    }
}
