//! Runs a scene to its outputs, or times it; and scores the poses of other engines.

mod bench;
pub(crate) mod camera;
mod check;
#[cfg(feature = "cli")]
mod compare;
mod interrupt;
mod judge;
mod log;
#[cfg(feature = "cli")]
mod members;
mod offender;
mod outputs;
mod presence;
mod regions;
mod report;
mod simulate;
#[cfg(feature = "cli")]
pub(crate) mod suite;

pub use crate::export::{Bake, BakeLayout, BakeTexture};
pub use bench::{BenchOptions, BenchReport, Spread, StepTimes, Traffic, bench};
#[cfg(feature = "cli")]
pub(crate) use check::check_dressed;
pub use check::{RigReport, check};
#[cfg(feature = "cli")]
pub(crate) use compare::{Entry, add_columns, check_columns, comparison_page, comparison_text};
pub use interrupt::interrupt;
#[cfg(feature = "cli")]
pub(crate) use interrupt::interrupt_this_thread;
pub use judge::{Judge, Judgement, Scores, judge};
pub use log::{Log, LogEntry};
#[cfg(feature = "cli")]
pub(crate) use members::MemberFilter;
pub use outputs::Outputs;
pub use regions::Outside;
pub use report::Report;
#[cfg(feature = "cli")]
pub(crate) use simulate::report_so_far;
pub use simulate::{Progress, run};
