//! The result of a run.

use std::collections::BTreeMap;

use serde::Serialize;

use super::log::Log;
use super::regions::Outside;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::{Presence, Scene, Verdict};
use crate::sim::{Figures, Loss, Solver, World, WorldSettings};

/// The most lost ragdolls that a warning lists.
const MAX_NAMED: usize = 8;

/// The figures that fail any run whose scene has no bound of its own on them.
pub(super) const FAULTS: [&str; 2] = ["finite", "dropped_contacts"];

/// The figures of a run, with what is needed to repeat it. It serialises to the object that `--json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of throng.
    pub version: &'static str,
    /// The adapter's name.
    pub adapter: String,
    /// The graphics API.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether the adapter runs on the CPU.
    pub software: bool,
    /// Whether the shaders had wgpu's runtime checks.
    pub shader_checks: bool,
    /// The numbers of the members that were run, if the scene's `only` chose some.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<u64>,
    /// Every solver setting.
    pub solver: Solver,
    /// Steps in a simulated second.
    pub step_hz: f32,
    /// Whether it was stopped before its end.
    pub interrupted: bool,
    /// The mean wall time of a step.
    pub ms_per_step: f64,
    /// The interval, in steps, at which errors were measured: 1, or 6 after a snapshot of version 1.
    pub sampled_every: u32,
    /// The size of the world, and the quality of its physics.
    #[serde(flatten)]
    pub figures: Figures,
    /// Shots, deaths, triggers and breaks.
    pub log: Log,
    /// What ended outside each of the scene's `[regions]`.
    pub outside: BTreeMap<String, Outside>,
    /// What the scene expected, and whether it held.
    pub expectations: Vec<Verdict>,
    /// What a person should know before trusting the figures.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) attendance: Presence,
}

impl Report {
    pub(super) fn new(gpu: &Gpu, settings: &WorldSettings, figures: Figures, ms_per_step: f64) -> Self {
        let info = gpu.info();
        Self {
            version: env!("CARGO_PKG_VERSION"),
            adapter: info.name.clone(),
            backend: info.backend.clone(),
            driver: info.driver.clone(),
            software: info.software,
            shader_checks: gpu.has_shader_checks(),
            only: Vec::new(),
            solver: settings.solver,
            step_hz: settings.step_hz,
            interrupted: false,
            ms_per_step,
            sampled_every: 1,
            figures,
            log: Log::default(),
            outside: BTreeMap::new(),
            expectations: Vec::new(),
            warnings: Vec::new(),
            attendance: Presence::Present,
        }
    }

    /// An empty report with every figure that a run of the scene will have.
    pub(crate) fn blank(gpu: &Gpu, scene: &Scene) -> Self {
        let outside = scene.regions().map(|(name, _)| (name.to_owned(), Outside::default())).collect();
        Self { outside, log: Log::blank(scene), ..Self::new(gpu, &scene.settings(), Figures::default(), 0.0) }
    }

    /// Whether every expectation held, no ragdoll turned to NaN or infinity, and no contact was dropped.
    /// A scene that has a bound on `finite` or `dropped_contacts` is held to that instead.
    pub fn passed(&self) -> bool {
        self.failures().is_empty()
    }

    /// Each figure that fails the run, and why.
    pub(crate) fn failures(&self) -> Vec<(&str, String)> {
        let failed = self.expectations.iter().filter(|verdict| !verdict.passed);
        failed.map(|verdict| (verdict.figure.as_str(), verdict.describe())).chain(self.faults()).collect()
    }

    /// The failures that come from no expectation.
    pub(crate) fn faults(&self) -> Vec<(&str, String)> {
        let dropped = self.figures.dropped_contacts;
        let causes = [
            (!self.figures.finite).then(|| "finite is false: a ragdoll turned to NaN or infinity".into()),
            (dropped > 0).then(|| {
                format!("dropped_contacts is {dropped}; to allow that, bound `dropped_contacts` in [expect]")
            }),
        ];
        let faults = FAULTS.into_iter().zip(causes).filter(|(figure, _)| !self.bounds(figure));
        faults.filter_map(|(figure, cause)| Some((figure, cause?))).collect()
    }

    pub(super) fn bounds(&self, figure: &str) -> bool {
        self.expectations.iter().any(|verdict| verdict.figure == figure)
    }

    pub(super) fn judge(&mut self, scene: &Scene) -> Result<()> {
        self.expectations = scene.judge(&serde_json::json!(self), self.attendance, |_| true)?;
        Ok(())
    }

    /// A benchmark is not as long as its scene, so of its bounds only those that allow a fault apply.
    #[cfg(feature = "cli")]
    pub(crate) fn judge_faults(&mut self, scene: &Scene) -> Result<()> {
        self.expectations =
            scene.judge(&serde_json::json!(self), self.attendance, |key| FAULTS.contains(&key))?;
        Ok(())
    }

    pub(super) fn warn_of_losses(&mut self, world: &mut World) -> Result<()> {
        if self.figures.dropped_contacts > 0 {
            let dropped = self.figures.dropped_contacts;
            self.warnings.push(format!(
                "{dropped} contacts were dropped because the GPU's memory ran out; this run may not repeat"
            ));
        }
        if self.figures.lost == 0 {
            return Ok(());
        }
        let mut losses: Vec<Option<Loss>> = Vec::new();
        world.visit_states(|ragdoll| {
            losses.push(ragdoll.loss);
            Ok(())
        })?;
        for (loss, cause) in
            [(Loss::NotFinite, "turned to NaN or infinity"), (Loss::LeftWorld, "reached the world's edge")]
        {
            let lost: Vec<usize> = (0..losses.len()).filter(|&index| losses[index] == Some(loss)).collect();
            if !lost.is_empty() {
                let named: Vec<String> = lost.iter().take(MAX_NAMED).map(usize::to_string).collect();
                let more = if lost.len() > MAX_NAMED { ", ..." } else { "" };
                self.warnings.push(format!(
                    "ragdolls that {cause} were taken out: {} (numbers {}{more})",
                    lost.len(),
                    named.join(", ")
                ));
            }
        }
        Ok(())
    }
}
