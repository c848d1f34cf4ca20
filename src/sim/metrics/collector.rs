//! Gathers what comes back from each job.

use std::time::Instant;

use super::figures::Figures;
use super::sample::{Sample, TimelinePoint};
use super::traffic::ListLengths;
use crate::sim::control::Slots;
use crate::sim::layout;
use crate::sim::pack::Plan;
use crate::sim::state::GpuState;
use crate::sim::step::{Job, JobKind, JobResult};

/// What a run has come to so far, which a snapshot keeps.
#[derive(Default)]
pub(crate) struct Totals {
    /// The step that the end speed is measured from.
    pub(crate) marked_step: u32,
    pub(crate) dropped_contacts: u64,
    /// The last one, with the worst errors of all.
    pub(crate) sample: Sample,
}

/// The owner of a world's measurements.
#[derive(Default)]
pub(crate) struct Metrics {
    /// Whether steps leave out the measuring of errors.
    pub(crate) is_off: bool,
    pub(crate) totals: Totals,
    pub(crate) list_lengths: ListLengths,
    /// Samples that have come back and are yet to be taken, if anyone wants them.
    timeline: Option<Vec<TimelinePoint>>,
    /// When each step was seen to be done, if anyone wants that.
    step_ends: Option<Vec<Instant>>,
}

impl Metrics {
    pub(crate) fn add(&mut self, plan: &Plan, job: &Job, result: &JobResult) {
        if job.kind == JobKind::Step {
            self.totals.dropped_contacts += u64::from(result.status.dropped);
            self.list_lengths.add(&result.status);
            self.step_ends.iter_mut().for_each(|ends| ends.push(Instant::now()));
        }
        if let Some(histograms) = &result.histograms {
            self.add_sample(plan, Sample::of(histograms), job.step);
        }
    }

    fn add_sample(&mut self, plan: &Plan, sample: Sample, step: u32) {
        if let Some(timeline) = &mut self.timeline {
            let sum = |index: u32| sample.sums[index as usize];
            let energy = u64::from(sum(layout::SUM_ENERGY_CARRY)) << 32 | u64::from(sum(layout::SUM_ENERGY));
            let present = sum(layout::SUM_PRESENT);
            timeline.push(TimelinePoint {
                step,
                awake: present - sum(layout::SUM_ASLEEP),
                contacts: sum(layout::SUM_CONTACT_ENDS) / 2,
                errors: sample.errors,
                kinetic: energy as f64 * f64::from(layout::ENERGY_UNIT) / f64::from(present.max(1)),
                potential: -f64::from(plan.settings.gravity.y) * (plan.origin.y + sample.height),
            });
        }
        self.totals.sample.add(sample, step);
    }

    /// The samples that have come back since the last call.
    pub(crate) fn take_timeline(&mut self) -> Vec<TimelinePoint> {
        self.timeline.replace(Vec::new()).unwrap_or_default()
    }

    /// From now on, notes when each step is seen to be done.
    pub(crate) fn time_steps(&mut self) {
        self.step_ends = Some(vec![Instant::now()]);
    }

    /// The milliseconds from the end of each step since to the end of the next.
    pub(crate) fn step_times(&self) -> impl Iterator<Item = f64> {
        let pairs = self.step_ends.iter().flat_map(|ends| ends.windows(2));
        pairs.map(|pair| 1e3 * (pair[1] - pair[0]).as_secs_f64())
    }

    /// The figures of the samples that have come back.
    pub(crate) fn figures(&self, state: &GpuState, slots: &Slots, deaths: u32) -> Figures {
        let plan = &state.plan;
        let sample = &self.totals.sample;
        let sum = |index: u32| u64::from(sample.sums[index as usize]);
        let flagged = |flag: u32| sum(layout::SUM_FLAGGED + flag.ilog2());
        let rigs = || slots.ids().map(|id| &plan.rig(plan.ragdolls[id.index()]).rig);
        let [gap_mm, limit_deg, overlap_mm] = sample.errors;
        let [peak_density, peak_crush_n] =
            sample.peaks.map(|peak| (sample.peaks[0] > 0.0).then_some(peak.into()));
        Figures {
            ragdolls: rigs().count() as u64,
            bodies: rigs().map(|rig| rig.bodies.len() as u64).sum(),
            joints: rigs().map(|rig| rig.joints.len() as u64).sum(),
            steps: state.steps,
            substeps: plan.settings.solver.substeps,
            gpu_mib: state.buffers.bytes() as f64 / f64::from(1 << 20),
            hash: format!("{:08x}{:08x}", sum(layout::SUM_HASH_HIGH), sum(layout::SUM_HASH_LOW)),
            finite: !sample.has_been_non_finite,
            present: sum(layout::SUM_PRESENT),
            asleep: sum(layout::SUM_ASLEEP),
            controlled: sum(layout::SUM_CONTROLLED),
            arrived: sum(layout::SUM_ARRIVED),
            falls: sum(layout::SUM_FALLS),
            get_ups: sum(layout::SUM_GET_UPS),
            broken_joints: sum(layout::SUM_BROKEN),
            dead: deaths.into(),
            knocked_down: flagged(layout::KNOCKED_DOWN),
            lost: sum(layout::SUM_LOST),
            dropped_contacts: self.totals.dropped_contacts,
            tunnelled: flagged(layout::TUNNELLED),
            stuck: flagged(layout::STUCK),
            twitching: flagged(layout::TWITCHING),
            flung: flagged(layout::FLUNG),
            bent_backwards: flagged(layout::BENT_BACKWARDS),
            contorted: flagged(layout::CONTORTED),
            seconds_to_sleep: sample.asleep_since.map(|step| plan.seconds_at(step)),
            gap_mm,
            limit_deg,
            overlap_mm,
            end_speed_mm_s: sample.speed,
            end_height_m: plan.origin.y + sample.height,
            foot_slide_mm_s: sample.foot_slide,
            peak_density,
            peak_crush_n,
        }
    }
}
