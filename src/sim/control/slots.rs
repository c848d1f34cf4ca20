//! Who is in each slot. Ragdolls that come and go while a world runs each take a slot that was made for their rig.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::sim::definition::{RagdollId, RigId, Spawn};
use crate::sim::pack::Plan;

/// What changes of a slot.
#[derive(Clone, Copy)]
pub(crate) struct Occupant {
    /// How many ragdolls have been removed from it.
    pub(crate) generation: u32,
    pub(crate) crowd: u32,
    pub(crate) is_vacant: bool,
}

/// A slot's rig, whether it has room for a host's poses, and its index.
type Vacancy = (RigId, bool, u32);

#[derive(Clone)]
pub(crate) struct Slots {
    occupants: Vec<Occupant>,
    /// A slot is vacant from when its ragdoll is removed, and is here from the step after.
    free: BTreeSet<Vacancy>,
}

impl Slots {
    pub(crate) fn new(plan: &Plan, occupants: Vec<Occupant>) -> Self {
        let vacant = (0..occupants.len()).filter(|&index| occupants[index].is_vacant);
        Self { free: vacant.map(|index| vacancy(plan, index)).collect(), occupants }
    }

    pub(crate) fn of_spawns(plan: &Plan, spawns: &[Spawn]) -> Self {
        let occupant =
            |spawn: &Spawn| Occupant { generation: 0, crowd: spawn.crowd, is_vacant: spawn.is_spare };
        Self::new(plan, spawns.iter().map(occupant).collect())
    }

    pub(crate) fn occupant(&self, index: usize) -> Occupant {
        self.occupants[index]
    }

    pub(crate) fn id_of(&self, index: usize) -> RagdollId {
        RagdollId(index as u32, self.occupants[index].generation)
    }

    /// Whoever has a slot, or else had it last.
    pub(crate) fn last_id_of(&self, index: usize) -> RagdollId {
        let Occupant { generation, is_vacant, .. } = self.occupants[index];
        RagdollId(index as u32, generation.wrapping_sub(is_vacant.into()))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = RagdollId> {
        (0..self.occupants.len())
            .filter(|&index| !self.occupants[index].is_vacant)
            .map(|index| self.id_of(index))
    }

    /// The slot of a handle that is still good.
    pub(crate) fn index_of(&self, id: RagdollId) -> Result<usize> {
        match self.occupants.get(id.index()) {
            Some(occupant) if occupant.generation != id.1 => {
                Err(Error::input(format!("the handle of ragdoll {} is stale: it was removed", id.0)))
            }
            Some(occupant) if !occupant.is_vacant => Ok(id.index()),
            _ => Err(Error::input(format!("this world has no ragdoll {}", id.0))),
        }
    }

    pub(crate) fn free_for(&self, spawn: &Spawn) -> impl Iterator<Item = usize> {
        let fitting = (spawn.rig, spawn.host_posed, 0)..=(spawn.rig, true, u32::MAX);
        self.free.range(fitting).map(|vacancy| vacancy.2 as usize)
    }

    pub(crate) fn find_free(&self, spawn: &Spawn) -> Result<usize> {
        self.free_for(spawn).next().ok_or_else(|| {
            Error::input(format!(
                "there is no free slot for rig {}; reserve more, or remove a ragdoll and step first",
                spawn.rig.index()
            ))
        })
    }

    pub(crate) fn occupy(&mut self, plan: &Plan, index: usize, crowd: u32) -> RagdollId {
        self.free.remove(&vacancy(plan, index));
        self.occupants[index] = Occupant { crowd, is_vacant: false, ..self.occupants[index] };
        self.id_of(index)
    }

    /// Makes its ragdoll's handle stale.
    pub(crate) fn vacate(&mut self, index: usize) {
        let occupant = &mut self.occupants[index];
        (occupant.is_vacant, occupant.generation) = (true, occupant.generation.wrapping_add(1));
    }

    /// Lets a vacant slot be taken.
    pub(crate) fn release(&mut self, plan: &Plan, index: usize) {
        self.free.insert(vacancy(plan, index));
    }
}

fn vacancy(plan: &Plan, index: usize) -> Vacancy {
    (plan.ragdolls[index].rig, plan.ragdolls[index].host_poses.is_some(), index as u32)
}
