//! One thing that the user does to a world, in a form that can be done again.

use crate::error::{Error, Result};
use crate::sim::{Action, BodyState, PROJECTILES, Selection, World};

#[derive(Clone)]
pub(super) enum Poke {
    Apply(Selection, Vec<Action>),
    /// The number of spheres that were fired before it, and how it starts. The oldest is used again.
    Fire(usize, BodyState),
}

impl Poke {
    pub(super) fn on(whom: impl Into<Selection>, actions: impl IntoIterator<Item = Action>) -> Self {
        Self::Apply(whom.into(), actions.into_iter().collect())
    }

    /// The world must allow pokes.
    pub(super) fn apply(&self, world: &mut World) -> Result<()> {
        match self {
            Self::Apply(selection, actions) => world.apply(selection.clone(), actions.clone()),
            Self::Fire(earlier, state) => {
                let sphere = world.ragdoll_id(world.ragdoll_count() - PROJECTILES + earlier % PROJECTILES);
                let sphere = sphere.ok_or_else(|| Error::input("this world has no spheres"))?;
                world.set_body(sphere, 0, *state)?;
                world.apply(sphere, [Action::Spawn])
            }
        }
    }
}
