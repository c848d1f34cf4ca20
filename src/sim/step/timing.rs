//! Times whole steps on the wall clock, and their stages with GPU timestamps.

use std::time::Instant;

use super::kernels::Stage;
use super::world::World;
use crate::error::Result;

const TIMESTAMPS: usize = 2 * Stage::ALL.len();
pub(super) const TIMESTAMP_BYTES: usize = TIMESTAMPS * size_of::<u64>();

/// Timestamps round the passes of each stage.
pub(super) struct StageTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    ms_per_tick: f64,
    total_ms: [f64; Stage::ALL.len()],
    steps: u32,
}

impl StageTimer {
    /// For a pass that may begin and may end the stage of this place in a job.
    pub(super) fn around(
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

    pub(super) fn copy_out(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        passes: usize,
        to: &wgpu::Buffer,
        offset: usize,
    ) {
        encoder.resolve_query_set(&self.queries, 0..2 * passes as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, to, offset as u64, None);
    }

    pub(super) fn add(&mut self, stages: &[Stage], timestamps: &[u64]) {
        for (&stage, [start, end]) in stages.iter().zip(timestamps.as_chunks::<2>().0) {
            self.total_ms[stage as usize] += end.saturating_sub(*start) as f64 * self.ms_per_tick;
        }
        self.steps += 1;
    }
}

impl World {
    /// From now on, times each stage of a step on the GPU, if the adapter has timestamps.
    pub(crate) fn time_stages(&mut self) -> Result<()> {
        if self.gpu.has_timestamps() {
            let descriptor = wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: TIMESTAMPS as u32,
            };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            self.stage_timer = Some(StageTimer {
                queries: self.gpu.device.create_query_set(&descriptor),
                resolved: self.gpu.allocate("timestamps", TIMESTAMP_BYTES as u64, usage)?,
                ms_per_tick: f64::from(self.gpu.queue.get_timestamp_period()) / 1e6,
                total_ms: [0.0; Stage::ALL.len()],
                steps: 0,
            });
        }
        Ok(())
    }

    /// The mean milliseconds of each stage that has run since.
    pub(crate) fn stage_times(&self) -> Option<Vec<(&'static str, f64)>> {
        let timer = self.stage_timer.as_ref()?;
        let times = Stage::ALL.iter().zip(timer.total_ms).filter(|&(_, total)| total > 0.0);
        Some(times.map(|(stage, total)| (stage.name(), total / f64::from(timer.steps))).collect())
    }

    /// From now on, notes when each step is seen to be done.
    pub(crate) fn time_steps(&mut self) {
        self.step_ends = Some(vec![Instant::now()]);
    }

    /// The milliseconds from the end of each step since to the end of the next.
    pub(crate) fn step_times(&self) -> impl Iterator<Item = f64> {
        self.step_ends
            .iter()
            .flat_map(|ends| ends.windows(2))
            .map(|pair| 1e3 * (pair[1] - pair[0]).as_secs_f64())
    }
}
