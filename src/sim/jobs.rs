//! Keeps a few jobs in flight, learns what became of each, and runs again those that a full pool stalled.

use std::collections::VecDeque;

use super::commands::Commands;
use super::figures::Sample;
use super::kernels::{Stage, row_length};
use super::layout::{self, Status, Tally};
use super::timing::TIMESTAMP_BYTES;
use super::world::World;
use crate::gpu::{Readback, Recorder};
use crate::io::{Error, Result};
use std::mem::offset_of;
use std::time::Instant;

/// Enough that the GPU never waits for the CPU, and few enough that a pool grows in time.
const MOST_IN_FLIGHT: usize = 3;
/// A submission runs at most this many lanes for each workgroup in a row of a dispatch: 33 million on any real GPU,
/// which is one step of 100,000 people. Desktop watchdogs reset a GPU that is kept busy for about two seconds.
const LANES_PER_ROW_ENTRY: usize = 1024;
const STATUS_BYTES: usize = size_of::<Status>();
const TALLY_BYTES: usize = size_of::<Tally>();

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    Step,
    Mark,
    Sample,
}

#[derive(Clone)]
struct Job {
    kind: JobKind,
    /// Steps taken before it.
    step: u32,
    since_mark: f32,
    is_timed: bool,
    /// What the host asked of this step.
    commands: Commands,
    /// Whether it has been through the stages before the broad phase, and then stalled.
    is_resumed: bool,
}

/// What a job leaves in its staging buffer.
struct Outcome {
    status: Status,
    sample: Option<Sample>,
    timestamps: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Jobs {
    in_flight: VecDeque<(Job, Readback)>,
    spare_staging: Vec<wgpu::Buffer>,
}

impl World {
    pub(super) fn enqueue(&mut self, kind: JobKind) -> Result<()> {
        while self.jobs.in_flight.len() >= MOST_IN_FLIGHT {
            self.retire_oldest()?;
        }
        let job = self.next_job(kind)?;
        self.submit(job)
    }

    fn next_job(&mut self, kind: JobKind) -> Result<Job> {
        let since_mark = self.steps.saturating_sub(self.marked_step).max(1) as f32 / self.settings.step_hz;
        // Drivers may compile during the first step.
        let is_timed = kind == JobKind::Step && self.steps > 0 && self.stage_timer.is_some();
        let commands = if kind == JobKind::Step { self.take_commands()? } else { Commands::default() };
        Ok(Job { kind, step: self.steps, since_mark, is_timed, commands, is_resumed: false })
    }

    /// Records `count` steps into a host's encoder, with the same result as [`World::step`].
    ///
    /// Submit the encoder to the world's queue before calling anything on the world again, but for
    /// [`PoseBuffer::update`](super::PoseBuffer::update). It waits only if the GPU is several calls behind.
    pub fn record_steps(&mut self, encoder: &mut wgpu::CommandEncoder, count: u32) -> Result<()> {
        // Buffers are replaced only here, when nothing that is yet to be submitted uses them.
        while let Some((_, oldest)) = self.jobs.in_flight.front()
            && (oldest.is_ready(&self.gpu)?
                || self.jobs.in_flight.len() >= MOST_IN_FLIGHT * count.max(1) as usize)
        {
            self.retire_oldest()?;
        }
        for _ in 0..count {
            let job = self.next_job(JobKind::Step)?;
            let staging =
                self.record(&job, &mut Recorder { gpu: &self.gpu.clone(), encoder, is_hosts: true })?;
            self.jobs.in_flight.push_back((job, Readback::after(encoder, staging)));
            self.steps += 1;
        }
        self.gpu.check()
    }

    /// Waits until every step that was asked for has been taken.
    pub fn finish(&mut self) -> Result<()> {
        while !self.jobs.in_flight.is_empty() {
            self.retire_oldest()?;
        }
        Ok(())
    }

    /// The copy of the bodies that is current after this many steps.
    pub(super) fn copy_after(&self, steps: u32) -> usize {
        (steps & self.settings.solver.substeps & 1) as usize
    }

    fn stages_of(&self, job: &Job) -> Vec<Stage> {
        let features = self.plan.features;
        match job.kind {
            JobKind::Step if job.is_resumed => Stage::between(Stage::Clear..=Stage::Settle, features),
            JobKind::Step => Stage::between(Stage::Hurt..=Stage::Settle, features),
            JobKind::Sample => [
                Stage::between(Stage::Clear..=Stage::Neighbours, features),
                vec![Stage::Sample, Stage::Record],
            ]
            .concat(),
            JobKind::Mark => vec![Stage::Mark],
        }
    }

    fn job_uniform(&self, job: &Job) -> layout::Job {
        let settings = &self.settings;
        let inverse_h = settings.step_hz * settings.solver.substeps as f32;
        let shots = self.plan.shots.due_in(job.step);
        layout::Job {
            gravity: settings.gravity,
            h: inverse_h.recip(),
            dt: settings.step_hz.recip(),
            inverse_h,
            friction: settings.friction,
            has_ground: settings.ground.into(),
            // A joint takes two turns: one for velocities and one to project.
            turns: if self.plan.colours == 1 { 2 } else { self.plan.colours },
            sweeps: settings.solver.iterations,
            step: job.step,
            row_length: row_length(&self.gpu),
            workgroups: self.plan.workgroups as u32,
            cell_mask: self.buffers.cells as u32 - 1,
            finest_cell: self.plan.finest_cell,
            final_pools: self.buffers.final_pools,
            since_mark: job.since_mark,
            two: 2,
            rule_count: (self.plan.script.rule_count + job.commands.rules.len()) as u32,
            fired_words: self.plan.script.fired_words() as u32,
            wakes_all: job.commands.wakes_all.into(),
            most_groups: self.plan.groups as u32,
            first_shot: shots.start as u32,
            shot_count: shots.len() as u32,
        }
    }

    /// Each stage as often as it runs, with the copy of the bodies that it reads.
    fn dispatches(&self, job: &Job, stages: &[Stage]) -> Vec<(Stage, usize)> {
        let repeated = |&stage: &Stage| {
            let has_stepped = job.kind == JobKind::Step && stage > Stage::Substep;
            let current = self.copy_after(job.step + u32::from(has_stepped));
            let repeats = if stage == Stage::Substep { self.settings.solver.substeps as usize } else { 1 };
            (0..repeats).map(move |repeat| (stage, (current + repeat) % 2))
        };
        stages.iter().flat_map(repeated).collect()
    }

    fn record_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[(Stage, usize)],
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites<'_>>,
    ) {
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        dispatches.iter().for_each(|&(stage, current)| self.kernels.record(&mut pass, stage, current));
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        let (gpu, mut encoder) = (self.gpu.clone(), self.gpu.encoder());
        let staging =
            self.record(&job, &mut Recorder { gpu: &gpu, encoder: &mut encoder, is_hosts: false })?;
        self.jobs.in_flight.push_back((job, Readback::submit(&gpu, encoder, staging)));
        gpu.check()
    }

    /// Returns the buffer that the job leaves its outcome in.
    fn record(&mut self, job: &Job, recorder: &mut Recorder<'_>) -> Result<wgpu::Buffer> {
        let staging = match self.jobs.spare_staging.pop() {
            Some(spare) => spare,
            None => Readback::staging(&self.gpu, (STATUS_BYTES + TALLY_BYTES + TIMESTAMP_BYTES) as u64)?,
        };
        recorder.write(&self.buffers.job, 0, &[self.job_uniform(job)])?;
        for (first, rows) in job.commands.rows(&self.plan.script) {
            recorder.write(&self.buffers.script, first, rows)?;
        }
        let stages = self.stages_of(job);
        if job.kind == JobKind::Sample {
            recorder.encoder.clear_buffer(&self.buffers.tally.raw, 0, None);
        }
        if job.kind == JobKind::Step && !job.is_resumed {
            job.commands.overwrites.record(self, recorder.encoder)?;
            self.record_shots(recorder.encoder, job.step);
        }
        if let Some(timer) = self.stage_timer.as_ref().filter(|_| job.is_timed) {
            for (index, &stage) in stages.iter().enumerate() {
                self.record_pass(
                    recorder.encoder,
                    &self.dispatches(job, &[stage]),
                    Some(timer.around_pass(index)),
                );
            }
            timer.copy_out(recorder.encoder, stages.len(), &staging, STATUS_BYTES + TALLY_BYTES);
        } else {
            let each = self.plan.total_lanes() * self.settings.solver.iterations as usize;
            let at_once = (row_length(&self.gpu) as usize * LANES_PER_ROW_ENTRY / each).max(1);
            for (index, dispatches) in self.dispatches(job, &stages).chunks(at_once).enumerate() {
                if index > 0 {
                    recorder.submit_so_far();
                }
                self.record_pass(recorder.encoder, dispatches, None);
            }
        }
        let encoder = &mut *recorder.encoder;
        encoder.copy_buffer_to_buffer(&self.buffers.status.raw, 0, &staging, 0, None);
        if job.kind == JobKind::Sample {
            encoder.copy_buffer_to_buffer(&self.buffers.tally.raw, 0, &staging, STATUS_BYTES as u64, None);
        }
        Ok(staging)
    }

    fn await_oldest(&mut self) -> Result<Option<(Job, Outcome)>> {
        let Some((job, readback)) = self.jobs.in_flight.pop_front() else {
            return Ok(None);
        };
        let (outcome, staging) = readback.finish(&self.gpu, |bytes| {
            let (status, rest) = bytes.split_at(STATUS_BYTES);
            let (tally, timestamps) = rest.split_at(TALLY_BYTES);
            Outcome {
                status: bytemuck::pod_read_unaligned(status),
                sample: (job.kind == JobKind::Sample)
                    .then(|| Sample::of(&bytemuck::pod_read_unaligned(tally))),
                timestamps: bytemuck::pod_collect_to_vec(timestamps),
            }
        })?;
        self.jobs.spare_staging.push(staging);
        Ok(Some((job, outcome)))
    }

    fn retire_oldest(&mut self) -> Result<()> {
        let Some((job, outcome)) = self.await_oldest()? else {
            return Ok(());
        };
        if outcome.status.unfinished > 0 {
            return Err(Error::gpu(format!(
                "{} cut a search short in step {}, as the lavapipe of Mesa 22 does after 65,535 loop \
                 iterations: too many ragdolls are in one place for this driver",
                self.gpu.info().name,
                job.step
            )));
        }
        if self.buffers.grow(&self.gpu, &outcome.status) {
            self.kernels.bind(&self.gpu, &self.plan, &self.buffers);
        }
        if outcome.status.full != 0 {
            return self.run_again(job);
        }
        if job.kind == JobKind::Step {
            self.dropped_contacts += u64::from(outcome.status.dropped);
            self.list_lengths.add(&outcome.status);
            if let Some(ends) = &mut self.step_ends {
                ends.push(Instant::now());
            }
        }
        if let Some(sample) = outcome.sample {
            self.add_sample(sample, job.step);
        }
        let stages = self.stages_of(&job);
        if let Some(timer) = self.stage_timer.as_mut().filter(|_| job.is_timed) {
            timer.add(&stages, &outcome.timestamps);
        }
        Ok(())
    }

    /// The stalled job changed nothing that matters, and those after it did nothing at all.
    fn run_again(&mut self, stalled: Job) -> Result<()> {
        let mut jobs: Vec<Job> = vec![Job { is_resumed: true, ..stalled }];
        while let Some((job, _)) = self.await_oldest()? {
            jobs.push(job);
        }
        self.gpu.queue.write_buffer(&self.buffers.status.raw, offset_of!(Status, full) as u64, &[0; 4]);
        jobs.into_iter().try_for_each(|job| self.submit(job))
    }
}
