//! Stands the members of a crowd with `on_level` on the level.

use glam::{DVec3, Vec3};

use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::level::Level;
use crate::rig::Rig;
use crate::scene::schema::{Finite, OnLevel};
use crate::sim::Spawn;

/// What a crowd with `on_level` stands on.
#[derive(Clone, Copy)]
pub(super) struct Floor<'a> {
    pub(super) level: &'a Level,
    pub(super) has_ground: bool,
    pub(super) keys: OnLevel,
}

impl Floor<'_> {
    fn height_under(&self, point: DVec3) -> Option<f64> {
        let of_level = match self.keys.below {
            Some(Finite(below)) => {
                let [lowest, highest] = self.level.bounds().map(|corner| corner.y);
                let start = f64::from(below).min(highest + 1.0);
                let hit = self.level.cast_ray(point.with_y(start), Vec3::NEG_Y, start - lowest + 1.0);
                hit.map(|hit| start - hit.distance)
            }
            None => self.level.height_at(point.x, point.z),
        };
        of_level.into_iter().chain(self.has_ground.then_some(0.0)).reduce(f64::max)
    }

    /// The height under a spawn's origin, which is what a walking character follows.
    pub(super) fn under_origin(&self, spawn: &Spawn) -> Result<f64> {
        self.height_under(spawn.position).ok_or_else(|| nothing_under(spawn))
    }

    /// How far a spawn must rise for all its bodies to be `clearance` above the surface, so that on a slope no limb
    /// starts inside it.
    pub(super) fn lift(&self, spawn: &Spawn, rig: &Rig, clearance: f64) -> Result<f64> {
        let turned = Pose::new(Vec3::ZERO, spawn.rotation);
        let soles = rig.bodies.iter().filter(|body| !body.colliders.is_empty()).flat_map(|body| {
            let [low, high] = body.bounds_at(turned * body.rest);
            [low, low.with_x(high.x), low.with_z(high.z), high, low.midpoint(high)].map(|at| at.with_y(low.y))
        });
        let lifts = soles.filter_map(|sole| {
            let point = spawn.position + (sole * spawn.scale).as_dvec3();
            Some(self.height_under(point)? + clearance - point.y)
        });
        lifts.reduce(f64::max).ok_or_else(|| nothing_under(spawn))
    }
}

fn nothing_under(spawn: &Spawn) -> Error {
    let DVec3 { x, z, .. } = spawn.position;
    Error::input(format!(
        "it has `on_level`, and there is no level or ground under the member at x = {x:.2}, z = {z:.2}"
    ))
}
