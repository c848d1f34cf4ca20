//! What a host may want of a world after it is built.

use serde::{Deserialize, Serialize};

use super::event::{Action, Mode};
use super::spawn::Spawn;

/// Something that a world's kernels are compiled for only if it is needed, since each makes a step slower.
///
/// A builder works out what its own ragdolls, events and shots need. A host states what it will do later with
/// [`WorldBuilder::require`](crate::WorldBuilder::require).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Capability {
    /// [`World::apply`](crate::World::apply), for the actions that need none of the others.
    Commands,
    /// Bodies that are [`Mode::Controlled`].
    Controlled,
    /// Bodies that are [`Mode::Powered`].
    Powered,
    /// [`Action::Break`], [`Action::LetGo`] and [`Action::Shatter`].
    Breaking,
    /// A ragdoll's own gravity, stiffness, weight and kind of springs.
    Factors,
    /// [`Spawn::rigidity`].
    Rigidity,
    /// [`Spawn::health`], [`Action::Kill`] and dying.
    Damage,
    /// [`Spawn::impact_damage`].
    Impacts,
    /// [`Spawn::isolated`].
    Isolation,
}

impl Capability {
    /// What it takes to apply any [`Action`] but [`Action::Kill`].
    pub(crate) const OF_ACTIONS: [Self; 6] =
        [Self::Commands, Self::Controlled, Self::Powered, Self::Breaking, Self::Factors, Self::Rigidity];
}

impl Mode {
    fn need(self) -> Option<Capability> {
        match self {
            Self::Limp => None,
            Self::Powered => Some(Capability::Powered),
            Self::Controlled => Some(Capability::Controlled),
        }
    }
}

impl Action {
    /// Whether it does nothing to a ragdoll that can never be an agent.
    pub(crate) fn is_for_agents(&self) -> bool {
        use Action::*;
        matches!(self, Goal(_) | Route(_) | Flee(_) | Chase(_) | Grip(..) | Release(_) | KnockDown)
    }

    pub(crate) fn need(&self) -> Option<Capability> {
        match self {
            Self::Mode(change) => change.mode.need(),
            Self::Break(_) | Self::LetGo(_) | Self::Shatter { .. } => Some(Capability::Breaking),
            Self::GravityFactor(_) | Self::StiffnessFactor(_) | Self::Springs(_) => Some(Capability::Factors),
            Self::Kill => Some(Capability::Damage),
            Self::Rigidity(_) => Some(Capability::Rigidity),
            _ => None,
        }
    }
}

impl Spawn {
    /// Each comes with the words for the setting that calls for it.
    pub(crate) fn needs(&self) -> impl Iterator<Item = (Capability, &'static str)> {
        let settings = [
            (self.health.is_some(), Capability::Damage, "`health`"),
            (self.can_die(), Capability::Damage, "dying when blocked"),
            (self.impact_damage > 0.0, Capability::Impacts, "`impact_damage`"),
            (self.isolated, Capability::Isolation, "`isolated`"),
            (self.rigidity > 0.0, Capability::Rigidity, "`rigidity`"),
            (self.has_factors(), Capability::Factors, "a factor or a mass of its own"),
        ];
        let used = settings.into_iter().filter_map(|(is_used, need, words)| is_used.then_some((need, words)));
        self.mode.need().map(|need| (need, "its `mode`")).into_iter().chain(used)
    }
}
