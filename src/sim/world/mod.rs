//! A running simulation.

use std::sync::OnceLock;
use std::time::Instant;

use glam::DVec3;

use super::buffers::Buffers;
use super::builder::{RigId, WorldBuilder};
use super::commands::Commands;
use super::figures::{Figures, Moment, Sample};
use super::jobs::{JobKind, Jobs};
use super::kernels::Kernels;
use super::layout::LIVE;
use super::log::Log;
use super::plan::Plan;
use super::query::{Gun, Parts, Searcher};
use super::settings::WorldSettings;
use super::slots::Vacancies;
use super::timing::StageTimer;
use super::traffic::ListLengths;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::shader::Constants;
use crate::level::Level;
use crate::rig::Rig;

/// The end speed is measured over this many seconds.
const SPEED_WINDOW: f32 = 0.1;

/// Ragdolls on a GPU, made by a [`WorldBuilder`].
///
/// The same calls give the same bits on one adapter and driver, whatever is read back in between.
pub struct World {
    pub(super) gpu: Gpu,
    pub(super) settings: WorldSettings,
    pub(super) plan: Plan,
    pub(super) buffers: Buffers,
    pub(super) kernels: Kernels,
    pub(super) jobs: Jobs,
    pub(super) searcher: Option<Searcher>,
    pub(super) gun: Option<Gun>,
    pub(super) parts: OnceLock<Parts>,
    /// For the next step.
    pub(super) commands: Commands,
    /// Steps asked for, some of which may be in flight.
    pub(super) steps: u32,
    pub(super) marked_step: u32,
    pub(super) dropped_contacts: u64,
    pub(super) log: Log,
    /// Whether each step measures errors.
    pub(super) is_measuring: bool,
    pub(super) vacancies: Vacancies,
    /// Why it will not go on exactly from the snapshot that it was built from.
    pub(crate) resume_warnings: Vec<String>,
    pub(super) history: Sample,
    /// Samples that have come back and are yet to be taken, if anyone wants them.
    pub(super) moments: Option<Vec<Moment>>,
    pub(super) stage_timer: Option<StageTimer>,
    pub(super) step_ends: Option<Vec<Instant>>,
    pub(super) list_lengths: ListLengths,
}

/// What a renderer draws from: arrays of `Body` and `Template`, as `shaders/common/body.wgsl` declares them.
pub(crate) struct PoseBuffers<'a> {
    pub(crate) bodies: &'a wgpu::Buffer,
    pub(crate) templates: &'a wgpu::Buffer,
    pub(crate) lanes: u32,
    /// The place in the scene that fixed-point positions count from.
    pub(crate) origin: DVec3,
}

impl World {
    pub(super) fn new(gpu: &Gpu, builder: &WorldBuilder) -> Result<Self> {
        let mut plan = Plan::new(gpu, builder)?;
        let buffers = Buffers::new(gpu, &plan, builder.settings.initial_contacts_per_body)?;
        plan.geometry = Vec::new();
        let mut world = Self {
            kernels: Kernels::new(gpu, &plan, &buffers)?,
            vacancies: plan.vacancies(),
            resume_warnings: Vec::new(),
            log: Log::new(&plan),
            is_measuring: true,
            jobs: Jobs::new(&plan, builder.settings.solver),
            gpu: gpu.clone(),
            settings: builder.settings.clone(),
            plan,
            buffers,
            searcher: None,
            gun: None,
            parts: OnceLock::new(),
            commands: Commands::default(),
            steps: 0,
            marked_step: 0,
            dropped_contacts: 0,
            history: Sample::default(),
            moments: None,
            stage_timer: None,
            step_ends: None,
            list_lengths: ListLengths::default(),
        };
        world.upload(&builder.spawns)?;
        world.load_shots()?;
        world.mark()?;
        if let Some(snapshot) = &builder.resumes {
            world.resume_warnings = world.restore(snapshot)?;
        }
        Ok(world)
    }

    /// The settings that it was built with.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// All its static geometry, if it has any.
    pub fn level(&self) -> Option<&Level> {
        self.plan.level.as_ref()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Advances by one step. It returns before the GPU is done, unless several steps are waiting already.
    pub fn step(&mut self) -> Result<()> {
        self.enqueue(JobKind::Step)?;
        self.steps += 1;
        Ok(())
    }

    /// Whether each step measures errors and brings the outcomes up to date, as it does at first. Without that it is a few
    /// percent quicker, and the figures cover only the states that [`World::sample`] was called on.
    pub fn set_measuring(&mut self, is_on: bool) {
        self.is_measuring = is_on;
    }

    /// Measures the present state on the GPU, which would otherwise be done at the start of the next step.
    pub fn sample(&mut self) -> Result<()> {
        self.enqueue(JobKind::Sample)
    }

    /// Starts the time over which the end speed is measured.
    pub fn mark(&mut self) -> Result<()> {
        self.marked_step = self.steps;
        self.enqueue(JobKind::Mark)
    }

    /// Takes a last sample, waits for it, and returns the figures of the run so far.
    pub fn figures(&mut self) -> Result<Figures> {
        self.sample()?;
        self.finish()?;
        Ok(self.figures_so_far())
    }

    /// Steps for a time, measuring the end speed over the last 0.1 s.
    pub fn run(&mut self, seconds: f32) -> Result<Figures> {
        let last = self.steps.saturating_add(self.settings.steps_in(seconds));
        while self.steps < last {
            self.measure_on_the_way_to(last)?;
            self.step()?;
        }
        self.figures()
    }

    /// The first step that a run can end after, and still measure its end speed.
    pub(crate) fn soonest_end(&self) -> u32 {
        self.steps + self.settings.steps_in(SPEED_WINDOW)
    }

    /// Takes the mark if it is due now, in a run that ends after step `last`.
    pub(crate) fn measure_on_the_way_to(&mut self, last: u32) -> Result<()> {
        if self.soonest_end() == last {
            self.mark()?;
        }
        Ok(())
    }

    /// The most bodies in any of its ragdolls.
    pub(crate) fn most_bodies(&self) -> usize {
        self.plan.ragdolls.iter().map(|&ragdoll| self.plan.rig(ragdoll).rig.bodies.len()).max().unwrap_or(0)
    }

    pub(crate) fn rig(&self, id: RigId) -> &Rig {
        &self.plan.rigs[id.index()].rig
    }

    pub(crate) fn ragdoll_count(&self) -> usize {
        self.plan.ragdolls.len()
    }

    /// The centre of a ragdoll's first body, if it is in the world. The steps must be finished.
    pub(crate) fn place_of(&self, ragdoll: usize) -> Result<Option<DVec3>> {
        let lane = self.plan.ragdolls[ragdoll].first_lane;
        let root = self.buffers.bodies[self.copy_after(self.steps)].read(&self.gpu, lane..lane + 1)?[0];
        Ok((root.info & LIVE != 0).then(|| self.plan.to_scene(root.position)))
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The buffer that the kernels of a page call `name`, as it is after the steps so far.
    pub(crate) fn solver_buffer(&self, name: &str, page: usize) -> &wgpu::Buffer {
        self.buffers.named(name, self.copy_after(self.steps), page)
    }

    pub(crate) fn solver_constants(&self) -> Constants {
        self.plan.features.constants(self.plan.lanes)
    }

    pub(crate) fn page_lanes(&self) -> impl Iterator<Item = usize> {
        self.buffers.pages.iter().map(|page| page.info.workgroups as usize * self.plan.lanes)
    }

    /// In metres: the size of the median ragdoll, and how far from the world's origin the farthest was spawned.
    pub(crate) fn extent(&self) -> (f32, f32) {
        self.plan.extent
    }

    /// Call [`World::finish`] first, so that no stalled step is still to be run again.
    pub(crate) fn pose_buffers(&self) -> PoseBuffers<'_> {
        PoseBuffers {
            bodies: &self.buffers.bodies[self.copy_after(self.steps)].raw,
            templates: &self.buffers.templates.raw,
            lanes: self.plan.total_lanes() as u32,
            origin: self.plan.origin,
        }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("ragdolls", &self.plan.ragdolls.len())
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}
