//! What the host asks of a world between steps.

use std::time::Instant;

use bytemuck::Zeroable;

use super::hit::Hit;
use super::pipeline::{Batch, QueryPipeline};
use crate::error::Result;
use crate::gpu::Buffer;
use crate::sim::control::Slots;
use crate::sim::layout::{self, Job, NONE, QueryResult, Status};
use crate::sim::state::GpuState;

/// Hits that each overlap has room for at first. A batch that finds more is run again.
const HITS_PER_OVERLAP: usize = 16;
/// Queries in the first batch, whose time sets the size of the next.
const FIRST_BATCH: usize = 1 << 14;

/// Answers queries about the state after the steps so far, which must be finished.
pub(crate) struct HostQueries<'a> {
    pub(crate) state: &'a GpuState,
    pub(crate) slots: &'a Slots,
    pub(crate) pipeline: &'a QueryPipeline,
}

impl HostQueries<'_> {
    /// Each batch is one submission, which must not keep the GPU busy for long.
    pub(crate) fn answer_in_batches(&self, queries: &[layout::Query]) -> Result<Vec<Vec<Hit>>> {
        let most = (Buffer::<QueryResult>::max_len(&self.state.gpu) / (1 + HITS_PER_OVERLAP)).max(1);
        let (mut answers, mut size): (Vec<Vec<Hit>>, usize) = (Vec::new(), FIRST_BATCH);
        while let Some(batch) = queries[answers.len()..].chunks(size.min(most)).next() {
            let started = Instant::now();
            answers.extend(self.answer(batch)?);
            let fitting =
                batch.len() as f64 * self.state.gpu.submission_time.div_duration_f64(started.elapsed());
            size = (fitting as usize).max(FIRST_BATCH);
        }
        Ok(answers)
    }

    fn answer(&self, queries: &[layout::Query]) -> Result<Vec<Vec<Hit>>> {
        let room = HITS_PER_OVERLAP * queries.iter().filter(|query| query.core != NONE).count();
        let mut answers: Vec<Vec<Hit>> = vec![Vec::new(); queries.len()];
        for result in self.search(queries, room)? {
            let index = result.query as usize;
            let id_of = |slot: u32| self.slots.last_id_of(slot as usize);
            answers[index].extend(self.pipeline.colliders.hit(
                &self.state.plan,
                id_of,
                &queries[index],
                &result,
            ));
        }
        for hits in &mut answers {
            // A piece of the level may be found more than once. These are all from one invocation, in its order.
            hits.sort_by(|a, b| a.target.cmp(&b.target).then(a.distance.total_cmp(&b.distance)));
            hits.dedup_by(|later, first| later.target == first.target);
        }
        Ok(answers)
    }

    fn search(&self, queries: &[layout::Query], room: usize) -> Result<Vec<QueryResult>> {
        let gpu = &self.state.gpu;
        let job = Job {
            has_ground: self.state.plan.settings.ground.into(),
            row_length: gpu.row_length(),
            two: 2,
            shot_count: queries.len() as u32,
            ..Job::zeroed()
        };
        let (job, status) = (Buffer::with(gpu, "job", &[job])?, Buffer::<Status>::new(gpu, "status", 1)?);
        let batch = Batch {
            queries: &Buffer::with(gpu, "queries", queries)?,
            results: &Buffer::new(gpu, "queries' hits", queries.len() + room)?,
            overlap_count: &Buffer::new(gpu, "count of overlaps", 1)?,
        };
        let current = self.state.copy_after(self.state.steps);
        let mut encoder = gpu.encoder();
        let search = self.pipeline.bind(&self.state.buffers, current, &batch, Some([&job.raw, &status.raw]));
        search.record(gpu, &mut encoder, queries.len() as u32);
        gpu.queue.submit([encoder.finish()]);
        if status.read(gpu, 0..1)?[0].truncated_loops != 0 {
            return Err(gpu.truncated_loops("a query"));
        }
        match batch.overlap_count.read(gpu, 0..1)?[0] as usize {
            overlaps if overlaps > room => self.search(queries, overlaps),
            overlaps => batch.results.read(gpu, 0..queries.len() + overlaps),
        }
    }
}
