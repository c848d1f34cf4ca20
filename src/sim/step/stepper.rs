//! Keeps a few jobs in flight, learns what became of each, and runs again those that overflowed a pool.

use std::collections::VecDeque;
use std::mem::offset_of;
use std::time::{Duration, Instant};

use super::job::{Job, JobResult, TIMESTAMPS_AT};
use super::kernels::Kernels;
use super::pipeline::JobKind;
use super::recording::Recording;
use super::timing::{StageTimer, TIMESTAMP_BYTES};
use crate::error::Result;
use crate::gpu::{Pacer, Readback, Recorder};
use crate::sim::layout::Status;
use crate::sim::query::ShotCaster;
use crate::sim::state::GpuState;

/// Enough that the GPU never waits for the CPU, and few enough that a pool grows in time.
const MAX_IN_FLIGHT: usize = 3;
/// Until a step has been timed, each sweep of each lane is taken to be as slow as on a weak integrated GPU.
const GUESSED_SWEEP: Duration = Duration::from_nanos(50);

struct InFlight {
    job: Job,
    readback: Readback,
    submitted: Instant,
    /// The steps that were submitted together with it, itself included.
    together: u32,
}

/// The owner of a world's kernels, and of the work that it has given the GPU.
pub(crate) struct Stepper {
    kernels: Kernels,
    shots: Option<ShotCaster>,
    in_flight: VecDeque<InFlight>,
    spare_staging: Vec<wgpu::Buffer>,
    /// Of a step.
    pacer: Pacer,
    pub(crate) timer: Option<StageTimer>,
}

impl Stepper {
    pub(crate) fn new(state: &GpuState, shots: Option<ShotCaster>) -> Result<Self> {
        let (plan, solver) = (&state.plan, state.plan.settings.solver);
        let sweeps = plan.templates.iter().flat_map(|lane| lane.sweeps).fold(solver.iterations, u32::max);
        Ok(Self {
            kernels: Kernels::new(state)?,
            shots,
            in_flight: VecDeque::new(),
            spare_staging: Vec::new(),
            pacer: Pacer::new(GUESSED_SWEEP * plan.total_lanes() as u32 * solver.substeps * sweeps),
            timer: None,
        })
    }

    /// Must be called when a buffer has been replaced.
    pub(crate) fn bind(&mut self, state: &GpuState) {
        self.kernels.bind(state);
    }

    #[cfg(feature = "cli")]
    pub(crate) fn bind_shots(&mut self, state: &GpuState, shots: ShotCaster) {
        self.shots = Some(shots);
        self.bind(state);
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Whether the oldest job must be retired before a submission of so many more.
    pub(crate) fn is_full(&self, together: u32) -> bool {
        self.in_flight.len() >= MAX_IN_FLIGHT * together.max(1) as usize
    }

    /// Whether the oldest job can be retired without waiting.
    pub(crate) fn has_finished_job(&self, state: &GpuState) -> Result<bool> {
        self.in_flight.front().map_or(Ok(false), |oldest| oldest.readback.is_ready(&state.gpu))
    }

    pub(crate) fn submit(&mut self, state: &GpuState, job: Job) -> Result<()> {
        let (gpu, mut encoder, submitted) = (&state.gpu, state.gpu.encoder(), Instant::now());
        let staging = self.record(state, &job, &mut Recorder::own(gpu, &mut encoder))?;
        let readback = Readback::submit(gpu, encoder, staging);
        self.in_flight.push_back(InFlight { job, readback, submitted, together: 1 });
        gpu.check()
    }

    /// Records one of the steps that a host will submit `together`.
    pub(crate) fn record_for_host(
        &mut self,
        state: &GpuState,
        job: Job,
        recorder: &mut Recorder<'_>,
        together: u32,
    ) -> Result<()> {
        let staging = self.record(state, &job, recorder)?;
        let readback = Readback::after(recorder.encoder, staging);
        self.in_flight.push_back(InFlight { job, readback, submitted: recorder.started, together });
        Ok(())
    }

    /// Returns the buffer that the job leaves its result in.
    fn record(&mut self, state: &GpuState, job: &Job, recorder: &mut Recorder<'_>) -> Result<wgpu::Buffer> {
        let staging = match self.spare_staging.pop() {
            Some(spare) => spare,
            None => Readback::staging(&state.gpu, (TIMESTAMPS_AT + TIMESTAMP_BYTES) as u64)?,
        };
        let recording = Recording {
            state,
            kernels: &self.kernels,
            shots: self.shots.as_ref(),
            timer: self.timer.as_ref().filter(|_| job.is_timed),
            estimate: self.pacer.estimate(),
        };
        recording.record(job, recorder, &staging).map(|()| staging)
    }

    /// Waits for the oldest job, grows the pools that need it, and returns the job unless it has to be run again.
    pub(crate) fn retire_oldest(&mut self, state: &mut GpuState) -> Result<Option<(Job, JobResult)>> {
        let Some((job, result)) = self.await_oldest(state)? else {
            return Ok(None);
        };
        if result.has_truncated_loops {
            return Err(state.gpu.truncated_loops(&format!("step {}", job.step)));
        }
        if state.buffers.grow(&state.gpu, &result.status) {
            self.bind(state);
        }
        if result.status.full != 0 {
            return self.run_again(state, job).map(|()| None);
        }
        if let Some(timer) = self.timer.as_mut().filter(|_| job.is_timed) {
            timer.add(&job.kernel_stages(state.plan.features), &result.timestamps);
        }
        Ok(Some((job, result)))
    }

    fn await_oldest(&mut self, state: &GpuState) -> Result<Option<(Job, JobResult)>> {
        let Some(InFlight { job, readback, submitted, together }) = self.in_flight.pop_front() else {
            return Ok(None);
        };
        let is_waited_for = !readback.is_ready(&state.gpu)?;
        let (result, staging) = readback.finish(&state.gpu, |bytes| JobResult::read(&job, bytes))?;
        if job.kind == JobKind::Step && result.status.full == 0 {
            self.pacer.note(together, submitted, Instant::now(), is_waited_for);
        }
        self.spare_staging.push(staging);
        Ok(Some((job, result)))
    }

    /// The job that overflowed changed nothing that matters, and those after it did nothing at all.
    fn run_again(&mut self, state: &GpuState, overflowed: Job) -> Result<()> {
        let mut jobs: Vec<Job> = vec![Job { is_resumed: true, ..overflowed }];
        while let Some((job, _)) = self.await_oldest(state)? {
            jobs.push(job);
        }
        state.gpu.queue.write_buffer(&state.buffers.status.raw, offset_of!(Status, full) as u64, &[0; 4]);
        jobs.into_iter().try_for_each(|job| self.submit(state, job))
    }
}
