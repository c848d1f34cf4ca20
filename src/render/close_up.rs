//! Placing the camera close to one ragdoll.

use glam::{DVec3, Quat, Vec3};

use super::camera::Camera;
use super::level_framing::count_seen;
use crate::error::Result;
use crate::sim::{RagdollId, World};

/// Degrees round from +Z and degrees down, tried in order until the level is not in the way.
const HEADINGS: [f32; 6] = [33.0, -33.0, 100.0, -100.0, 147.0, -147.0];
const PITCHES: [f32; 3] = [30.0, 65.0, 8.0];
/// The least that the picture's height spans, in the ragdoll's sizes.
const SPAN: f32 = 1.15;

impl Camera {
    /// A view of a ragdoll with one of its bodies' bones in the middle, or else the whole.
    /// There is none while it is out of the world.
    pub(crate) fn portrait(
        world: &mut World,
        ragdoll: RagdollId,
        body: Option<usize>,
    ) -> Result<Option<Self>> {
        let state = world.state(ragdoll)?;
        let Some(rig) = state.rig else { return Ok(None) };
        let [low, high] = world.rig(rig).bounds();
        let size = (high - low).max_element() * state.scale;
        let middle = state.bodies.iter().map(|body| body.position).sum::<DVec3>() / state.bodies.len() as f64;
        let target = body.and_then(|body| state.bodies.get(body)).map_or(middle, |body| body.position);
        let distance = 0.5 * SPAN * size / Self::looking_at(target, target).half_height();
        let from = |pitch: f32, heading: f32| {
            let turn =
                Quat::from_rotation_y(heading.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
            Self::looking_at(target + (turn * Vec3::Z * distance).as_dvec3(), target)
        };
        let is_clear =
            |camera: &Self| world.level().is_none_or(|level| count_seen(level, &[middle], camera.eye) > 0);
        let mut cameras = PITCHES.into_iter().flat_map(|pitch| HEADINGS.map(|heading| from(pitch, heading)));
        Ok(Some(cameras.find(is_clear).unwrap_or(from(PITCHES[0], HEADINGS[0]))))
    }
}
