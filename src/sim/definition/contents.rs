//! All that a world starts with.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;

use super::animation::Animation;
use super::capability::Capability;
use super::event::{Action, Event};
use super::ids::RigId;
use super::settings::WorldSettings;
use super::shot::Shot;
use super::spawn::Spawn;
use crate::error::{Error, Result};
use crate::level::Level;
use crate::rig::Rig;
use crate::sim::layout::WORLD_EDGE;

/// What a [`WorldBuilder`](crate::WorldBuilder) has gathered, each part of which has been validated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub(crate) settings: WorldSettings,
    pub(crate) rigs: Vec<Rig>,
    /// For each rig.
    pub(crate) animations: Vec<Arc<Animation>>,
    /// Each living rig with its dead one.
    pub(crate) dead_rigs: Vec<[RigId; 2]>,
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) levels: Vec<Level>,
    pub(crate) events: Vec<Event>,
    pub(crate) shots: Vec<Shot>,
    /// Those of its events, and those that the host has given. No two are alike.
    pub(crate) routes: Vec<Vec<DVec3>>,
    /// What the host has asked for.
    pub(crate) required: BTreeSet<Capability>,
    pub(crate) takes_spawns: bool,
    /// The actions of its own that a step has room for, for each ragdoll.
    pub(crate) own_actions: usize,
}

impl Definition {
    /// What the host has asked for, and what the ragdolls and events need.
    pub(crate) fn capabilities(&self) -> BTreeSet<Capability> {
        let of_spawns = self.spawns.iter().flat_map(Spawn::needs).map(|(need, _)| need);
        let of_events = self.events.iter().flat_map(|event| &event.actions).filter_map(Action::need);
        let mut all = self.required.clone();
        all.extend(of_spawns.chain(of_events));
        all
    }

    /// Its names are looked up in the rigs of the ragdolls that it selects.
    pub(crate) fn check_event(&self, event: &Event) -> Result<()> {
        event.validate_numbers()?;
        let rigs = event.selection.rigs(self.spawns.len(), |index| self.rig_and_crowd(index))?;
        event.rigs_that_fit(rigs, |rig| (&self.rigs[rig as usize], &*self.animations[rig as usize])).map(drop)
    }

    pub(crate) fn rig_and_crowd(&self, ragdoll: usize) -> (RigId, u32) {
        (self.spawns[ragdoll].rig, self.spawns[ragdoll].crowd)
    }

    /// The centre of the levels and the ragdolls' starting places, in whole metres. With a ground, its height is the ground's.
    pub(crate) fn origin(&self) -> Result<DVec3> {
        let mut positions =
            self.spawns.iter().map(|spawn| spawn.position).chain(self.levels.iter().flat_map(Level::bounds));
        let first = positions.next().unwrap_or_default();
        let (low, high) = positions.fold((first, first), |(low, high), at| (low.min(at), high.max(at)));
        let mut origin = low.midpoint(high).round();
        if self.settings.ground {
            origin.y = 0.0;
        }
        let farthest = (high - origin).max(origin - low).max_element();
        if farthest > f64::from(WORLD_EDGE) {
            return Err(Error::input(format!(
                "a ragdoll or a level is {farthest:.0} m from the centre of the scene, and the world ends {WORLD_EDGE} m from there"
            )));
        }
        Ok(origin)
    }
}
