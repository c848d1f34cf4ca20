//! The `throng` executable, run as a user runs it.

mod bake;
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
mod trouble;
mod verdicts;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
