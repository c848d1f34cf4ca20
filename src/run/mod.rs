//! Runs a scene to its outputs, or times it; and scores the poses of other engines.

mod attendance;
mod bench;
mod check;
#[cfg(feature = "cli")]
mod compare;
pub(crate) mod director;
mod film;
mod interrupt;
mod judge;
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
pub use bench::{BenchOptions, BenchReport, Spread, StepTimes, Traffic, bench};
pub use check::{RigReport, check};
#[cfg(feature = "cli")]
pub(crate) use compare::{Entry, comparison_page, comparison_text};
pub use interrupt::interrupt;
pub use judge::{Judge, Judgement, Scores, judge};
pub use log::{Log, LogEntry};
pub use output::Outputs;
pub use play::{Progress, run};
pub use regions::Outside;
pub use report::Report;
