//! A run's figures over time, in a bounded number of points.

use std::time::Duration;

use crate::export::{Plot, Series};
use crate::sim::{TimelinePoint, World};

const MAX_POINTS: u32 = 300;
/// The steps per point are a multiple of this sampling interval.
const FEWEST_STEPS: u32 = 6;

pub(super) struct Timeline {
    steps_per_point: u32,
    step_hz: f64,
    /// Each has the largest errors of the samples that it covers, and the other figures of the last of them.
    moments: Vec<TimelinePoint>,
    /// Seconds, and the mean milliseconds of the steps up to then.
    step_times: Vec<[f64; 2]>,
    /// The steps since the last point, and their time.
    timed: (u32, Duration),
}

impl Timeline {
    pub(super) fn new(world: &mut World, last: u32) -> Self {
        world.take_timeline();
        Self {
            steps_per_point: last.div_ceil(MAX_POINTS).max(1).next_multiple_of(FEWEST_STEPS),
            step_hz: world.settings().step_hz.into(),
            moments: Vec::new(),
            step_times: Vec::new(),
            timed: (0, Duration::ZERO),
        }
    }

    pub(super) fn is_due(&self, step: u32) -> bool {
        step.is_multiple_of(self.steps_per_point)
    }

    pub(super) fn add_step_time(&mut self, stepping: Duration) {
        self.timed = (self.timed.0 + 1, self.timed.1 + stepping);
    }

    pub(super) fn record(&mut self, world: &mut World) {
        if let (steps @ 1.., time) = std::mem::take(&mut self.timed) {
            self.step_times
                .push([world.seconds_at(world.steps()), 1e3 * time.as_secs_f64() / f64::from(steps)]);
        }
        for mut moment in world.take_timeline() {
            let point_of = |moment: &TimelinePoint| moment.step.div_ceil(self.steps_per_point);
            if let Some(before) = self.moments.pop_if(|before| point_of(before) == point_of(&moment)) {
                for (error, before) in moment.errors.iter_mut().zip(before.errors) {
                    (error.worst, error.worst_p99) =
                        (error.worst.max(before.worst), error.worst_p99.max(before.worst_p99));
                }
            }
            self.moments.push(moment);
        }
    }

    pub(super) fn plots(&self) -> Vec<Plot> {
        let line = |name: &str, points| Series { name: name.into(), points, notes: Vec::new() };
        let of = |name: &str, value: &dyn Fn(&TimelinePoint) -> f64| {
            line(
                name,
                self.moments
                    .iter()
                    .map(|moment| [f64::from(moment.step) / self.step_hz, value(moment)])
                    .collect(),
            )
        };
        let errors = |kind: usize| {
            vec![
                of("99th percentile", &|at| at.errors[kind].worst_p99),
                of("worst", &|at| at.errors[kind].worst),
            ]
        };
        let energies = vec![
            of("total", &|at| at.kinetic + at.potential),
            of("kinetic", &|at| at.kinetic),
            of("potential", &|at| at.potential),
        ];
        let plots = [
            ("Joint gap, mm", errors(0)),
            ("Past a limit, degrees", errors(1)),
            ("Overlap, mm", errors(2)),
            ("Step time, ms", vec![line("", self.step_times.clone())]),
            ("Ragdolls awake", vec![of("", &|at| at.awake.into())]),
            ("Contacts", vec![of("", &|at| at.contacts.into())]),
            ("Energy of the mean ragdoll, J/kg", energies),
        ];
        let plot = |(title, series): (&str, _)| Plot {
            title: title.into(),
            x_title: "seconds",
            is_logarithmic: false,
            series,
        };
        plots.map(plot).into()
    }
}
