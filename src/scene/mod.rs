//! Scenes: who stands where, in which world, and what is expected of the run.
//!
//! Data flows through `schema` (the keys), `parse` (text to a [`Scene`]) and `build` (a scene to a world), and each
//! imports only from those before it. `expect` checks a run's results, and `workload` has the reference benchmarks.

mod build;
mod expect;
mod parse;
mod schema;
mod workload;

pub use build::Cast;
pub(crate) use build::{CameraPlan, Motion};
pub use expect::Verdict;
pub(crate) use expect::{Presence, list_figures};
pub use parse::Scene;
#[cfg(feature = "cli")]
pub(crate) use parse::{DEMO, Sweep, Variant, inputs_of, protect_scene_inputs};
pub use workload::Workload;
