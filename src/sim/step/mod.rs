//! Runs steps on the GPU. `pipeline` shows a whole one.

mod job;
mod kernels;
mod pipeline;
mod recording;
mod slices;
mod stepper;
mod timing;

pub(crate) use job::{Job, JobResult};
pub(crate) use pipeline::{JobKind, Stage};
pub(crate) use stepper::Stepper;
pub(crate) use timing::StageTimer;
