//! Finds whether any ragdoll took part in a run, since figures over none would pass any bound.

use crate::error::Result;
use crate::scene::{Presence, Scene};
use crate::sim::{Figures, World};

/// Considers the members of the scene's crowds or, if it has none, its props.
pub(super) fn presence(scene: &Scene, figures: &Figures, world: &mut World) -> Result<Presence> {
    let members = if scene.count() > 0 { scene.count() } else { figures.ragdolls };
    if figures.present > figures.ragdolls.saturating_sub(members) {
        return Ok(Presence::Present);
    }
    let (mut most, mut number) = (Presence::Nobody, 0);
    world.visit_states(|ragdoll| {
        if number < members && !ragdoll.bodies.is_empty() {
            most = Presence::Present;
        }
        number += 1;
        Ok(())
    })?;
    world.visit_outcomes(|outcome| {
        if (outcome.ragdoll.index() as u64) < members && (outcome.lost || outcome.place.is_some()) {
            most = most.max(if outcome.lost { Presence::Lost } else { Presence::Removed });
        }
        Ok(())
    })?;
    Ok(most)
}
