//! A ragdoll's state as a host sees it.

use glam::{DVec3, Vec3};

use super::block::{Block, BodyState};
use crate::geometry::Pose;
use crate::sim::definition::{Mode, RigId};
use crate::sim::layout::{
    ASLEEP, Body, COLUMN_SPIN, COLUMN_VELOCITY, CONTROLLED, FAULTS, FOLLOWS_OWNER, IMMORTAL, LIVE,
    NOT_FINITE, POWERED, Ragdoll, TEMPLATE_MASK, fault_of,
};
use crate::sim::pack::Plan;

/// Why a ragdoll was taken out of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// Its state turned to NaN or infinity.
    NotFinite,
    /// It reached the world's edge, 2 km from the centre of the scene.
    LeftWorld,
}

/// A ragdoll at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RagdollState {
    /// In the order of its rig's bodies; none while it is not in the world.
    pub bodies: Vec<BodyState>,
    /// The mode of each body.
    pub modes: Vec<Mode>,
    /// The origin of its model space. While nothing ties it to its animation, that is under its root body,
    /// level with its lowest.
    pub owner: DVec3,
    /// What is left of its health, if it was given any. At 0 or less it is dead, and `bodies` are its dead rig's.
    pub health: Option<f32>,
    /// Whether it is asleep.
    pub asleep: bool,
    /// The strength of its motors.
    pub strength: f32,
    /// Seconds into the clip that it plays.
    pub clip_time: f32,
    /// Why it was taken out, if it was lost.
    pub loss: Option<Loss>,
    /// The rig that `bodies` are of, while it is in the world.
    pub(crate) rig: Option<RigId>,
    pub(crate) scale: f32,
    pub(crate) clip_state: ClipState,
}

impl Block {
    pub(crate) fn ragdoll_state(&self, plan: &Plan, index: usize) -> RagdollState {
        let (ragdoll, whole) = (plan.ragdolls[index], &self.ragdolls[index - self.first_ragdoll]);
        let frames = &plan.rigs[whole.rig as usize].mass_frames;
        let first = ragdoll.first_lane - self.first_lane;
        let bodies = &self.bodies[first..first + frames.len()];
        let info = bodies.iter().fold(0, |all, body| all | body.info);
        if info & (LIVE | FAULTS) != LIVE {
            let loss = match bodies.iter().fold(0, |all, body| all | fault_of(body.info)) {
                0 => None,
                NOT_FINITE => Some(Loss::NotFinite),
                _ => Some(Loss::LeftWorld),
            };
            return RagdollState { loss, ..RagdollState::default() };
        }
        let state = |(lane, (body, frame)): (usize, (&Body, &Pose))| {
            let bone = Pose::new(Vec3::ZERO, body.rotation) * frame.inverse();
            BodyState {
                position: plan.to_scene(body.position) + (bone.position * body.scale).as_dvec3(),
                rotation: bone.rotation,
                velocity: self.slots[plan.slot(lane, COLUMN_VELOCITY)].value,
                spin: self.slots[plan.slot(lane, COLUMN_SPIN)].value,
            }
        };
        let mode = |body: &Body| match body.info & (POWERED | CONTROLLED) {
            0 => Mode::Limp,
            POWERED => Mode::Powered,
            _ => Mode::Controlled,
        };
        RagdollState {
            bodies: (first..).zip(bodies.iter().zip(frames)).map(state).collect(),
            modes: bodies.iter().map(mode).collect(),
            owner: if whole.flags & FOLLOWS_OWNER != 0 || info & CONTROLLED != 0 {
                plan.to_scene(whole.position)
            } else {
                under_root(plan, bodies, whole)
            },
            health: Some(whole.health).filter(|&health| health < IMMORTAL),
            asleep: info & ASLEEP != 0,
            strength: whole.strength,
            clip_time: whole.playing.time,
            loss: None,
            rig: Some(RigId(whole.rig)),
            scale: bodies[0].scale,
            clip_state: ClipState::of(whole, info),
        }
    }
}

/// As `follow_root` has it, which only worlds with animation run.
fn under_root(plan: &Plan, bodies: &[Body], whole: &Ragdoll) -> DVec3 {
    let template = |body: &Body| &plan.templates[(body.info & TEMPLATE_MASK) as usize];
    let bottom =
        |body: &Body| plan.to_scene(body.position).y - f64::from(template(body).shape.radius * body.scale);
    let root = &bodies[0];
    let below = plan.to_scene(root.position)
        - (whole.rotation * template(root).rest_position * root.scale).as_dvec3();
    below.with_y(bodies.iter().map(bottom).fold(f64::INFINITY, f64::min))
}

/// The clips that pose the bones that have no body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ClipState {
    /// The one that plays and the one that fades out: 0 for the rest pose or 1 more than its index, and the time.
    pub(crate) clips: [(u32, f32); 2],
    pub(crate) blend: f32,
}

impl ClipState {
    /// `info` has the flags of all its bodies.
    fn of(ragdoll: &Ragdoll, info: u32) -> Self {
        if info & (POWERED | CONTROLLED) == 0 || ragdoll.flags & crate::sim::layout::DYING != 0 {
            let clips = [
                (ragdoll.held_clip, ragdoll.held_time),
                (ragdoll.held_fading_clip, ragdoll.held_fading_time),
            ];
            return Self { clips, blend: ragdoll.held_blend };
        }
        let clips = [ragdoll.playing, ragdoll.fading].map(|playback| (playback.number, playback.time));
        Self { clips, blend: ragdoll.blend }
    }
}
