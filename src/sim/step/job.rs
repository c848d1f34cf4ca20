//! One piece of work for the GPU, and what comes back from it.

use super::pipeline::{JobKind, Stage};
use crate::sim::control::Commands;
use crate::sim::layout::{Histograms, Status};
use crate::sim::pack::Features;

#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) kind: JobKind,
    /// Steps taken before it.
    pub(crate) step: u32,
    /// In seconds.
    pub(crate) since_mark: f32,
    pub(crate) is_timed: bool,
    /// Whether it measures the state that it starts from.
    pub(crate) is_measured: bool,
    /// What the host asked of this step.
    pub(crate) commands: Commands,
    /// Whether it has overflowed a pool, and is being run again.
    pub(crate) is_resumed: bool,
}

impl Job {
    pub(crate) fn stages(&self, features: Features) -> Vec<Stage> {
        self.kind.stages(features, self.is_measured, self.is_resumed)
    }

    /// Those of them that run a kernel each, which are the ones that are timed.
    pub(crate) fn kernel_stages(&self, features: Features) -> Vec<Stage> {
        self.stages(features).into_iter().filter(|stage| stage.shader().is_some()).collect()
    }
}

/// Where each part of a result is in its staging buffer, after the status.
pub(crate) const TRUNCATED_LOOPS_AT: usize = size_of::<Status>();
pub(crate) const HISTOGRAMS_AT: usize = TRUNCATED_LOOPS_AT + size_of::<u32>();
pub(crate) const TIMESTAMPS_AT: usize = HISTOGRAMS_AT + size_of::<Histograms>();

pub(crate) struct JobResult {
    pub(crate) status: Status,
    pub(crate) has_truncated_loops: bool,
    pub(crate) histograms: Option<Histograms>,
    pub(crate) timestamps: Vec<u64>,
}

impl JobResult {
    pub(crate) fn read(job: &Job, bytes: &[u8]) -> Self {
        let status: Status = bytemuck::pod_read_unaligned(&bytes[..TRUNCATED_LOOPS_AT]);
        Self {
            status,
            has_truncated_loops: status.truncated_loops != 0
                || bytes[TRUNCATED_LOOPS_AT..HISTOGRAMS_AT] != [0; 4],
            histograms: job
                .is_measured
                .then(|| bytemuck::pod_read_unaligned(&bytes[HISTOGRAMS_AT..TIMESTAMPS_AT])),
            timestamps: bytemuck::pod_collect_to_vec(&bytes[TIMESTAMPS_AT..]),
        }
    }
}
