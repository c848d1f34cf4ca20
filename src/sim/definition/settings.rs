//! What is the same for everything in a world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, check_range};
use crate::sim::layout::HUMAN_SIZE;

const MAX_SUBSTEPS: u32 = 256;

/// How constraints are solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Multipliers are kept from substep to substep, and errors are projected out without adding velocity.
    #[default]
    Projected,
    /// Textbook XPBD, for comparison: multipliers are dropped, and the whole error is fed to velocity.
    Xpbd,
}

/// A preset of the [`Solver`] settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quality {
    /// 6 substeps.
    Fast,
    /// 8 substeps.
    #[default]
    Default,
    /// 16 substeps.
    High,
}

/// How hard the solver works.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solver {
    /// The variant of the kernels.
    pub method: Method,
    /// Parts of a step. Errors in motion fall about threefold when it doubles.
    pub substeps: u32,
    /// Sweeps over the joints in each substep.
    pub iterations: u32,
}

impl From<Quality> for Solver {
    fn from(quality: Quality) -> Self {
        let substeps = match quality {
            Quality::Fast => 6,
            Quality::Default => 8,
            Quality::High => 16,
        };
        Self { method: Method::Projected, substeps, iterations: 1 }
    }
}

impl Solver {
    /// The same accuracy for ragdolls whose longest extent is this many metres. One under 0.9 m falls through its own
    /// length sooner than a person, and so gets more substeps.
    #[must_use]
    pub fn for_size(self, size: f32) -> Self {
        let factor = if size < 0.5 * HUMAN_SIZE { (HUMAN_SIZE / size).sqrt() } else { 1.0 };
        Self { substeps: ((self.substeps as f32 * factor).round() as u32).min(MAX_SUBSTEPS), ..self }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Quality::Default.into()
    }
}

/// The settings of a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// In m/s².
    pub gravity: Vec3,
    /// Whether the plane y = 0 is solid.
    pub ground: bool,
    /// The coefficient of friction of a contact whose materials state none.
    pub friction: f32,
    /// Whether ragdolls that have come to rest fall asleep, and cost almost nothing until they are disturbed.
    pub sleep: bool,
    /// Steps in a second.
    pub step_hz: f32,
    /// How hard the solver works.
    pub solver: Solver,
    /// The room for contacts at the start. The buffers grow as needed, and their size never affects a result.
    pub initial_contacts_per_body: f32,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            ground: true,
            friction: 0.6,
            sleep: true,
            step_hz: 60.0,
            solver: Solver::default(),
            initial_contacts_per_body: 4.0,
        }
    }
}

impl WorldSettings {
    /// The number of steps nearest to a time.
    pub fn steps_in(&self, seconds: f32) -> u32 {
        (seconds * self.step_hz).round() as u32
    }

    /// A failure comes with the scene key of the setting at fault.
    pub(crate) fn validate(&self) -> std::result::Result<(), (&'static str, Error)> {
        let checks = [
            ("world.gravity", check_range("the strength of gravity", self.gravity.length(), 0.0..=1e4)),
            ("world.friction", check_range("friction", self.friction, 0.0..=100.0)),
            ("world.step_hz", check_range("step_hz", self.step_hz, 10.0..=10_000.0)),
            ("solver.substeps", check_range("substeps", self.solver.substeps, 1..=MAX_SUBSTEPS)),
            ("solver.iterations", check_range("iterations", self.solver.iterations, 1..=64)),
            ("world", check_range("initial_contacts_per_body", self.initial_contacts_per_body, 0.0..=1e3)),
        ];
        checks.into_iter().try_for_each(|(key, check)| check.map_err(|error| (key, error)))
    }
}
