//! Scores any engine's poses of the reference humanoid, on the CPU. `docs/internals/benchmarks.md` defines the figures.

mod file;
mod overlap;
mod scoring;

pub use file::judge;
pub use scoring::{Judge, Judgement, Scores};
