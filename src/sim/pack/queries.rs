//! Packs queries, and the schedule of a world's shots.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{DVec3, Quat, Vec3};

use super::colliders::core_of;
use crate::error::{Error, Result};
use crate::sim::definition::{Form, Query, Shot, WorldSettings};
use crate::sim::layout::{self, NONE, ShotHit, WORLD_EDGE, to_fixed};

/// `origin` is the world's.
pub(crate) fn pack_query(query: &Query, origin: DVec3) -> Result<layout::Query> {
    query.validate()?;
    let outside = || {
        Error::input(format!(
            "it starts outside the world, which ends {WORLD_EDGE} m from the scene's centre"
        ))
    };
    let mut packed = layout::Query {
        origin: to_fixed(origin, query.origin).ok_or_else(outside)?,
        direction: Vec3::Y,
        rotation: Quat::IDENTITY,
        core: NONE,
        collider_set: query.set as u32,
        layers: query.layers,
        ignored: query.ignore.map_or(NONE, |id| id.0),
        ..layout::Query::zeroed()
    };
    match query.form {
        Form::Cast { direction, range, radius } => {
            packed.direction = direction.as_dvec3().normalize().as_vec3();
            // Farther than this, the difference of two fixed-point positions would wrap.
            (packed.range, packed.radius) = (range.min(WORLD_EDGE), radius);
        }
        Form::Overlap { ref shape, rotation } => {
            packed.rotation = rotation.normalize();
            (packed.core, packed.size, packed.radius) = core_of(shape);
        }
    }
    Ok(packed)
}

/// A world's shots, by due step and then by number.
#[derive(Default)]
pub(crate) struct ShotSchedule {
    pub(crate) numbers: Vec<usize>,
    pub(crate) queries: Vec<layout::Query>,
    /// As they are before they are fired.
    pub(crate) hits: Vec<ShotHit>,
}

impl ShotSchedule {
    pub(crate) fn new(shots: &[Shot], settings: &WorldSettings, origin: DVec3) -> Result<Self> {
        let step = |number: usize| settings.steps_in(shots[number].at);
        let mut numbers: Vec<usize> = (0..shots.len()).collect();
        numbers.sort_by_key(|&number| step(number));
        let mut schedule = Self::default();
        for &number in &numbers {
            let shot = &shots[number];
            let query =
                pack_query(&shot.query(), origin).map_err(|error| error.at(format!("shot {number}")))?;
            schedule.queries.push(query);
            schedule.hits.push(ShotHit {
                ragdoll: NONE,
                impulse: query.direction * shot.impulse,
                damage: shot.damage,
                step: step(number),
                ..ShotHit::zeroed()
            });
        }
        Ok(Self { numbers, ..schedule })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    pub(crate) fn due_in(&self, step: u32) -> Range<usize> {
        self.hits.partition_point(|hit| hit.step < step)..self.hits.partition_point(|hit| hit.step <= step)
    }
}
