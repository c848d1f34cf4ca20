// Reports loops that the driver cut short, for kernels that read the status as a uniform and so cannot write it.
#import sim/job

var<storage, read_write> cut_loops: atomic<u32>;

fn report_cut_loops() {
    if loops_ran_out() {
        atomicStore(&cut_loops, 1u);
    }
}
