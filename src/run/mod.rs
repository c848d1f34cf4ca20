//! Runs a scene to its outputs, or times it.

mod bench;
mod check;
#[cfg(feature = "cli")]
mod compare;
pub(crate) mod director;
mod film;
mod log;
mod output;
mod page;
mod play;
mod regions;
mod report;
mod snapshot;
#[cfg(feature = "cli")]
pub(crate) mod suite;
mod suspect;

pub use crate::export::{Bake, BakeLayout};
pub use bench::{BenchOptions, BenchReport, Spread, StepTimes, bench};
pub use check::{RigReport, check};
#[cfg(feature = "cli")]
pub(crate) use compare::{Entry, comparison_page, comparison_text};
pub use log::{Log, LogEntry};
pub use output::Outputs;
pub use play::{Progress, interrupt, run};
pub use regions::Outside;
pub use report::Report;
