//! The changes that wait for a session's next step.
//!
//! A session starts as the world that `throng run` builds, so it gives the same bits at the same cost. A change that
//! needs more moves the state into a world that has it, where the changes that were waiting are made again.

use std::collections::BTreeSet;

use super::additions::{Additions, Needs};
use super::session::Session;
use crate::error::Result;
use crate::geometry::Pose;
use crate::sim::{Action, Capability, Checkpoint, RagdollId, Selection, Spawn, World};

pub(super) enum Change {
    Apply(Vec<RagdollId>, Vec<Action>),
    /// Ragdolls of one rig, each with its own numbers for the same kinds of action.
    ApplyEach(Vec<(RagdollId, Vec<Action>)>),
    SetTargets(RagdollId, Vec<Pose>),
    /// Each comes with the order that it starts with, which as an event at the scene's start it would miss.
    Spawn(Vec<Spawn>, Option<Action>),
    Reset(Vec<(RagdollId, Spawn)>, Option<Action>),
    Remove(Vec<RagdollId>),
}

pub(super) struct Waiting {
    before: Checkpoint,
    changes: Vec<Change>,
}

impl Change {
    fn add_needs(&self, needs: &mut Needs) {
        let actions: &[Action] = match self {
            Self::Apply(_, actions) => actions,
            Self::ApplyEach(each) => each.first().map_or(&[], |first| &first.1),
            Self::Spawn(_, order) | Self::Reset(_, order) => order.as_slice(),
            Self::SetTargets(..) | Self::Remove(_) => &[],
        };
        needs.own_actions |= matches!(self, Self::ApplyEach(_));
        needs.spawns |= matches!(self, Self::Spawn(..) | Self::Reset(..) | Self::Remove(_));
        for action in actions {
            needs.capabilities.extend(action.need().into_iter().chain([Capability::Commands]));
            if let Action::Route(points) = action {
                needs.add_route(points);
            }
        }
    }

    /// Leaves out some ragdolls, by their slots, if it is an action. It is `None` if nobody is left.
    fn sparing(mut self, slots: &BTreeSet<usize>) -> Option<Self> {
        match &mut self {
            Self::Apply(ids, _) => ids.retain(|id| !slots.contains(&id.index())),
            Self::ApplyEach(each) => each.retain(|own| !slots.contains(&own.0.index())),
            _ => {}
        }
        (!matches!(&self, Self::Apply(ids, _) if ids.is_empty())).then_some(self)
    }

    /// Returns the ragdolls that it adds.
    fn make(&self, world: &mut World) -> Result<Vec<RagdollId>> {
        let (added, order) = match self {
            Self::Apply(ids, actions) => {
                (world.apply(selection_of(ids), actions.clone()).map(|()| Vec::new())?, &None)
            }
            Self::ApplyEach(each) => (world.apply_each(each.clone()).map(|()| Vec::new())?, &None),
            Self::SetTargets(id, poses) => (world.set_targets(*id, poses).map(|()| Vec::new())?, &None),
            Self::Remove(ids) => {
                (ids.iter().try_for_each(|&id| world.remove(id)).map(|()| Vec::new())?, &None)
            }
            Self::Spawn(spawns, order) => (world.spawn_all(spawns)?, order),
            Self::Reset(starts, order) => {
                (starts.iter().map(|(id, spawn)| world.respawn(*id, spawn)).collect::<Result<_>>()?, order)
            }
        };
        order
            .iter()
            .filter(|_| !added.is_empty())
            .try_for_each(|order| world.apply(selection_of(&added), [order.clone()]))?;
        Ok(added)
    }
}

fn selection_of(ids: &[RagdollId]) -> Selection {
    Selection { ragdolls: Some(ids.to_vec()), ..Selection::default() }
}

impl Session {
    /// Makes all of the changes or none, and returns the ragdolls that they add.
    pub(super) fn change(&mut self, changes: Vec<Change>) -> Result<Vec<RagdollId>> {
        let mut needs = self.additions.needs.clone();
        changes.iter().for_each(|change| change.add_needs(&mut needs));
        self.require(needs)?;
        let world = &mut self.world;
        let waiting =
            self.waiting.get_or_insert_with(|| Waiting { before: world.checkpoint(), changes: Vec::new() });
        match changes.iter().map(|change| change.make(world)).collect::<Result<Vec<_>>>() {
            Ok(added) => {
                waiting.changes.extend(changes);
                Ok(added.concat())
            }
            Err(error) => {
                world.roll_back(&waiting.before);
                waiting.changes.iter().try_for_each(|change| change.make(world).map(drop)).and(Err(error))
            }
        }
    }

    /// Takes back the actions that some ragdolls have been given for the next step.
    pub(super) fn cancel_actions(&mut self, ids: &[RagdollId]) -> Result<()> {
        let Some(Waiting { before, changes }) = self.waiting.take() else { return Ok(()) };
        let slots: BTreeSet<usize> = ids.iter().map(|id| id.index()).collect();
        self.world.roll_back(&before);
        self.change(changes.into_iter().filter_map(|change| change.sparing(&slots)).collect()).map(drop)
    }

    pub(super) fn require(&mut self, needs: Needs) -> Result<()> {
        if needs == self.additions.needs {
            return Ok(());
        }
        let waiting = self.waiting.take();
        waiting.iter().for_each(|waiting| self.world.roll_back(&waiting.before));
        let additions = Additions { needs, ..self.additions.clone() };
        // It warns only that the kernels are others.
        let moved = self.world.snapshot().and_then(|snapshot| self.adopt(additions, &snapshot));
        waiting.map(|waiting| self.change(waiting.changes)).transpose()?;
        moved.map(drop)
    }
}
