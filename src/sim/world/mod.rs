//! The public face of the simulation. A [`World`] hands each call to the owner of that part of its state.

#[cfg(feature = "cli")]
mod batches;
mod builder;
mod control;
mod inspect;
mod pose_buffer;
mod projectiles;

#[cfg(feature = "cli")]
pub(crate) use self::{batches::Checkpoint, builder::MAX_SHOTS};
pub use builder::WorldBuilder;
#[cfg(test)]
pub(super) use pose_buffer::POSE_BUFFER_SHADER;
pub use pose_buffer::{BonePose, PendingPoses, PoseBuffer};
pub(crate) use projectiles::Bulk;
#[cfg(feature = "window")]
pub(crate) use projectiles::PROJECTILES;

use crate::error::{Error, Result};
use crate::gpu::{Gpu, Recorder};
use crate::sim::control::{Commands, Log, Slots};
use crate::sim::definition::Definition;
use crate::sim::metrics::{Figures, Metrics};
use crate::sim::query::{QueryPipeline, ShotCaster};
use crate::sim::snapshot::{Capture, Restore, Restored, Snapshot};
use crate::sim::state::GpuState;
use crate::sim::step::{Job, JobKind, StageTimer, Stepper};

/// The end speed is measured over this many seconds.
const SPEED_WINDOW: f32 = 0.1;

/// Ragdolls on a GPU, made by a [`WorldBuilder`](crate::WorldBuilder).
///
/// The same calls give the same bits on one adapter and driver, whatever is read back in between.
pub struct World {
    state: GpuState,
    stepper: Stepper,
    slots: Slots,
    /// For the next step.
    commands: Commands,
    log: Log,
    metrics: Metrics,
    /// Made when the world is first queried, or with it if it has shots.
    queries: Option<QueryPipeline>,
    /// Why it will not go on exactly from the snapshot that it was built from.
    pub(crate) resume_warnings: Vec<String>,
}

impl World {
    fn new(gpu: &Gpu, definition: &Definition) -> Result<Self> {
        let state = GpuState::new(gpu, definition)?;
        let slots = Slots::of_spawns(&state.plan, &definition.spawns);
        for (number, shot) in definition.shots.iter().enumerate() {
            let shooter = shot.shooter.map(|id| slots.index_of(id)).transpose();
            shooter.map_err(|error| error.at(format!("shot {number}")))?;
        }
        let queries =
            (!state.plan.shots.is_empty()).then(|| QueryPipeline::new(gpu, &state.plan)).transpose()?;
        let shots = queries.as_ref().map(|pipeline| ShotCaster::new(&state, pipeline)).transpose()?;
        let mut world = Self {
            stepper: Stepper::new(&state, shots)?,
            slots,
            commands: Commands::default(),
            log: Log::new(&state.plan),
            metrics: Metrics::default(),
            queries,
            resume_warnings: Vec::new(),
            state,
        };
        world.mark().map(|()| world)
    }

    /// Advances by one step. It returns before the GPU is done, unless several steps are waiting already.
    pub fn step(&mut self) -> Result<()> {
        self.enqueue(JobKind::Step)?;
        self.state.steps += 1;
        Ok(())
    }

    /// Records `count` steps into a host's encoder, with the same result as [`World::step`].
    ///
    /// Submit the encoder to the world's queue before calling anything on the world again, but for
    /// [`PoseBuffer::update`](crate::PoseBuffer::update). It waits only if the GPU is several calls behind. If the steps
    /// would keep the GPU busy for over half a second, which a watchdog might not allow, it submits what the encoder
    /// holds so far and leaves a new one in its place.
    pub fn record_steps(&mut self, encoder: &mut wgpu::CommandEncoder, count: u32) -> Result<()> {
        // Buffers are replaced only here, when nothing that is yet to be submitted uses them.
        while self.stepper.has_finished_job(&self.state)? || self.stepper.is_full(count) {
            self.retire_oldest()?;
        }
        let gpu = self.state.gpu.clone();
        let mut recorder = Recorder::hosts(&gpu, encoder);
        for _ in 0..count {
            let job = self.next_job(JobKind::Step)?;
            self.stepper.record_for_host(&self.state, job, &mut recorder, count)?;
            self.state.steps += 1;
        }
        gpu.check()
    }

    /// Waits until every step that was asked for has been taken.
    pub fn finish(&mut self) -> Result<()> {
        while !self.stepper.is_idle() {
            self.retire_oldest()?;
        }
        Ok(())
    }

    /// Steps for a time, measuring the end speed over the last 0.1 s.
    pub fn run(&mut self, seconds: f32) -> Result<Figures> {
        let last = self.steps().saturating_add(self.settings().steps_in(seconds));
        while self.steps() < last {
            self.measure_on_the_way_to(last)?;
            self.step()?;
        }
        self.figures()
    }

    /// Whether each step measures errors and brings the outcomes up to date, as it does at first. Without that it is a few
    /// percent quicker, and the figures cover only the states that [`World::sample`] was called on.
    pub fn set_measuring(&mut self, is_on: bool) {
        self.metrics.is_off = !is_on;
    }

    /// Measures the present state on the GPU, which would otherwise be done at the start of the next step.
    pub fn sample(&mut self) -> Result<()> {
        self.enqueue(JobKind::Sample)
    }

    /// Starts the time over which the end speed is measured.
    pub fn mark(&mut self) -> Result<()> {
        self.metrics.totals.marked_step = self.steps();
        self.enqueue(JobKind::Mark)
    }

    /// The first step that a run can end after, and still measure its end speed.
    pub(crate) fn soonest_end(&self) -> u32 {
        self.steps() + self.settings().steps_in(SPEED_WINDOW)
    }

    /// Takes the mark if it is due now, in a run that ends after step `last`.
    pub(crate) fn measure_on_the_way_to(&mut self, last: u32) -> Result<()> {
        if self.soonest_end() == last {
            self.mark()?;
        }
        Ok(())
    }

    /// From now on, times each stage of a step on the GPU, if the adapter has timestamps.
    pub(crate) fn time_stages(&mut self) -> Result<()> {
        self.stepper.timer = self.gpu().has_timestamps().then(|| StageTimer::new(self.gpu())).transpose()?;
        Ok(())
    }

    /// From now on, notes when each step is seen to be done.
    pub(crate) fn time_steps(&mut self) {
        self.metrics.time_steps();
    }

    /// Its whole state, for [`World::restore`]. It waits for the steps in flight, and must come before any
    /// command, spawn or removal for the next step.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_of(serde_json::Value::Null)
    }

    /// `source` is kept in it.
    pub(crate) fn snapshot_of(&mut self, source: serde_json::Value) -> Result<Snapshot> {
        if !self.commands.is_empty() {
            return Err(Error::input("commands are waiting for the next step; take the snapshot after it"));
        }
        self.fetch_log()?;
        let Self { state, slots, log, metrics, commands, .. } = self;
        Capture { state, slots, log, totals: &metrics.totals, wakes_all: commands.wakes_all }.snapshot(source)
    }

    /// Takes the state of a snapshot of this world, or of one with the same ragdolls. Handles are as they were then.
    ///
    /// It goes on bit for bit as the saved world did, unless it returns warnings that say why not. A snapshot that is
    /// damaged, or of a world with other ragdolls, is refused and changes nothing.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Vec<String>> {
        self.upload(Restore::new(&self.state, snapshot, None)?)
    }

    /// Takes the state of a world that has only its first ragdolls. The others must not have left their places.
    #[cfg(feature = "window")]
    pub(crate) fn take_over(&mut self, smaller: &mut Self) -> Result<()> {
        let (first, rest) = (smaller.snapshot()?, self.snapshot()?);
        self.upload(Restore::new(&self.state, &first, Some(&rest))?).map(drop)
    }

    fn upload(&mut self, restore: Restore<'_>) -> Result<Vec<String>> {
        self.finish()?;
        let reserved = restore.reserve(&mut self.state);
        self.stepper.bind(&self.state);
        reserved?;
        let Restored { slots, log, totals, wakes_all, warnings } = restore.upload(&mut self.state)?;
        (self.slots, self.log, self.metrics.totals) = (slots, log, totals);
        self.commands = Commands::default();
        self.commands.wakes_all = wakes_all;
        Ok(warnings)
    }

    fn enqueue(&mut self, kind: JobKind) -> Result<()> {
        while self.stepper.is_full(1) {
            self.retire_oldest()?;
        }
        let job = self.next_job(kind)?;
        self.stepper.submit(&self.state, job)
    }

    fn next_job(&mut self, kind: JobKind) -> Result<Job> {
        let (is_step, plan, step) = (kind == JobKind::Step, &self.state.plan, self.state.steps);
        Ok(Job {
            kind,
            step,
            since_mark: step.saturating_sub(self.metrics.totals.marked_step).max(1) as f32
                / plan.settings.step_hz,
            // Drivers may compile during the first step.
            is_timed: is_step && step > 0 && self.stepper.timer.is_some(),
            is_measured: kind == JobKind::Sample || is_step && !self.metrics.is_off,
            commands: if is_step { self.commands.take(plan, &mut self.slots)? } else { Commands::default() },
            is_resumed: false,
        })
    }

    fn retire_oldest(&mut self) -> Result<()> {
        if let Some((job, result)) = self.stepper.retire_oldest(&mut self.state)? {
            if job.kind == JobKind::Step {
                self.log.note_step(&result.status, job.commands.log_entries);
            }
            self.metrics.add(&self.state.plan, &job, &result);
        }
        Ok(())
    }

    fn fetch_log(&mut self) -> Result<()> {
        self.finish()?;
        self.log.fetch(&self.state)
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("ragdolls", &self.ragdoll_count())
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}
