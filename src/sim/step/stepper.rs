//! Keeps a few jobs in flight, learns what became of each, and runs again those that a full pool stalled.

use std::collections::VecDeque;
use std::mem::offset_of;
use std::time::{Duration, Instant};

use super::commands::Commands;
use super::figures::Sample;
use super::kernels::Stage;
use super::layout::Status;
use super::plan::Plan;
use super::recording::JobResult;
use super::settings::Solver;
use super::world::World;
use crate::error::Result;
use crate::gpu::{Pacer, Readback, Recorder};

/// Enough that the GPU never waits for the CPU, and few enough that a pool grows in time.
const MOST_IN_FLIGHT: usize = 3;
/// Until a step has been timed, each sweep of each lane is taken to be as slow as on a weak integrated GPU.
const GUESSED_SWEEP: Duration = Duration::from_nanos(50);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JobKind {
    Step,
    Mark,
    Sample,
}

#[derive(Clone)]
pub(super) struct Job {
    pub(super) kind: JobKind,
    /// Steps taken before it.
    pub(super) step: u32,
    pub(super) since_mark: f32,
    pub(super) is_timed: bool,
    /// Whether it measures the state that it starts from.
    pub(super) is_measured: bool,
    /// What the host asked of this step.
    pub(super) commands: Commands,
    /// Whether it has been through the stages before the broad phase, and then stalled.
    pub(super) is_resumed: bool,
}

struct InFlight {
    job: Job,
    readback: Readback,
    submitted: Instant,
    /// The steps that were submitted together with it, itself included.
    together: u32,
}

pub(super) struct Jobs {
    in_flight: VecDeque<InFlight>,
    pub(super) spare_staging: Vec<wgpu::Buffer>,
    /// Of a step.
    pub(super) pacer: Pacer,
}

impl Jobs {
    pub(super) fn new(plan: &Plan, solver: Solver) -> Self {
        let sweeps = plan.templates.iter().flat_map(|lane| lane.sweeps).fold(solver.iterations, u32::max);
        let guess = GUESSED_SWEEP * plan.total_lanes() as u32 * solver.substeps * sweeps;
        Self { in_flight: VecDeque::new(), spare_staging: Vec::new(), pacer: Pacer::new(guess) }
    }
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
        let is_step = kind == JobKind::Step;
        Ok(Job {
            kind,
            step: self.steps,
            since_mark: self.steps.saturating_sub(self.marked_step).max(1) as f32 / self.settings.step_hz,
            // Drivers may compile during the first step.
            is_timed: is_step && self.steps > 0 && self.stage_timer.is_some(),
            is_measured: kind == JobKind::Sample || is_step && self.is_measuring,
            commands: if is_step { self.take_commands()? } else { Commands::default() },
            is_resumed: false,
        })
    }

    /// Records `count` steps into a host's encoder, with the same result as [`World::step`].
    ///
    /// Submit the encoder to the world's queue before calling anything on the world again, but for
    /// [`PoseBuffer::update`](super::PoseBuffer::update). It waits only if the GPU is several calls behind. If the steps
    /// would keep the GPU busy for over half a second, which a watchdog might not allow, it submits what the encoder
    /// holds so far and leaves a new one in its place.
    pub fn record_steps(&mut self, encoder: &mut wgpu::CommandEncoder, count: u32) -> Result<()> {
        // Buffers are replaced only here, when nothing that is yet to be submitted uses them.
        while let Some(oldest) = self.jobs.in_flight.front()
            && (oldest.readback.is_ready(&self.gpu)?
                || self.jobs.in_flight.len() >= MOST_IN_FLIGHT * count.max(1) as usize)
        {
            self.retire_oldest()?;
        }
        let (gpu, submitted) = (self.gpu.clone(), Instant::now());
        let mut recorder = Recorder::hosts(&gpu, encoder);
        for _ in 0..count {
            let job = self.next_job(JobKind::Step)?;
            let staging = self.record(&job, &mut recorder)?;
            let readback = Readback::after(recorder.encoder, staging);
            self.jobs.in_flight.push_back(InFlight { job, readback, submitted, together: count });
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

    pub(super) fn stages_of(&self, job: &Job) -> Vec<Stage> {
        let features = self.plan.features;
        let mut stages = match job.kind {
            JobKind::Step => Stage::of_step(features, job.is_measured),
            JobKind::Sample => [
                Stage::between(Stage::Clear..=Stage::Neighbours, features),
                vec![Stage::Sample, Stage::Record],
            ]
            .concat(),
            JobKind::Mark => vec![Stage::Mark],
        };
        stages.retain(|&stage| !job.is_resumed || stage >= Stage::Clear);
        stages
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        let (gpu, mut encoder, submitted) = (self.gpu.clone(), self.gpu.encoder(), Instant::now());
        let staging = self.record(&job, &mut Recorder::own(&gpu, &mut encoder))?;
        let readback = Readback::submit(&gpu, encoder, staging);
        self.jobs.in_flight.push_back(InFlight { job, readback, submitted, together: 1 });
        gpu.check()
    }

    fn await_oldest(&mut self) -> Result<Option<(Job, JobResult)>> {
        let Some(InFlight { job, readback, submitted, together }) = self.jobs.in_flight.pop_front() else {
            return Ok(None);
        };
        let is_waited_for = !readback.is_ready(&self.gpu)?;
        let (result, staging) = readback.finish(&self.gpu, |bytes| JobResult::read(&job, bytes))?;
        if job.kind == JobKind::Step && result.status.full == 0 {
            self.jobs.pacer.note(together, submitted, Instant::now(), is_waited_for);
        }
        self.jobs.spare_staging.push(staging);
        Ok(Some((job, result)))
    }

    fn retire_oldest(&mut self) -> Result<()> {
        let Some((job, result)) = self.await_oldest()? else {
            return Ok(());
        };
        if result.has_cut_loops {
            return Err(self.gpu.cut_loops(&format!("step {}", job.step)));
        }
        if self.buffers.grow(&self.gpu, &result.status) {
            self.kernels.bind(&self.gpu, &self.plan, &self.buffers);
        }
        if result.status.full != 0 {
            return self.run_again(job);
        }
        if job.kind == JobKind::Step {
            self.dropped_contacts += u64::from(result.status.dropped);
            self.log.note_step(&result.status, job.commands.log_room);
            self.list_lengths.add(&result.status);
            if let Some(ends) = &mut self.step_ends {
                ends.push(Instant::now());
            }
        }
        if let Some(tally) = &result.tally {
            self.add_sample(Sample::of(tally), job.step);
        }
        if job.is_timed {
            let stages = self.stages_of(&job);
            self.stage_timer.iter_mut().for_each(|timer| timer.add(&stages, &result.timestamps));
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
