//! Dragging a body with the pointer.

use egui::Pos2;
use glam::{DVec3, Vec3};

use super::poke::Poke;
use crate::app::viewport::Viewport;
use crate::error::Result;
use crate::sim::{Action, Bodies, BodyRef, Hit, Mode, World};

/// The held body's speed toward the pointer, per metre of distance, and its greatest speed in m/s.
const CHASE_RATE: f32 = 15.0;
const FASTEST: f32 = 12.0;
/// The spring that brings the rest of the ragdoll along, in 1/s², and the most that it accelerates it, in m/s².
const SPRING: f32 = 150.0;
const HARDEST: f32 = 30.0;
/// Per second: how fast the rest takes on the body's velocity, which keeps it from swinging wildly.
const DRAG: f32 = 3.0;
/// Caps the spring's stiffness: in one step it may move the held body alone by this many times its distance.
const MAX_THROW: f32 = 1.5;

pub(super) struct MouseJoint {
    body: BodyRef,
    /// The point held, in the bone's frame.
    anchor: Vec3,
    target: DVec3,
}

impl MouseJoint {
    pub(super) fn attach(
        world: &mut World,
        hit: &Hit,
        lets_go: bool,
        pokes: &mut Vec<Poke>,
    ) -> Result<Option<Self>> {
        let Some(body) = hit.body() else { return Ok(None) };
        let state = world.state(body.ragdoll)?;
        let Some(bone) = state.bodies.get(body.body) else { return Ok(None) };
        if state.modes[body.body] == Mode::Controlled {
            if !lets_go {
                return Ok(None);
            }
            pokes.push(Poke::on(body.ragdoll, [Mode::Limp.into()]));
        }
        let anchor = bone.rotation.conjugate() * (hit.point - bone.position).as_vec3();
        Ok(Some(Self { body: body.clone(), anchor, target: hit.point }))
    }

    /// Moves the target under the pointer, at the same depth, and returns the position of the held point.
    pub(super) fn move_target(
        &mut self,
        world: &mut World,
        viewport: &Viewport,
        pointer: Pos2,
    ) -> Result<DVec3> {
        let ray = viewport.ray(pointer);
        self.target = ray.at((viewport.depth(self.target) / ray.direction.dot(viewport.axes[2])).into());
        let state = world.state(self.body.ragdoll)?;
        let bone = state.bodies.get(self.body.body);
        Ok(bone.map_or(self.target, |bone| bone.position + (bone.rotation * self.anchor).as_dvec3()))
    }

    /// The forces for the next step.
    pub(super) fn pull(&self, world: &mut World) -> Result<Option<Poke>> {
        let (state, hz) = (world.state(self.body.ragdoll)?, world.settings().step_hz);
        // It may have left the world, or died and swapped to a rig with other bodies.
        let Some(rig) = state.rig.map(|rig| world.rig(rig)) else { return Ok(None) };
        let Some(index) = rig.body_on(&self.body.bone) else { return Ok(None) };
        let (bone, bulk) = (state.bodies[index], state.scale.powi(3));
        let own_mass = rig.bodies[index].mass * bulk;
        let held = bone.position + (bone.rotation * self.anchor).as_dvec3();
        let error = (self.target - held).as_vec3();
        let velocity = (error * CHASE_RATE.min(0.5 * hz)).clamp_length_max(FASTEST);
        let free = rig.bodies.iter().zip(&state.modes).filter(|(_, mode)| **mode != Mode::Controlled);
        let hanging = (free.map(|(body, _)| body.mass).sum::<f32>() * bulk - own_mass).max(0.0);
        let stiffness = (SPRING * hanging).min(MAX_THROW * own_mass * hz * hz);
        let force = (error * stiffness).clamp_length_max(HARDEST * hanging);
        let name = self.body.bone.to_string();
        let actions = [
            Action::Wind { velocity: 0.5 * velocity, drag: DRAG },
            Action::Push(velocity - bone.velocity, Bodies::Only(vec![name.clone()])),
            Action::ImpulseOn(force / hz, name),
        ];
        Ok(Some(Poke::on(self.body.ragdoll, actions)))
    }
}
