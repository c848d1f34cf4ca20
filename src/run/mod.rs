//! Runs a scene to its outputs, or times it.

mod bench;
mod log;
mod play;
mod report;

pub use bench::{BenchOptions, BenchReport, Spread, StepTimes, bench};
pub use log::{Log, LogEntry};
pub use play::{Outputs, Progress, run};
pub use report::Report;
