//! The `throng` executable, run as a user runs it.

mod bakes;
mod bench;
mod failures;
mod films;
mod harness;
mod inputs;
mod interrupted;
mod judge;
mod listing;
mod new;
mod outputs;
mod reports;
mod rig;
mod run;
mod suites;
mod trials;
mod trouble;
mod verdicts;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
