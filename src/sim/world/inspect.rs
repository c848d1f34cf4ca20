//! What can be read of a running world. None of it changes a result.

use std::ops::Range;

use glam::{Affine3A, DVec3};

use super::World;
use crate::character::Character;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::level::Level;
use crate::rig::Rig;
use crate::sim::control::LoggedEvent;
use crate::sim::definition::{Query, RagdollId, RigId, WorldSettings};
use crate::sim::layout;
use crate::sim::metrics::{Figures, Measure, Outcome, Records, TimelinePoint, Traffic, WorstError};
use crate::sim::pack::pack_query;
use crate::sim::query::{
    ClothShape, Hit, HostQueries, QueryPipeline, ShotResult, cloth_shapes, shot_results,
};
use crate::sim::state::{BATCH_WORKGROUPS, GpuState, RagdollState, SkinBinding};
use crate::sim::step::StageTimer;

/// What it is made of.
impl World {
    /// The settings that it was built with.
    pub fn settings(&self) -> &WorldSettings {
        &self.state.plan.settings
    }

    /// All its static geometry, if it has any.
    pub fn level(&self) -> Option<&Level> {
        self.state.plan.level.as_ref()
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u32 {
        self.state.steps
    }

    /// Whether a handle is still good. It stays so until [`World::remove`], even if its ragdoll is lost.
    pub fn contains(&self, id: RagdollId) -> bool {
        self.slots.index_of(id).is_ok()
    }

    /// A good handle for each ragdoll.
    pub fn ragdolls(&self) -> impl Iterator<Item = RagdollId> {
        self.slots.ids()
    }

    /// Where a ragdoll's bodies are in a [`PoseBuffer`](crate::PoseBuffer). That does not change while it lives.
    pub fn pose_range(&self, id: RagdollId) -> Result<Range<usize>> {
        let ragdoll = self.state.plan.ragdolls[self.slots.index_of(id)?];
        Ok(ragdoll.first_lane..ragdoll.first_lane + self.rig(ragdoll.rig).bodies.len())
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.state.gpu
    }

    /// For what draws straight from the solver's buffers.
    pub(crate) fn gpu_state(&self) -> &GpuState {
        &self.state
    }

    /// The place in the scene that fixed-point positions count from.
    pub(crate) fn origin(&self) -> DVec3 {
        self.state.plan.origin
    }

    pub(crate) fn seconds_at(&self, step: u32) -> f64 {
        self.state.plan.seconds_at(step)
    }

    pub(crate) fn ragdoll_count(&self) -> usize {
        self.state.plan.ragdolls.len()
    }

    /// The ragdoll of this number in spawn order.
    pub(crate) fn ragdoll_id(&self, index: usize) -> Option<RagdollId> {
        (index < self.ragdoll_count()).then(|| self.slots.id_of(index))
    }

    pub(crate) fn crowd_of(&self, index: usize) -> u32 {
        self.slots.occupant(index).crowd
    }

    /// Whether a slot has never had a ragdoll.
    pub(crate) fn is_spare(&self, index: usize) -> bool {
        let occupant = self.slots.occupant(index);
        occupant.is_vacant && occupant.generation == 0
    }

    /// The most bodies in any of its ragdolls.
    pub(crate) fn most_bodies(&self) -> usize {
        self.state.plan.ragdolls.iter().map(|ragdoll| self.rig(ragdoll.rig).bodies.len()).max().unwrap_or(0)
    }

    pub(crate) fn rig_ids(&self) -> impl Iterator<Item = RigId> + use<> {
        (0..self.state.plan.rigs.len() as u32).map(RigId)
    }

    pub(crate) fn rig(&self, id: RigId) -> &Rig {
        &self.state.plan.rigs[id.index()].rig
    }

    /// The rig that a ragdoll was spawned with, and the one that it swaps to when it dies.
    pub(crate) fn rigs_of(&self, ragdoll: usize) -> (RigId, Option<RigId>) {
        self.state.plan.rigs_of(ragdoll)
    }

    /// A rig that was added with no character has one with a bone for each body, and no meshes.
    pub(crate) fn character(&self, rig: RigId) -> &Character {
        &self.state.plan.rigs[rig.index()].clips.animation.character
    }

    pub(crate) fn skin_binding(&self, rig: RigId) -> SkinBinding<'_> {
        SkinBinding::of(&self.state.plan, rig)
    }
}

/// Its state.
impl World {
    /// One ragdoll. It waits for the steps in flight.
    pub fn state(&mut self, id: RagdollId) -> Result<RagdollState> {
        let index = self.slots.index_of(id)?;
        self.finish()?;
        let plan = &self.state.plan;
        Ok(self.state.read_block(plan.workgroup_of(plan.ragdolls[index]))?.ragdoll_state(plan, index))
    }

    /// Every slot's ragdoll, by [`RagdollId::index`]. It waits for the steps in flight.
    pub fn states(&mut self) -> Result<Vec<RagdollState>> {
        let mut states: Vec<RagdollState> = Vec::with_capacity(self.ragdoll_count());
        self.visit_states(|state| {
            states.push(state);
            Ok(())
        })?;
        Ok(states)
    }

    /// Like [`World::states`], without holding them all at once.
    pub(crate) fn visit_states(&mut self, mut visit: impl FnMut(RagdollState) -> Result<()>) -> Result<()> {
        self.finish()?;
        let plan = &self.state.plan;
        for workgroups in plan.batches(BATCH_WORKGROUPS) {
            let block = self.state.read_block(workgroups.clone())?;
            plan.ragdolls_in(workgroups).try_for_each(|index| visit(block.ragdoll_state(plan, index)))?;
        }
        Ok(())
    }

    /// The transform of every bone of the character of `state.rig`, with its scale, in the scene less `from`.
    /// There are none while the ragdoll is not in the world.
    pub(crate) fn bone_transforms(&self, state: &RagdollState, from: DVec3) -> Vec<Affine3A> {
        state.rig.map(|rig| self.skin_binding(rig).bone_transforms(state, from)).unwrap_or_default()
    }

    /// All that has happened so far, by step and then by ragdoll. It waits for the steps in flight.
    pub fn log(&mut self) -> Result<Vec<LoggedEvent>> {
        self.fetch_log()?;
        Ok(self.log.entries.clone())
    }

    /// The same, and empties the log. A world that spawns ragdolls for ever should take it now and then, or it grows.
    pub fn take_log(&mut self) -> Result<Vec<LoggedEvent>> {
        self.fetch_log()?;
        Ok(std::mem::take(&mut self.log.entries))
    }
}

/// Queries.
impl World {
    /// Answers queries on the GPU, about the state after the steps so far, which it waits for and does not change.
    ///
    /// The result has a list for each query. That of a ray or a sweep has its first hit, or is empty. That of an
    /// overlap has one hit for each body, by ragdoll and body, then for each piece of the level, then for the ground.
    /// Each call sorts the ragdolls by place, so ask many queries at a time.
    ///
    /// ```
    /// use throng::glam::{DVec3, Vec3};
    /// use throng::{Gpu, GpuOptions, Query, Spawn, WorldBuilder, WorldSettings, rig::Rig};
    ///
    /// let mut builder = WorldBuilder::new(WorldSettings::default());
    /// let rig = builder.add_rig(Rig::reference())?;
    /// builder.spawn(Spawn::new(rig, DVec3::ZERO))?;
    /// let mut world = builder.build(&Gpu::new(&GpuOptions::default())?)?;
    /// let hits = world.query(&[Query::ray(DVec3::new(0.0, 5.0, 0.0), Vec3::NEG_Y, 10.0)])?;
    /// assert_eq!(&*hits[0][0].body().unwrap().bone, "head");
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn query(&mut self, queries: &[Query]) -> Result<Vec<Vec<Hit>>> {
        let pack = |(index, query): (usize, &Query)| {
            let ignored = query.ignore.map(|id| self.slots.index_of(id)).transpose();
            ignored
                .and(pack_query(query, self.state.plan.origin))
                .map_err(|error| error.at(format!("query {index}")))
        };
        let packed: Vec<layout::Query> = queries.iter().enumerate().map(pack).collect::<Result<_>>()?;
        self.finish()?;
        let pipeline =
            self.queries.take().map_or_else(|| QueryPipeline::new(&self.state.gpu, &self.state.plan), Ok)?;
        HostQueries { state: &self.state, slots: &self.slots, pipeline: self.queries.insert(pipeline) }
            .answer_in_batches(&packed)
    }

    /// The shots that have been fired, by step and then by number. It waits for the steps in flight.
    pub fn shot_results(&mut self) -> Result<Vec<ShotResult>> {
        self.finish()?;
        self.queries
            .as_ref()
            .map_or(Ok(Vec::new()), |pipeline| shot_results(&self.state, &pipeline.colliders))
    }

    /// The cloth set's colliders, for a host's cloth solver: by ragdoll, then body, then as the body lists them.
    /// It waits for the steps in flight.
    pub fn cloth_shapes(&mut self) -> Result<Vec<ClothShape>> {
        self.finish()?;
        cloth_shapes(&self.state, &self.slots)
    }
}

/// Measurements.
impl World {
    /// Takes a last sample, waits for it, and returns the figures of the run so far.
    pub fn figures(&mut self) -> Result<Figures> {
        self.sample()?;
        self.finish()?;
        Ok(self.metrics.figures(&self.state, &self.slots, self.log.deaths))
    }

    /// Every ragdoll's outcome, in spawn order, after the steps so far, which it waits for.
    pub fn outcomes(&mut self) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.visit_outcomes(|outcome| {
            outcomes.push(outcome);
            Ok(())
        })?;
        Ok(outcomes)
    }

    /// Like [`World::outcomes`], without holding them all at once.
    pub(crate) fn visit_outcomes(&mut self, visit: impl FnMut(Outcome) -> Result<()>) -> Result<()> {
        self.records()?.visit_outcomes(visit)
    }

    /// The largest errors of one kind so far, worst first, and no two of one ragdoll.
    pub fn offenders(&mut self, measure: Measure, most: usize) -> Result<Vec<WorstError>> {
        self.records()?.offenders(measure, most)
    }

    fn records(&mut self) -> Result<Records<'_>> {
        self.sample()?;
        self.finish()?;
        Ok(Records { state: &self.state, slots: &self.slots })
    }

    /// The most steps between two states that the worst figures are of.
    pub(crate) fn sampled_every(&self) -> u32 {
        if self.metrics.totals.sample.was_sampled { 6 } else { 1 }
    }

    /// The samples that have come back since the last call.
    pub(crate) fn take_timeline(&mut self) -> Vec<TimelinePoint> {
        self.metrics.take_timeline()
    }

    /// The mean milliseconds of each stage since [`World::time_stages`].
    pub(crate) fn stage_times(&self) -> Option<Vec<(&'static str, f64)>> {
        self.stepper.timer.as_ref().map(StageTimer::means)
    }

    /// The milliseconds of each step since [`World::time_steps`].
    pub(crate) fn step_times(&self) -> impl Iterator<Item = f64> {
        self.metrics.step_times()
    }

    pub(crate) fn traffic(&self) -> Option<Traffic> {
        self.metrics.list_lengths.traffic(&self.state)
    }
}
