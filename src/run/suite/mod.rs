//! `throng test`: runs scenes as cases, and judges them by their expectations and a baseline.

mod artifacts;
mod baseline;
mod cases;
mod junit;
mod results;
mod runner;

pub(crate) use artifacts::artifact_paths;
pub(crate) use baseline::{Baseline, Tolerances};
pub(crate) use cases::{Case, CaseFilter, Overrides, Shard, find_cases};
pub(crate) use results::{CaseResult, CaseStatus, Results};
pub(crate) use runner::Runner;
