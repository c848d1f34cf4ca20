//! The parts that are timed. Each job runs alone, and is sized from the time that a smaller one took.

use serde::Deserialize;
use serde_json::Value;
use throng::Result;

use super::checks::Character;
use super::job::{CHECK, Job, THRONG};
use super::report::{Adapter, Item, Part, Status};
use super::schedule::{NOT_QUICK, Schedule, share};

const WORKLOADS: [&str; 3] = ["crowd", "heap", "field"];
const COUNTS: [u64; 4] = [1024, 4096, 16_384, 100_000];
const LARGEST: u64 = 1_000_000;
const RAPIER_COUNTS: [u64; 4] = [4096, 1024, 256, 64];
const STEPS: u64 = 600;
/// A run is shortened by whole seconds, to no less than one.
const FEWEST_STEPS: u64 = 60;
const PROBE: [u64; 2] = [128, 12];
/// For a step of the probe. A GPU takes under a millisecond, and lavapipe on two cores about eight.
const SLOW_MS: f64 = 3.0;
/// `bench` takes each step twice, and measures quality the first time.
const PASSES: f64 = 2.2;
/// The share to take of the count that an error says would fit, since pools grow during a run.
const ROOM: f64 = 0.7;
/// A run's name in a report, if it is there only to size others.
pub const TRIAL: &str = "trial";

/// What a run took, in seconds.
#[derive(Clone, Copy)]
struct Cost {
    count: u64,
    step: f64,
    set_up: f64,
    /// The part of the set-up that does not grow with the count: the least that any run has had.
    start: f64,
}

/// The cost of each workload's last run.
pub(super) struct Costs([Cost; 3]);

impl Cost {
    fn new(item: &Item, count: u64, steps: u64, stepping: f64, before: Option<Self>) -> Self {
        let set_up = (item.seconds - stepping).max(0.0);
        let start = before.map_or(set_up, |before| before.start.min(set_up));
        Self { count, step: stepping / steps as f64, set_up, start }
    }

    fn of_bench(item: &Item, count: u64, steps: u64, before: Option<Self>) -> Self {
        let stepping = PASSES * 1e-3 * number(&item.figures["ms_per_step"]) * steps as f64;
        Self::new(item, count, steps, stepping, before)
    }

    fn seconds(self, count: u64, steps: u64) -> f64 {
        self.start + (self.set_up - self.start + self.step * steps as f64) * count as f64 / self.count as f64
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

/// Finds which adapter is in use, and how fast it is. None if it cannot run at all.
pub(super) fn probe(schedule: &mut Schedule) -> Result<Option<Costs>> {
    let [count, steps] = PROBE;
    let words = format!("bench crowd --count {count} --steps {steps} --json");
    let item = schedule.run_unrecorded(Job::new(Part::Adapter, TRIAL, THRONG, &words))?;
    schedule.report.adapter = Adapter::deserialize(&item.figures).unwrap_or_default();
    let ms = item.figures["ms_per_step"].as_f64();
    schedule.is_slow = schedule.report.adapter.software || ms.is_some_and(|ms| ms > SLOW_MS);
    let costs = ms.map(|_| Costs([Cost::of_bench(&item, count, steps, None); 3]));
    schedule.record(item).map(|()| costs)
}

pub(super) fn workloads(schedule: &mut Schedule, costs: &mut Costs) -> Result<()> {
    schedule.begin(share::WORKLOADS);
    if schedule.report.quick {
        for (workload, count) in [(0, 64), (1, 64), (2, 64), (0, 256)] {
            time(schedule, costs, workload, count, "default", 1.0)?;
        }
        schedule.skip(Part::Workloads, "1024 ragdolls and more", NOT_QUICK);
        return Ok(());
    }
    for count in COUNTS {
        for workload in 0..WORKLOADS.len() {
            time(schedule, costs, workload, count, "default", 1.0 / (WORKLOADS.len() - workload) as f64)?;
        }
    }
    time(schedule, costs, 0, COUNTS[3], "fast", 0.35)?;
    time(schedule, costs, 0, COUNTS[3], "high", 1.0)
}

/// These take longest, so they go last.
pub(super) fn largest(schedule: &mut Schedule, costs: &mut Costs) -> Result<()> {
    if schedule.report.quick {
        return Ok(());
    }
    schedule.begin(share::REST);
    [0.6, 0.5, 0.9]
        .into_iter()
        .enumerate()
        .try_for_each(|(workload, share)| time(schedule, costs, workload, LARGEST, "default", share))
}

/// Takes as many steps as fit in a share of the stage's time, and fewer ragdolls if these do not fit in memory.
fn time(
    schedule: &mut Schedule,
    costs: &mut Costs,
    workload: usize,
    count: u64,
    quality: &str,
    share: f64,
) -> Result<()> {
    let (name, cost) = (WORKLOADS[workload], costs.0[workload]);
    // It has twice the substeps.
    let dearer = if quality == "high" { 2 } else { 1 };
    let seconds = |steps: u64| cost.seconds(count, dearer * steps);
    let most = if schedule.report.quick { FEWEST_STEPS } else { STEPS };
    let mut lengths = (1..=most / FEWEST_STEPS).rev().map(|units| units * FEWEST_STEPS);
    let steps =
        lengths.find(|&steps| seconds(steps) < share * schedule.seconds_left()).unwrap_or(FEWEST_STEPS);
    let words = format!("bench {name} --count {count} --steps {steps} --quality {quality} --json");
    let title =
        if quality == "default" { format!("{name} {count}") } else { format!("{name} {count} {quality}") };
    let job = Job { estimate: Some(seconds(steps)), ..Job::new(Part::Workloads, &title, THRONG, &words) };
    let mut item = schedule.run_unrecorded(job)?;
    let fits = count_that_fits(&item.reason).filter(|&fits| fits < count);
    if fits.is_some() {
        item.status = Status::Skipped;
    }
    if let Some(figures) = item.figures.as_object_mut() {
        figures.insert("quality".into(), quality.into());
    }
    if item.has_passed() && quality == "default" {
        costs.0[workload] = Cost::of_bench(&item, count, steps, Some(cost));
    }
    schedule.record(item)?;
    match fits.map(|fits| (ROOM * fits as f64) as u64 / 1000 * 1000) {
        Some(fewer) if fewer > cost.count => time(schedule, costs, workload, fewer, quality, share),
        _ => Ok(()),
    }
}

/// Reads the count that fits from an error about a buffer's limit or about memory.
pub fn count_that_fits(error: &str) -> Option<u64> {
    let (_, rest) = error.split_once("holds at most ").or_else(|| error.split_once("room for about "))?;
    rest.split(' ').next()?.parse().ok()
}

pub(super) fn frames(schedule: &mut Schedule, characters: &[Character]) -> Result<()> {
    schedule.begin(share::FRAMES);
    let (capsules, skins) = schedule.sized([(0, 4), (256, 16), (100_000, 5000)]);
    let skinned =
        characters.iter().map(|character| (character.name.as_str(), character.input.clone(), skins));
    let mut crowds: Vec<_> = skinned.collect();
    crowds.insert(1, ("capsules", "builtin:reference".into(), capsules));
    for (index, (name, input, count)) in crowds.into_iter().enumerate() {
        if schedule.report.quick && index > 0 {
            schedule.skip(Part::Frames, name, NOT_QUICK);
            continue;
        }
        let job = Job::new(Part::Frames, name, CHECK, "frames").with(input).with(count.to_string());
        schedule.run(job)?;
    }
    Ok(())
}

/// Quality is compared at rest too, so runs are not shortened: it takes the largest counts that fit.
pub(super) fn rapier(schedule: &mut Schedule) -> Result<()> {
    schedule.begin(share::RAPIER);
    let job = |name: &str, workload: &str, count: u64, steps: u64| {
        Job::new(
            Part::Rapier,
            name,
            CHECK,
            &format!("peers {workload} --count {count} --steps {steps} --json"),
        )
    };
    let cost_of = |item: &Item, count: u64, steps: u64| {
        let runs = item.figures["comparisons"][0]["runs"].as_array().into_iter().flatten();
        Cost::new(item, count, steps, runs.map(|run| number(&run["seconds"])).sum(), None)
    };
    let count = schedule.sized([16, 32, 256]);
    let name = if schedule.report.quick { "crowd 16" } else { TRIAL };
    let trial = schedule.run(job(name, "crowd", count, FEWEST_STEPS))?;
    if schedule.report.quick || !trial.has_passed() {
        let reason = if schedule.report.quick { NOT_QUICK } else { "the trial did not pass" };
        schedule.skip(Part::Rapier, "whole runs", reason);
        return Ok(());
    }
    let mut cost = cost_of(&trial, count, FEWEST_STEPS);
    let others = WORKLOADS[1..].iter().map(|&workload| (workload, count));
    for (workload, count) in RAPIER_COUNTS.map(|count| ("crowd", count)).into_iter().chain(others) {
        let job = job(&format!("{workload} {count}"), workload, count, STEPS);
        let item = schedule.run(Job { estimate: Some(cost.seconds(count, STEPS)), ..job })?;
        if item.has_passed() {
            cost = cost_of(&item, count, STEPS);
        }
    }
    Ok(())
}
