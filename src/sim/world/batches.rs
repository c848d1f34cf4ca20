//! What a [`Session`](crate::host::Session) does to many ragdolls at once.

use glam::{DVec3, Vec3};

use super::{World, WorldBuilder};
use crate::error::{Error, Result, check_range};
use crate::gpu::Buffer;
use crate::sim::control::{Commands, Slots};
use crate::sim::definition::{Action, Event, RagdollId, Selection, Shot, Spawn};
use crate::sim::pack::ShotSchedule;
use crate::sim::query::ShotCaster;

/// Room in each step for a few actions of each ragdoll's own, for its living rig and its dead one.
const OWN_ACTIONS: usize = 8;

/// What has been asked of the next step so far.
pub(crate) struct Checkpoint {
    slots: Slots,
    commands: Commands,
}

impl WorldBuilder {
    pub(crate) fn allow_own_actions(&mut self) {
        self.definition.own_actions = OWN_ACTIONS;
    }

    pub(crate) fn allow_spawns(&mut self) {
        self.definition.takes_spawns = true;
    }

    pub(crate) fn allow_shots(&mut self) -> Result<()> {
        self.add_shot(Self::idle_shot(self.definition.origin()?)).map(drop)
    }

    /// It is never due, and has the kernels for shots compiled.
    pub(crate) fn idle_shot(origin: DVec3) -> Shot {
        Shot { impulse: 1.0, ..Shot::new(f32::MAX, origin, Vec3::Y) }
    }

    pub(crate) fn shots(&self) -> &[Shot] {
        &self.definition.shots
    }

    pub(crate) fn spawns_mut(&mut self) -> &mut [Spawn] {
        &mut self.definition.spawns
    }
}

impl World {
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { slots: self.slots.clone(), commands: self.commands.clone() }
    }

    /// Takes back all that was asked of the next step since the checkpoint.
    pub(crate) fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.log.take_back(self.commands.log_entries - checkpoint.commands.log_entries);
        (self.slots, self.commands) = (checkpoint.slots.clone(), checkpoint.commands.clone());
    }

    /// Like [`World::apply`], where ragdolls of one rig each have their own numbers for the same kinds of action.
    pub(crate) fn apply_each(&mut self, mut each: Vec<(RagdollId, Vec<Action>)>) -> Result<()> {
        each.sort_by_key(|(id, _)| id.index());
        let Some((_, first)) = each.first() else { return Ok(()) };
        let selection =
            Selection { ragdolls: Some(each.iter().map(|own| own.0).collect()), ..Selection::default() };
        let (command, mut all) = (Event { selection, ..Event::at(0.0, first.clone()) }, Vec::new());
        for (id, actions) in each {
            let own = Event::at(0.0, actions);
            check_range(
                "the number of a ragdoll's actions",
                own.actions.len(),
                command.actions.len()..=command.actions.len(),
            )
            .and_then(|()| own.validate_numbers())
            .map_err(|error| error.at(format!("ragdoll {}", id.index())))?;
            all.extend(own.actions);
        }
        self.commands.add(&self.state.plan, &self.slots, &command, &all)
    }

    /// The spawns are all of one rig.
    pub(crate) fn spawn_all(&mut self, spawns: &[Spawn]) -> Result<Vec<RagdollId>> {
        let free = spawns.first().map_or(0, |spawn| self.slots.free_for(spawn).count());
        if free < spawns.len() {
            return Err(Error::input(format!(
                "there is room for {free} more, not {}; build the world with `spare` slots, or remove some and step",
                spawns.len()
            )));
        }
        spawns.iter().map(|spawn| self.spawn(spawn.clone())).collect()
    }

    /// Puts a new ragdoll in the place of one of the same rig, at the start of the next step.
    pub(crate) fn respawn(&mut self, id: RagdollId, spawn: &Spawn) -> Result<RagdollId> {
        let index = self.slots.index_of(id)?;
        self.check_spawn(spawn)?;
        // It may have held others up.
        self.commands.wakes_all |= !spawn.isolated;
        self.slots.vacate(index);
        self.put_in_slot(index, spawn)
    }

    /// `shots` are all that it has, and then more that are not due before the next step. It waits for the steps in flight.
    pub(crate) fn extend_shots(&mut self, shots: &[Shot]) -> Result<()> {
        let schedule = ShotSchedule::new(shots, self.settings(), self.origin())?;
        self.fetch_log()?;
        let (state, Some(pipeline)) = (&mut self.state, &self.queries) else {
            return Err(Error::input("the world was built without shots"));
        };
        let (gpu, fired) = (&state.gpu, 0..state.plan.shots.due_in(state.steps).start);
        let hits = Buffer::with(gpu, "shots", &schedule.hits)?;
        hits.write(gpu, 0, &state.buffers.shot_hits.read(gpu, fired.clone())?);
        let results = Buffer::new(gpu, "queries' hits", shots.len())?;
        results.write(gpu, 0, &state.buffers.shot_results.read(gpu, fired)?);
        let queries = Buffer::with(gpu, "queries", &schedule.queries)?;
        let log = Buffer::new(
            gpu,
            "log's entries",
            state.plan.log_capacity() + shots.len() - state.plan.shots.hits.len(),
        )?;
        let buffers = &mut state.buffers;
        (buffers.shot_hits, buffers.shot_results, buffers.shot_queries, buffers.log) =
            (hits, results, queries, log);
        state.plan.shots = schedule;
        self.stepper.bind_shots(state, ShotCaster::new(state, pipeline)?);
        Ok(())
    }
}
