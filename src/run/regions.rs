//! Counts what has ended outside each of a scene's regions.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Serialize;

use crate::error::Result;
use crate::scene::Scene;
use crate::sim::{Region, World};

/// What is outside a region at the end. A body is where its bone's origin is, and a lost ragdoll is outside
/// every region.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Outside {
    /// Bodies.
    pub bodies: u64,
    /// Ragdolls that have such a body.
    pub ragdolls: u64,
    /// The index of the first such ragdoll.
    #[serde(skip)]
    pub(super) first: Option<usize>,
}

pub(super) fn count_outside(scene: &Scene, world: &mut World) -> Result<BTreeMap<String, Outside>> {
    let mut counts: Vec<_> =
        scene.regions().map(|(name, region)| (name, region, Outside::default())).collect();
    let mut number = 0;
    if !counts.is_empty() {
        let size_of = |ragdoll: usize| world.rig(world.rigs_of(ragdoll).0).bodies.len();
        let sizes: Vec<usize> = (0..world.ragdoll_count()).map(size_of).collect();
        world.visit_states(|ragdoll| {
            for (_, region, outside) in &mut counts {
                let strays = ragdoll.bodies.iter().filter(|body| !holds(region, body.position)).count();
                let bodies = ragdoll.loss.map_or(strays, |_| sizes[number]) as u64;
                outside.bodies += bodies;
                outside.ragdolls += bodies.min(1);
                outside.first = outside.first.or((bodies > 0).then_some(number));
            }
            number += 1;
            Ok(())
        })?;
    }
    Ok(counts.into_iter().map(|(name, _, outside)| (name.to_owned(), outside)).collect())
}

fn holds(region: &Region, point: DVec3) -> bool {
    match *region {
        Region::Ball(centre, radius) => centre.distance(point) <= radius.into(),
        Region::Box(low, high) => point.cmpge(low).all() && point.cmple(high).all(),
    }
}
