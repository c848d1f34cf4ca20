//! How good the physics was, from the GPU's histograms.

use serde::Serialize;

use super::layout::{self, BINS_PER_OCTAVE, HEIGHT_BIAS, HEIGHT_UNIT, Histogram, SMALLEST_BINNED, Tally};
use super::world::World;

/// One kind of error over a run. Percentiles are over all joints or bodies after one step, to within 1%.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ErrorFigures {
    /// The 99th percentile after the worst step.
    pub worst_p99: f64,
    /// The largest after any step.
    pub worst: f64,
    /// The 99th percentile at the end.
    pub end_p99: f64,
}

/// The speeds of all bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpeedFigures {
    /// The median.
    pub median: f64,
    /// The 99th percentile.
    pub p99: f64,
}

/// What a world is, and how good its physics has been.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Ragdolls, whether or not they are still in the world.
    pub ragdolls: u64,
    /// Their bodies.
    pub bodies: u64,
    /// Their joints.
    pub joints: u64,
    /// Steps taken.
    pub steps: u32,
    /// Substeps in each.
    pub substeps: u32,
    /// The size of the world's buffers.
    pub gpu_mib: f64,
    /// Sixteen hexadecimal digits of the final state; the same input gives the same on one adapter and driver.
    pub hash: String,
    /// Whether no ragdoll has turned to NaN or infinity.
    pub finite: bool,
    /// Ragdolls in the world at the end.
    pub present: u64,
    /// Those of them that are asleep.
    pub asleep: u64,
    /// Those of them whose root is controlled: the ones still on their feet.
    pub controlled: u64,
    /// Ragdolls whose health has run out.
    pub dead: u64,
    /// Ragdolls that are not dead, and whose root is freer than it began: limp, or powered where it was controlled.
    pub knocked_down: u64,
    /// Joints that have broken, of the ragdolls in the world.
    pub broken_joints: u64,
    /// Ragdolls taken out because they were not finite or reached the world's edge.
    pub lost: u64,
    /// Contacts that memory had no room for, over all steps.
    pub dropped_contacts: u64,
    /// Ragdolls that passed through something solid, or end on its wrong side. A limb that dips in and out does not count.
    pub tunnelled: u64,
    /// Ragdolls that end with an overlap or a joint's gap of over 3% of their size.
    pub stuck: u64,
    /// Limp ragdolls that end with a part moving at over 0.1 m/s, though they have gone nowhere for 2 s.
    pub twitching: u64,
    /// Ragdolls that gained 8 m/s within 0.1 s, more than gravity gives, with no event or shot to push them.
    pub flung: u64,
    /// Ragdolls that end with a joint over 5° past its limit.
    pub bent_backwards: u64,
    /// The time since which all but the controlled ragdolls have been asleep, if they are.
    pub seconds_to_sleep: Option<f64>,
    /// The distance between a joint's anchors.
    pub gap_mm: ErrorFigures,
    /// The angle past a joint's limits.
    pub limit_deg: ErrorFigures,
    /// A body's deepest overlap with anything that it collides with.
    pub overlap_mm: ErrorFigures,
    /// Speeds since [`World::mark`]: jitter and creep.
    pub end_speed_mm_s: SpeedFigures,
    /// The mean height of the ragdolls' centres of mass.
    pub end_height_m: f64,
}

/// One sample's histograms, reduced to figures.
#[derive(Clone, Default)]
pub(super) struct Sample {
    sums: [u32; layout::SUMS as usize],
    /// Gap, limit and overlap.
    pub(super) errors: [ErrorFigures; 3],
    speed: SpeedFigures,
    /// Above the world's origin.
    height: f64,
    pub(super) asleep_since: Option<u32>,
    /// Even in a slot that has been used again.
    pub(super) has_been_non_finite: bool,
    /// Whether the run began from a snapshot whose figures were of every 6th step.
    pub(super) was_sampled: bool,
}

/// One sample, for plots over time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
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
    pub(super) fn of(tally: &Tally) -> Self {
        let sum = |index: u32| tally.sums[index as usize];
        let (bodies, joints) = (sum(layout::SUM_BODIES), sum(layout::SUM_JOINTS));
        let present = sum(layout::SUM_PRESENT);
        let error = |histogram: u32, count: u32, unit: f64| {
            let histogram = &tally.histograms[histogram as usize];
            let p99 = unit * percentile(histogram, count, 0.99);
            ErrorFigures {
                worst_p99: p99,
                worst: unit * f64::from(f32::from_bits(histogram.largest)),
                end_p99: p99,
            }
        };
        let speed =
            |share: f64| 1e3 * percentile(&tally.histograms[layout::HISTOGRAM_SPEED as usize], bodies, share);
        let biased = i64::from(tally.height_carry) << 32 | i64::from(sum(layout::SUM_HEIGHT));
        let heights = (biased - i64::from(present) * i64::from(HEIGHT_BIAS)) as f64 * f64::from(HEIGHT_UNIT);
        Self {
            sums: tally.sums,
            errors: [
                error(layout::HISTOGRAM_GAP, joints, 1e3),
                error(layout::HISTOGRAM_LIMIT, joints, 1f64.to_degrees()),
                error(layout::HISTOGRAM_OVERLAP, bodies, 1e3),
            ],
            speed: SpeedFigures { median: speed(0.5), p99: speed(0.99) },
            height: heights / f64::from(present.max(1)),
            asleep_since: None,
            has_been_non_finite: sum(layout::SUM_NOT_FINITE) > 0,
            was_sampled: false,
        }
    }

    /// Makes this the figures of a run that goes on to `next`.
    fn add(&mut self, mut next: Self, step: u32) {
        let [present, asleep, controlled] = [layout::SUM_PRESENT, layout::SUM_ASLEEP, layout::SUM_CONTROLLED]
            .map(|sum| next.sums[sum as usize]);
        let all_sleep = asleep > 0 && asleep + controlled >= present;
        next.asleep_since = all_sleep.then(|| self.asleep_since.unwrap_or(step));
        next.has_been_non_finite |= self.has_been_non_finite;
        next.was_sampled = self.was_sampled;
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

impl World {
    pub(super) fn add_sample(&mut self, sample: Sample, step: u32) {
        if let Some(moments) = &mut self.moments {
            let sum = |index: u32| sample.sums[index as usize];
            let energy = u64::from(sum(layout::SUM_ENERGY_CARRY)) << 32 | u64::from(sum(layout::SUM_ENERGY));
            let present = sum(layout::SUM_PRESENT);
            moments.push(Moment {
                step,
                awake: present - sum(layout::SUM_ASLEEP),
                contacts: sum(layout::SUM_CONTACT_ENDS) / 2,
                errors: sample.errors,
                kinetic: energy as f64 * f64::from(layout::ENERGY_UNIT) / f64::from(present.max(1)),
                potential: -f64::from(self.settings.gravity.y) * (self.plan.origin.y + sample.height),
            });
        }
        self.history.add(sample, step);
    }

    /// The most steps between two states that the worst figures are of.
    pub(crate) fn sampled_every(&self) -> u32 {
        if self.history.was_sampled { 6 } else { 1 }
    }

    /// The samples that have come back since the last call.
    pub(crate) fn take_moments(&mut self) -> Vec<Moment> {
        self.moments.replace(Vec::new()).unwrap_or_default()
    }

    /// The figures of the samples that have come back.
    pub(super) fn figures_so_far(&self) -> Figures {
        let sample = &self.history;
        let sum = |index: u32| u64::from(sample.sums[index as usize]);
        let flagged = |flag: u32| sum(layout::SUM_FLAGGED + flag.ilog2());
        let rigs = || {
            self.plan
                .ragdolls
                .iter()
                .filter(|ragdoll| !ragdoll.is_vacant)
                .map(|&ragdoll| &self.plan.rig(ragdoll).rig)
        };
        let [gap_mm, limit_deg, overlap_mm] = sample.errors;
        Figures {
            ragdolls: rigs().count() as u64,
            bodies: rigs().map(|rig| rig.bodies.len() as u64).sum(),
            joints: rigs().map(|rig| rig.joints.len() as u64).sum(),
            steps: self.steps,
            substeps: self.settings.solver.substeps,
            gpu_mib: self.buffers.bytes() as f64 / f64::from(1 << 20),
            hash: format!("{:08x}{:08x}", sum(layout::SUM_HASH_HIGH), sum(layout::SUM_HASH_LOW)),
            finite: !sample.has_been_non_finite,
            present: sum(layout::SUM_PRESENT),
            asleep: sum(layout::SUM_ASLEEP),
            controlled: sum(layout::SUM_CONTROLLED),
            broken_joints: sum(layout::SUM_BROKEN),
            dead: self.log.deaths.into(),
            knocked_down: flagged(layout::KNOCKED_DOWN),
            lost: sum(layout::SUM_LOST),
            dropped_contacts: self.dropped_contacts,
            tunnelled: flagged(layout::TUNNELLED),
            stuck: flagged(layout::STUCK),
            twitching: flagged(layout::TWITCHING),
            flung: flagged(layout::FLUNG),
            bent_backwards: flagged(layout::BENT_BACKWARDS),
            seconds_to_sleep: sample.asleep_since.map(|step| self.seconds_at(step)),
            gap_mm,
            limit_deg,
            overlap_mm,
            end_speed_mm_s: sample.speed,
            end_height_m: self.plan.origin.y + sample.height,
        }
    }
}
