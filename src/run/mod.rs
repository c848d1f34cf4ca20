//! Runs a scene to its outputs, or times it.

mod bench;
mod check;
mod log;
mod output;
mod play;
mod report;

pub use bench::{BenchOptions, BenchReport, Spread, StepTimes, bench};
pub use check::{RigReport, check};
pub use log::{Log, LogEntry};
pub use output::Outputs;
pub use play::{Progress, run};
pub use report::Report;
