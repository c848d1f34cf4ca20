//! Turns a `[[shot]]` into shots.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3};

use super::random::{Rng, Stream};
use crate::error::{Error, Result, check_range};
use crate::scene::parse::Entry;
use crate::scene::schema::ShotTable;
use crate::sim::{RagdollId, Shot};

const MAX_SHOTS: u32 = 1_000_000;
/// N s: about a rifle bullet's.
const DEFAULT_IMPULSE: f32 = 10.0;
const DEFAULT_DAMAGE: f32 = 25.0;

impl ShotTable {
    /// `can_hurt` is whether anything in the scene has health.
    pub(super) fn check(&self, can_hurt: bool, entry: &Entry<'_>) -> Result<()> {
        check_range("it", self.count(), 0..=MAX_SHOTS).map_err(|error| entry.key("count", error))?;
        entry.refuse(self.conflict(can_hurt))
    }

    /// `ids` are the scene's ragdolls, in spawn order.
    pub(super) fn shots(&self, ids: &[RagdollId], rng: Rng, entry: &Entry<'_>) -> Result<Vec<Shot>> {
        let find = |number: u32| {
            let cause = format!("there is no ragdoll {number}: the scene has {}, numbered from 0", ids.len());
            ids.get(number as usize).copied().ok_or_else(|| entry.key("shooter", Error::input(cause)))
        };
        let shooter = self.shooter.map(find).transpose()?;
        let shot = |index: usize| {
            let offset =
                [0, 1, 2].map(|axis| self.scatter.0[axis].0 * rng.signed(Stream::Position, 3 * index + axis));
            let origin = self.origin.0 + Vec3::from(offset).as_dvec3();
            let aim =
                self.target.map(|target| target.0 - origin).or(self.direction.map(|direction| direction.0));
            let at = self.at.0 + self.duration.0 * index as f32 / self.count() as f32;
            Shot {
                range: self.range.map_or(f32::INFINITY, f32::from),
                radius: self.radius.0,
                impulse: self.impulse.map_or(DEFAULT_IMPULSE, f32::from),
                damage: self.damage.map_or(DEFAULT_DAMAGE, f32::from),
                shooter,
                ..Shot::new(
                    at,
                    origin,
                    self.sample_cone(aim.unwrap_or(DVec3::Z).normalize_or(DVec3::Z).as_vec3(), rng, index),
                )
            }
        };
        Ok((0..self.count() as usize).map(shot).collect())
    }

    /// A direction drawn evenly from the cone about `aim`.
    fn sample_cone(&self, aim: Vec3, rng: Rng, index: usize) -> Vec3 {
        let [out, round] = [0, 1].map(|draw| rng.uniform(Stream::Heading, 2 * index + draw));
        let angle = 2.0 * (out.sqrt() * (0.5 * self.spread.0.to_radians()).sin()).asin();
        let aside = Quat::from_axis_angle(aim, TAU * round) * aim.any_orthonormal_vector();
        aim * angle.cos() + aside * angle.sin()
    }
}
