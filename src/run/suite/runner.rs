//! Runs one case after another on a shared device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;

use super::artifacts::{worst_offender, write_artifacts};
use super::baseline::Baseline;
use super::cases::Case;
use super::results::{CaseResult, CaseStatus};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Gpu;
use crate::run::interrupt::Interruption;
use crate::run::outputs::{OpenOutputs, Output};
use crate::run::report::Report;
use crate::run::simulate::{Progress, build_world, simulate_scene};
use crate::scene::{Presence, Scene};
use crate::sim::World;

/// Seconds that a case may take, unless it or the command says otherwise.
const DEFAULT_TIMEOUT: f32 = 600.0;

pub(crate) struct Runner<'a> {
    /// The device, which is reopened after a failure.
    pub(crate) gpu: Option<Gpu>,
    pub(crate) open_gpu: &'a dyn Fn() -> Result<Gpu>,
    pub(crate) timeout: Option<f32>,
    pub(crate) baseline: Option<&'a Baseline>,
    /// The folder for the artifacts of failed cases.
    pub(crate) failures: &'a Path,
}

impl Runner<'_> {
    /// Runs a case, catching errors and panics so that the next can run. `command` repeats it.
    pub(crate) fn run(&mut self, case: &Case, command: String, progress: Progress<'_>) -> CaseResult {
        let (started, mut result) = (Instant::now(), CaseResult::new(case, command));
        let attempt = || self.attempt(case.scene.as_ref().map_err(Error::clone)?, &mut result, progress);
        let outcome = catch_unwind(AssertUnwindSafe(attempt));
        if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::gpu("throng or the driver crashed"))) {
            let status =
                if error.kind() == ErrorKind::Gpu { CaseStatus::GpuFailed } else { CaseStatus::BadInput };
            self.gpu.take_if(|_| status == CaseStatus::GpuFailed);
            result.fail(status, error.to_string());
        }
        CaseResult { seconds: started.elapsed().as_secs_f64(), ..result }
    }

    fn attempt(&mut self, scene: &Scene, result: &mut CaseResult, progress: Progress<'_>) -> Result<()> {
        if let Some(file) = scene.empty_file() {
            return Err(Error::input("is empty, and so tests nothing").in_file(file));
        }
        let seconds = self.timeout.or(scene.timeout()).unwrap_or(DEFAULT_TIMEOUT);
        let mut deadline = Deadline { started: Instant::now(), seconds, has_passed: false };
        let cast = scene.cast()?;
        let gpu = self.gpu.take().map_or_else(self.open_gpu, Ok)?;
        let gpu = self.gpu.insert(gpu);
        let (mut world, last) = build_world(gpu, &cast)?;
        let outputs: OpenOutputs = vec![Box::new(&mut deadline)];
        let report =
            match simulate_scene(&mut world, &cast, last, outputs, Interruption::from_now(), progress) {
                Err(_) if deadline.has_passed => {
                    result.fail(
                        CaseStatus::Failed,
                        format!("timed out after {seconds} s, at step {} of {last}", world.steps()),
                    );
                    return Ok(());
                }
                outcome => outcome?,
            };
        (result.digest, result.figures) = (Some(cast.digest()), serde_json::json!(report));
        result.warnings.clone_from(&report.warnings);
        let mut faulty = judge(&report, result);
        faulty.extend(self.baseline.map_or(Vec::new(), |baseline| baseline.judge(result)));
        if result.status != CaseStatus::Passed {
            result.offender = worst_offender(&mut world, &report, &faulty)?;
            drop(world);
            if let Err(error) = write_artifacts(gpu, &cast, last, self.failures, result) {
                result.warnings.push(format!("no picture or snapshot was left: {error}"));
                self.gpu.take_if(|_| error.kind() == ErrorKind::Gpu);
            }
        }
        Ok(())
    }
}

/// Returns the figures that are at fault. A scene allows losses by having a bound on them.
fn judge<'a>(report: &'a Report, result: &mut CaseResult) -> Vec<&'a str> {
    let (mut failures, lost) = (report.failures(), report.figures.lost);
    if lost > 0 && !report.bounds("lost") {
        failures.push(("lost", format!("lost is {lost}; to allow that, bound `lost` in [expect]")));
    }
    if report.expectations.is_empty() {
        let is_void = report.attendance == Presence::Nobody;
        failures
            .extend(is_void.then(|| ("present", "nobody was ever in the world, so it tests nothing".into())));
        result.warnings.push("the scene has no [expect], so only losses can fail it".into());
    }
    let (faulty, causes): (Vec<&str>, Vec<String>) = failures.into_iter().unzip();
    causes.into_iter().for_each(|why| result.fail(CaseStatus::Failed, why));
    faulty
}

struct Deadline {
    started: Instant,
    seconds: f32,
    has_passed: bool,
}

impl Output for &mut Deadline {
    fn is_due(&self, _: u32) -> bool {
        self.started.elapsed().as_secs_f32() > self.seconds
    }

    fn record(&mut self, _: &mut World) -> Result<()> {
        self.has_passed = true;
        Err(Error::input("timed out"))
    }

    fn finish(self: Box<Self>, _: &mut World, _: &mut Report) -> Result<()> {
        Ok(())
    }
}
