//! What a host does to a running world.

use super::World;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::sim::definition::{Action, Capability, Event, RagdollId, Selection, Spawn};
use crate::sim::state::BodyState;

impl World {
    /// Whether its kernels were compiled for something.
    pub fn has(&self, capability: Capability) -> bool {
        self.state.plan.features.has(capability)
    }

    /// Does something to some ragdolls at the start of the next step, after that step's events.
    ///
    /// The world must have [`Capability::Commands`], and whatever the actions need besides.
    /// A step has room for about a thousand calls; one call can select any number of ragdolls.
    pub fn apply(
        &mut self,
        selection: impl Into<Selection>,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<()> {
        let command = Event { selection: selection.into(), ..Event::at(0.0, actions) };
        self.commands.add(&self.state.plan, &self.slots, &command, &[])
    }

    /// Gives a [`host_posed`](Spawn::host_posed) ragdoll its animated pose for the end of the next step:
    /// that of each body's bone, in its owner's model space. It does not wait for the GPU.
    pub fn set_targets(&mut self, id: RagdollId, bones: &[Pose]) -> Result<()> {
        let index = self.slots.index_of(id)?;
        self.commands
            .set_targets(&self.state.plan, index, bones)
            .map_err(|error| error.at(format!("ragdoll {index}")))
    }

    /// Puts one body somewhere, with a velocity. Its joints pull it back if they must, and every sleeper wakes.
    /// It waits for the steps in flight.
    pub fn set_body(&mut self, id: RagdollId, body: usize, state: BodyState) -> Result<()> {
        let index = self.slots.index_of(id)?;
        self.finish()?;
        let (plan, ragdoll) = (&self.state.plan, self.state.plan.ragdolls[index]);
        let mut block = self.state.read_block(plan.workgroup_of(ragdoll))?;
        let frames = &plan.rigs[block.ragdolls[index - block.first_ragdoll].rig as usize].mass_frames;
        let &frame =
            frames.get(body).ok_or_else(|| Error::input(format!("ragdoll {index} has no body {body}")))?;
        block.place_body(plan, ragdoll.first_lane + body, frame, state);
        self.state.write_block(&block);
        self.commands.wakes_all = true;
        Ok(())
    }

    /// Adds a ragdoll at the start of the next step. It takes a slot that
    /// [`WorldBuilder::reserve`](crate::WorldBuilder::reserve) made for its rig, or that [`World::remove`] freed before
    /// the last step. It waits for the GPU only to empty a log that is nearly full.
    ///
    /// Events apply to it, but for those whose time has come already and those that list ragdolls.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<RagdollId> {
        self.check_spawn(&spawn)?;
        let index = self.slots.find_free(&spawn)?;
        self.put_in_slot(index, &spawn)
    }

    pub(super) fn put_in_slot(&mut self, index: usize, spawn: &Spawn) -> Result<RagdollId> {
        let entries = self.state.plan.max_log_entries(self.state.plan.ragdolls[index]);
        if !self.log.has_room_for(entries) {
            self.fetch_log()?;
        }
        self.log.promise(entries);
        self.commands.log_entries += entries;
        self.commands.host_writes.add_spawn(
            &self.state.plan,
            self.slots.id_of(index),
            spawn,
            self.state.steps,
        )?;
        Ok(self.slots.occupy(&self.state.plan, index, spawn.crowd))
    }

    /// Takes a ragdoll out in the next step, waking what it held up. Its handle is refused from now on.
    pub fn remove(&mut self, id: RagdollId) -> Result<()> {
        self.check_takes_spawns()?;
        self.slots.vacate(self.slots.index_of(id)?);
        self.commands.removed.push(id);
        Ok(())
    }

    /// `next` gives the bodies of each ragdoll in turn. The world is fit only to be drawn afterwards.
    #[cfg(feature = "window")]
    pub(crate) fn show_poses(&mut self, next: impl FnMut() -> Result<Vec<BodyState>>) -> Result<()> {
        self.finish()?;
        self.state.show_poses(next)
    }

    fn check_takes_spawns(&self) -> Result<()> {
        let refusal = || Error::input("this world's ragdolls are fixed; call `reserve` on its builder");
        self.state.plan.event_table.takes_spawns.then_some(()).ok_or_else(refusal)
    }

    pub(super) fn check_spawn(&self, spawn: &Spawn) -> Result<()> {
        self.check_takes_spawns()?;
        let plan = &self.state.plan;
        let rig = plan
            .rigs
            .get(spawn.rig.index())
            .ok_or_else(|| Error::input("the ragdoll's rig is of another world"))?;
        spawn.validate(&rig.rig, rig.longest_body, &rig.clips.animation)?;
        plan.features.check_spawn(spawn)?;
        let outside = || Error::input(format!("{} is beyond the world's edge", spawn.position));
        plan.to_fixed(spawn.position).map(drop).ok_or_else(outside)
    }
}
