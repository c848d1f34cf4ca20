//! Ragdolls that come and go while a world runs. Each takes a slot that was made for its rig.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use super::builder::{RagdollId, RigId, WorldBuilder};
use super::clips::{first_host_poses, pose_rows};
use super::layout::{self, BODY_INDEX_BITS, Mark, NONE, Record};
use super::plan::{PlacedRagdoll, Plan};
use super::spawn::Spawn;
use super::templates::lane_count;
use super::world::World;
use crate::error::{Error, Result, check_range};

/// The empty slots: each one's rig, whether it has room for a host's poses, and its index.
pub(super) type Vacancies = BTreeSet<(RigId, bool, u32)>;

impl WorldBuilder {
    /// Makes room for `count` ragdolls that [`World::spawn`] adds later, and lets [`World::remove`] be used.
    ///
    /// `like` gives their rig, and about where they will be. The kernels are compiled for what it uses, such as
    /// its mode, health or factors, so it should use all that the later ones will.
    pub fn reserve(&mut self, like: Spawn, count: usize) -> Result<()> {
        check_range("the number of ragdolls to reserve", count, 0..=1 << BODY_INDEX_BITS)?;
        self.check_spawn(&like).map_err(|error| error.at("the reserved ragdolls"))?;
        self.takes_spawns = true;
        self.spawns.extend(std::iter::repeat_n(Spawn { is_spare: true, ..like }, count));
        Ok(())
    }
}

impl Plan {
    pub(super) fn id_of(&self, index: usize) -> RagdollId {
        RagdollId(index as u32, self.ragdolls[index].generation)
    }

    /// Whoever has a slot, or else had it last.
    pub(super) fn last_id_of(&self, index: usize) -> RagdollId {
        let ragdoll = self.ragdolls[index];
        RagdollId(index as u32, ragdoll.generation.wrapping_sub(ragdoll.is_vacant.into()))
    }

    pub(super) fn placed(&self, id: RagdollId) -> Result<PlacedRagdoll> {
        match self.ragdolls.get(id.index()) {
            Some(&ragdoll) if ragdoll.generation == id.1 && !ragdoll.is_vacant => Ok(ragdoll),
            Some(ragdoll) if ragdoll.generation != id.1 => {
                Err(Error::input(format!("the handle of ragdoll {} is stale: it was removed", id.0)))
            }
            _ => Err(Error::input(format!("this world has no ragdoll {}", id.0))),
        }
    }

    pub(super) fn vacancies(&self) -> Vacancies {
        let vacant = (0..self.ragdolls.len()).filter(|&index| self.ragdolls[index].is_vacant);
        vacant.map(|index| self.vacancy(index)).collect()
    }

    pub(super) fn vacancy(&self, index: usize) -> (RigId, bool, u32) {
        (self.ragdolls[index].rig, self.ragdolls[index].host_poses.is_some(), index as u32)
    }
}

impl World {
    /// Adds a ragdoll at the start of the next step. It waits for the GPU only to empty a log that is nearly full. It takes a slot that
    /// [`WorldBuilder::reserve`] made for its rig, or that [`World::remove`] freed before the last step.
    ///
    /// Events apply to it, but for those whose time has come already and those that list ragdolls.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<RagdollId> {
        self.check_takes_spawns()?;
        let rig = self.plan.rigs.get(spawn.rig.index());
        let rig = rig.ok_or_else(|| Error::input("the ragdoll's rig is of another world"))?;
        spawn.validate(&rig.rig, rig.longest_body, &rig.clips.animation)?;
        self.plan.features.check_covers(&spawn)?;
        if self.plan.to_fixed(spawn.position).is_none() {
            return Err(Error::input(format!("{} is beyond the world's edge", spawn.position)));
        }
        let fitting = (spawn.rig, spawn.host_posed, 0)..=(spawn.rig, true, u32::MAX);
        let vacancy = *self.vacancies.range(fitting).next().ok_or_else(|| {
            Error::input(format!(
                "there is no free slot for rig {}; reserve more, or remove a ragdoll and step first",
                spawn.rig.index()
            ))
        })?;
        let index = vacancy.2 as usize;
        self.make_room_in_log(self.plan.most_logged(self.plan.ragdolls[index]))?;
        self.fill_slot(index, &spawn)?;
        self.vacancies.remove(&vacancy);
        let ragdoll = &mut self.plan.ragdolls[index];
        (ragdoll.is_vacant, ragdoll.crowd) = (false, spawn.crowd);
        Ok(self.plan.id_of(index))
    }

    /// Takes a ragdoll out in the next step, waking what it held up. Its handle is refused from now on.
    pub fn remove(&mut self, id: RagdollId) -> Result<()> {
        self.check_takes_spawns()?;
        self.plan.placed(id)?;
        let ragdoll = &mut self.plan.ragdolls[id.index()];
        (ragdoll.is_vacant, ragdoll.generation) = (true, ragdoll.generation.wrapping_add(1));
        self.commands.removed.push(id);
        Ok(())
    }

    /// Whether a handle is still good. It stays so until [`World::remove`], even if its ragdoll is lost.
    pub fn contains(&self, id: RagdollId) -> bool {
        self.plan.placed(id).is_ok()
    }

    /// A good handle for each ragdoll.
    pub fn ragdolls(&self) -> impl Iterator<Item = RagdollId> {
        let taken = self.plan.ragdolls.iter().enumerate().filter(|(_, ragdoll)| !ragdoll.is_vacant);
        taken.map(|(index, _)| self.plan.id_of(index))
    }

    fn check_takes_spawns(&self) -> Result<()> {
        let refusal = || Error::input("this world's ragdolls are fixed; call `reserve` on its builder");
        self.plan.script.takes_spawns.then_some(()).ok_or_else(refusal)
    }

    /// Overwrites all that the slot's last ragdoll left.
    fn fill_slot(&mut self, index: usize, spawn: &Spawn) -> Result<()> {
        let ragdoll = self.plan.ragdolls[index];
        let mut block = self.empty_block(self.workgroup_of(ragdoll));
        let mut whole = self.pack(&mut block, ragdoll, spawn)?;
        whole.flags |= layout::LATECOMER;
        let (plan, overwrites) = (&self.plan, &mut self.commands.overwrites);
        let rig = &plan.rig(ragdoll).rig;
        let (first, count) = (ragdoll.first_lane - block.first_lane, lane_count(rig));
        let bodies = &mut block.bodies[first..][..count];
        if !spawn.waits() {
            bodies.iter_mut().for_each(|body| body.info |= layout::MOVING);
        }
        for copy in ["bodies", "next_bodies"] {
            overwrites.add((copy, 0), ragdoll.first_lane, bodies);
        }
        let marks: Vec<Mark> =
            bodies.iter().map(|body| Mark { position: body.position, ..Mark::zeroed() }).collect();
        overwrites.add(("marks", 0), ragdoll.first_lane, &marks);
        let (page, first_slot) = plan.slots_of(block.first_lane / plan.lanes);
        for slot in (0..plan.planes.count).map(|plane| plan.slot(first, plane)) {
            overwrites.add(("own", page), first_slot + slot, &block.slots[slot..][..count]);
        }
        match ragdoll.host_poses.filter(|_| spawn.host_posed) {
            Some(row) => overwrites.add(("clips", 0), row as usize, &pose_rows(first_host_poses(rig, spawn))),
            None => whole.host_poses = NONE,
        }
        overwrites.add(("ragdolls", 0), index, &[whole]);
        overwrites.add(("records", 0), index, &[Record::zeroed()]);
        overwrites.add(
            ("fired", 0),
            index * plan.script.fired_words(),
            &plan.script.fired_before(self.steps),
        );
        Ok(())
    }
}
