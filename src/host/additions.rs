//! What a host has added to a scene's world. A snapshot holds it beside the scene.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::error::{Result, check_range};
use crate::gpu::Gpu;
use crate::sim::{Capability, MAX_SHOTS, Shot, World, WorldBuilder};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Additions {
    pub(super) needs: Needs,
    pub(super) shots: Vec<AddedShot>,
    /// For each slot that the host has filled.
    pub(super) members: BTreeMap<usize, AddedMember>,
    /// How many it has spawned. Each draws its variation from its own number.
    pub(super) draws: u64,
}

/// What the world is built for besides its scene.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Needs {
    pub(super) capabilities: BTreeSet<Capability>,
    pub(super) own_actions: bool,
    pub(super) spawns: bool,
    pub(super) shots: bool,
    /// The bits of each point's coordinates, which JSON would round.
    routes: Vec<Vec<[u64; 3]>>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(super) struct AddedMember {
    pub(super) crowd: usize,
    pub(super) place: toml::Value,
    pub(super) draw: u64,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(super) struct AddedShot {
    pub(super) at: f32,
    /// Its origin and direction, and then its impulse, damage, radius and range, each as the bits of an `f64`.
    pub(super) numbers: [u64; 10],
}

impl AddedShot {
    pub(super) fn shot(&self) -> Shot {
        let numbers = self.numbers.map(f64::from_bits);
        let [.., impulse, damage, radius, range] = numbers.map(|number| number as f32);
        let direction = DVec3::from_slice(&numbers[3..]).normalize_or_zero().as_vec3();
        Shot { impulse, damage, radius, range, ..Shot::new(self.at, DVec3::from_slice(&numbers), direction) }
    }
}

impl Needs {
    pub(super) fn add_route(&mut self, points: &[DVec3]) {
        let route: Vec<[u64; 3]> = points.iter().map(|point| point.to_array().map(f64::to_bits)).collect();
        if !self.routes.contains(&route) {
            self.routes.push(route);
        }
    }
}

impl Additions {
    /// Whether one world serves both.
    pub(super) fn builds_like(&self, other: &Self) -> bool {
        self.needs == other.needs && self.shots == other.shots
    }

    /// The scene's world with these, before its first step.
    pub(super) fn build(&self, scenes: &WorldBuilder, gpu: &Gpu) -> Result<World> {
        let (Needs { capabilities, own_actions, spawns, shots, routes }, mut builder) =
            (&self.needs, scenes.clone());
        builder.require(capabilities.iter().copied());
        if *own_actions {
            builder.allow_own_actions();
        }
        if *spawns {
            builder.allow_spawns();
        }
        for route in routes {
            builder.add_route(
                &route.iter().map(|bits| bits.map(f64::from_bits).into()).collect::<Vec<DVec3>>(),
            )?;
        }
        if *shots {
            builder.allow_shots()?;
        }
        let mut world = builder.build(gpu)?;
        if *shots {
            schedule_shots(&mut world, scenes, &self.shots)?;
        }
        Ok(world)
    }
}

/// Gives a world that takes shots the scene's and then these, of which it has none or the first few.
pub(super) fn schedule_shots(world: &mut World, scenes: &WorldBuilder, added: &[AddedShot]) -> Result<()> {
    let own = scenes.shots().iter().cloned().chain([WorldBuilder::idle_shot(world.origin())]);
    let all: Vec<Shot> = own.chain(added.iter().map(AddedShot::shot)).collect();
    check_range("the number of shots", all.len(), 0..=MAX_SHOTS)?;
    all.iter().try_for_each(Shot::validate)?;
    world.extend_shots(&all)
}
