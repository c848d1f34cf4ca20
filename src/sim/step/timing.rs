//! Times the stages of a step with GPU timestamps.

use super::pipeline::Stage;
use crate::error::Result;
use crate::gpu::Gpu;

const TIMESTAMPS: usize = 2 * Stage::ALL.len();
pub(crate) const TIMESTAMP_BYTES: usize = TIMESTAMPS * size_of::<u64>();

/// Timestamps round the passes of each stage.
pub(crate) struct StageTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    ms_per_tick: f64,
    total_ms: [f64; Stage::ALL.len()],
    steps: u32,
}

impl StageTimer {
    /// The adapter must have timestamps.
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: TIMESTAMPS as u32,
        };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Ok(Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.allocate("timestamps", TIMESTAMP_BYTES as u64, usage)?,
            ms_per_tick: f64::from(gpu.queue.get_timestamp_period()) / 1e6,
            total_ms: [0.0; Stage::ALL.len()],
            steps: 0,
        })
    }

    /// For a pass that may begin and may end the stage of this place in a job.
    pub(crate) fn around(
        &self,
        place: usize,
        [begins, ends]: [bool; 2],
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        (begins || ends).then(|| wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: begins.then_some(2 * place as u32),
            end_of_pass_write_index: ends.then_some(2 * place as u32 + 1),
        })
    }

    pub(crate) fn copy_out(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        passes: usize,
        to: &wgpu::Buffer,
        offset: usize,
    ) {
        encoder.resolve_query_set(&self.queries, 0..2 * passes as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, to, offset as u64, None);
    }

    pub(crate) fn add(&mut self, stages: &[Stage], timestamps: &[u64]) {
        for (&stage, [start, end]) in stages.iter().zip(timestamps.as_chunks::<2>().0) {
            self.total_ms[stage as usize] += end.saturating_sub(*start) as f64 * self.ms_per_tick;
        }
        self.steps += 1;
    }

    /// The mean milliseconds of each stage that has run.
    pub(crate) fn means(&self) -> Vec<(&'static str, f64)> {
        let times = Stage::ALL.iter().zip(self.total_ms).filter(|&(_, total)| total > 0.0);
        times.map(|(stage, total)| (stage.name(), total / f64::from(self.steps))).collect()
    }
}
