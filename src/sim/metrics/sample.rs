//! Reduces the GPU's sums and histograms to figures.

use super::figures::{ErrorFigures, SpeedFigures};
use crate::sim::layout::{
    self, BINS_PER_OCTAVE, HEIGHT_BIAS, HEIGHT_UNIT, Histogram, Histograms, SMALLEST_BINNED,
};

/// One sample's histograms, reduced to figures.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub(crate) sums: [u32; layout::SUMS as usize],
    /// Gap, limit and overlap.
    pub(crate) errors: [ErrorFigures; 3],
    pub(crate) speed: SpeedFigures,
    /// In mm/s.
    pub(crate) foot_slide: Option<f64>,
    /// Of density and of crush, in the whole run.
    pub(crate) peaks: [f32; 2],
    /// Above the world's origin.
    pub(crate) height: f64,
    pub(crate) asleep_since: Option<u32>,
    /// Even in a slot that has been used again.
    pub(crate) has_been_non_finite: bool,
    /// Whether the run began from a snapshot whose figures were of every 6th step.
    pub(crate) was_sampled: bool,
}

/// One sample, for plots over time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimelinePoint {
    pub(crate) step: u32,
    pub(crate) awake: u32,
    pub(crate) contacts: u32,
    /// Gap, limit and overlap.
    pub(crate) errors: [ErrorFigures; 3],
    /// The ragdolls' means in J/kg: of their motion, and of their height above y = 0.
    pub(crate) kinetic: f64,
    pub(crate) potential: f64,
}

impl Sample {
    pub(crate) fn of(histograms: &Histograms) -> Self {
        let sum = |index: u32| histograms.sums[index as usize];
        let (bodies, joints) = (sum(layout::SUM_BODIES), sum(layout::SUM_JOINTS));
        let present = sum(layout::SUM_PRESENT);
        let error = |histogram: u32, count: u32, unit: f64| {
            let histogram = &histograms.histograms[histogram as usize];
            let p99 = unit * percentile(histogram, count, 0.99);
            ErrorFigures {
                worst_p99: p99,
                worst: unit * f64::from(f32::from_bits(histogram.largest)),
                end_p99: p99,
            }
        };
        let speed = |share: f64| {
            1e3 * percentile(&histograms.histograms[layout::HISTOGRAM_SPEED as usize], bodies, share)
        };
        let biased = i64::from(histograms.height_carry) << 32 | i64::from(sum(layout::SUM_HEIGHT));
        let heights = (biased - i64::from(present) * i64::from(HEIGHT_BIAS)) as f64 * f64::from(HEIGHT_UNIT);
        Self {
            sums: histograms.sums,
            errors: [
                error(layout::HISTOGRAM_GAP, joints, 1e3),
                error(layout::HISTOGRAM_LIMIT, joints, 1f64.to_degrees()),
                error(layout::HISTOGRAM_OVERLAP, bodies, 1e3),
            ],
            speed: SpeedFigures { median: speed(0.5), p99: speed(0.99) },
            foot_slide: Some(sum(layout::SUM_FOOTED)).filter(|&count| count > 0).map(|count| {
                1e3 * percentile(&histograms.histograms[layout::HISTOGRAM_SLIDE as usize], count, 0.5)
            }),
            peaks: [layout::PEAK_DENSITY, layout::PEAK_CRUSH].map(|peak| f32::from_bits(sum(peak))),
            height: heights / f64::from(present.max(1)),
            asleep_since: None,
            has_been_non_finite: sum(layout::SUM_NOT_FINITE) > 0,
            was_sampled: false,
        }
    }

    /// Makes this the figures of a run that goes on to `next`.
    pub(crate) fn add(&mut self, mut next: Self, step: u32) {
        let [present, asleep, controlled] = [layout::SUM_PRESENT, layout::SUM_ASLEEP, layout::SUM_CONTROLLED]
            .map(|sum| next.sums[sum as usize]);
        let all_sleep = asleep > 0 && asleep + controlled >= present;
        next.asleep_since = all_sleep.then(|| self.asleep_since.unwrap_or(step));
        next.has_been_non_finite |= self.has_been_non_finite;
        next.was_sampled = self.was_sampled;
        next.peaks = [0, 1].map(|peak| next.peaks[peak].max(self.peaks[peak]));
        for (error, before) in next.errors.iter_mut().zip(self.errors) {
            error.worst_p99 = error.worst_p99.max(before.worst_p99);
            error.worst = error.worst.max(before.worst);
        }
        *self = next;
    }
}

/// Interpolates between the two nearest of `count` values, as NumPy does.
fn percentile(histogram: &Histogram, count: u32, share: f64) -> f64 {
    let unbinned = count.saturating_sub(histogram.bins.iter().sum());
    let value_at = |rank: u32| -> f64 {
        let mut passed = unbinned;
        let bin = histogram.bins.iter().position(|&inside| {
            passed += inside;
            rank < passed
        });
        let middle = |bin: usize| SMALLEST_BINNED * ((bin as f32 + 0.5) / BINS_PER_OCTAVE).exp2();
        bin.filter(|_| rank >= unbinned)
            .map_or(0.0, |bin| middle(bin).min(f32::from_bits(histogram.largest)).into())
    };
    let rank = share * f64::from(count.saturating_sub(1));
    let (below, above) = (value_at(rank.floor() as u32), value_at(rank.ceil() as u32));
    below + (above - below) * rank.fract()
}
