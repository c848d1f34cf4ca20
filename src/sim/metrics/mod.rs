//! How good the physics was: figures for the whole run, and an outcome for each ragdoll.

mod collector;
mod figures;
mod outcomes;
mod records;
mod sample;
mod traffic;

pub(crate) use collector::{Metrics, Totals};
pub use figures::{ErrorFigures, Figures, SpeedFigures};
pub use outcomes::{Measure, Outcome, OutcomeFlags, WorstError};
pub(crate) use records::Records;
pub(crate) use sample::TimelinePoint;
pub(crate) use traffic::Traffic;
