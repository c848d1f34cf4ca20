// The integer sums that the figures come from, so that they repeat whatever the scheduling.

struct Histogram {
    // The bits of the largest value: positive floats sort as their bits do.
    largest: atomic<u32>,
    // Logarithmic bins. Values under SMALLEST_BINNED are in none, and are what is left of the total.
    bins: array<atomic<u32>, BINS>,
}

struct Histograms {
    sums: array<atomic<u32>, SUMS>,
    // Carries out of the sum of heights.
    height_carry: atomic<u32>,
    histograms: array<Histogram, HISTOGRAMS>,
}

var<storage, read_write> histograms: Histograms;
var<workgroup> workgroup_sums: array<atomic<u32>, SUMS>;

fn record(histogram: u32, value: f32) {
    if value >= SMALLEST_BINNED {
        let bin = min(u32(log2(value / SMALLEST_BINNED) * BINS_PER_OCTAVE), BINS - 1u);
        atomicAdd(&histograms.histograms[histogram].bins[bin], 1u);
        if bitcast<u32>(value) > atomicLoad(&histograms.histograms[histogram].largest) {
            atomicMax(&histograms.histograms[histogram].largest, bitcast<u32>(value));
        }
    }
}

fn count(sum: u32, amount: u32) {
    if amount != 0u {
        let before = atomicAdd(&workgroup_sums[sum], amount);
        if sum == SUM_HEIGHT && before + amount < before {
            atomicAdd(&histograms.height_carry, 1u);
        }
    }
}

// Both are for all lanes of a workgroup together, round their calls of `count`.
fn open_sums(lane: u32) {
    if lane < SUMS {
        atomicStore(&workgroup_sums[lane], 0u);
    }
    workgroupBarrier();
}

fn close_sums(lane: u32) {
    workgroupBarrier();
    if lane < SUMS {
        let amount = atomicLoad(&workgroup_sums[lane]);
        let before = atomicAdd(&histograms.sums[lane], amount);
        if lane == SUM_HEIGHT && before + amount < before {
            atomicAdd(&histograms.height_carry, 1u);
        }
        if lane == SUM_ENERGY && before + amount < before {
            atomicAdd(&histograms.sums[SUM_ENERGY_CARRY], 1u);
        }
    }
}
