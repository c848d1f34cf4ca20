//! Runs steps on the GPU. `pipeline` shows a whole one.

mod job;
mod kernels;
mod pipeline;
mod recording;
mod slices;
mod stepper;
mod timing;

pub(crate) use job::{Job, JobResult};
#[cfg(test)]
pub(crate) use kernels::COMPLEX_PAIRS_SHADER;
pub(crate) use kernels::substep_shaders;
pub(crate) use pipeline::{JobKind, Stage};
pub(crate) use stepper::Stepper;
pub(crate) use timing::StageTimer;
