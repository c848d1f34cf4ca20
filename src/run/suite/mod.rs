//! `throng test`: runs scenes as cases, and judges them by their expectations and a baseline.

mod baseline;
mod cases;
mod evidence;
mod junit;
mod results;
mod runner;

pub(crate) use baseline::{Baseline, Tolerances};
pub(crate) use cases::{Case, Choice, Overrides, Shard, find_cases};
pub(crate) use evidence::evidence_files;
pub(crate) use results::{CaseResult, CaseStatus, Results};
pub(crate) use runner::Runner;
