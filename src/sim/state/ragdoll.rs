//! Reading and writing the state of bodies from the CPU.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use super::builder::{RagdollId, RigId};
use super::event::Mode;
use super::layout::{
    ASLEEP, Body, CONTROLLED, FAULTS, LED, LEFT_WORLD, LIVE, NOT_FINITE, PLANE_SPIN, PLANE_VELOCITY, POWERED,
    Ragdoll, Slot, TEMPLATE_MASK, fault_of, with_fault,
};
use super::plan::PlacedRagdoll;
use super::posing::Shown;
use super::world::World;
use crate::error::{Error, Result};
use crate::geometry::Pose;

/// Workgroups that are packed on the CPU at a time, which bounds the memory that a large crowd takes there.
const UPLOAD_WORKGROUPS: usize = 4096;

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Of its bone, in the world.
    pub position: DVec3,
    /// Of its bone, in the world.
    pub rotation: Quat,
    /// Of its centre of mass, in m/s.
    pub velocity: Vec3,
    /// In rad/s.
    pub spin: Vec3,
}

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
    pub(crate) shown: Shown,
}

/// Whole workgroups as they are on the GPU.
pub(super) struct Block {
    pub(super) first_lane: usize,
    pub(super) bodies: Vec<Body>,
    pub(super) slots: Vec<Slot>,
    pub(super) first_ragdoll: usize,
    pub(super) ragdolls: Vec<Ragdoll>,
}

impl World {
    /// Every slot's ragdoll, by [`RagdollId::index`]. It waits for the steps in flight.
    pub fn states(&mut self) -> Result<Vec<RagdollState>> {
        let mut states: Vec<RagdollState> = Vec::with_capacity(self.plan.ragdolls.len());
        self.visit_states(|state| {
            states.push(state);
            Ok(())
        })?;
        Ok(states)
    }

    /// One ragdoll. It waits for the steps in flight.
    pub fn state(&mut self, id: RagdollId) -> Result<RagdollState> {
        let ragdoll = self.plan.placed(id)?;
        let block = self.read_block(self.workgroup_of(ragdoll))?;
        Ok(self.unpack(&block, id.index()))
    }

    /// Puts one body somewhere, with a velocity. Its joints pull it back if they must, and every sleeper wakes.
    /// It waits for the steps in flight.
    pub fn set_body(&mut self, id: RagdollId, body: usize, state: BodyState) -> Result<()> {
        let ragdoll = self.plan.placed(id)?;
        let mut block = self.read_block(self.workgroup_of(ragdoll))?;
        let frames =
            &self.plan.rigs[block.ragdolls[id.index() - block.first_ragdoll].rig as usize].mass_frames;
        let &frame =
            frames.get(body).ok_or_else(|| Error::input(format!("ragdoll {} has no body {body}", id.0)))?;
        self.place_body(&mut block, ragdoll.first_lane + body, frame, state);
        self.write_block(&block);
        self.commands.wakes_all = true;
        Ok(())
    }

    /// Like [`World::states`], without holding them all at once.
    pub(crate) fn visit_states(&mut self, mut visit: impl FnMut(RagdollState) -> Result<()>) -> Result<()> {
        for workgroups in self.batches() {
            let block = self.read_block(workgroups.clone())?;
            self.plan.ragdolls_in(workgroups).try_for_each(|index| visit(self.unpack(&block, index)))?;
        }
        Ok(())
    }

    pub(super) fn workgroup_of(&self, ragdoll: PlacedRagdoll) -> Range<usize> {
        let workgroup = ragdoll.first_lane / self.plan.lanes;
        workgroup..workgroup + 1
    }

    /// Runs of workgroups that cover the world, each within one page.
    pub(super) fn batches(&self) -> Vec<Range<usize>> {
        self.batches_of(UPLOAD_WORKGROUPS)
    }

    pub(super) fn batches_of(&self, most: usize) -> Vec<Range<usize>> {
        let pages = self.buffers.pages.iter().map(|page| page.info);
        let runs = pages.flat_map(|page| {
            let end = (page.first_workgroup + page.workgroups) as usize;
            let starts = (page.first_workgroup as usize..end).step_by(most);
            starts.map(move |start| start..end.min(start + most))
        });
        runs.collect()
    }

    pub(super) fn read_block(&mut self, workgroups: Range<usize>) -> Result<Block> {
        self.finish()?;
        let lanes = workgroups.start * self.plan.lanes..workgroups.end * self.plan.lanes;
        let (page, first_slot) = self.plan.slots_of(workgroups.start);
        let slots = first_slot..first_slot + workgroups.len() * self.plan.workgroup_slots();
        let ragdolls = self.plan.ragdolls_in(workgroups);
        Ok(Block {
            first_ragdoll: ragdolls.start,
            ragdolls: self.buffers.ragdolls.read(&self.gpu, ragdolls)?,
            first_lane: lanes.start,
            bodies: self.buffers.bodies[self.copy_after(self.steps)].read(&self.gpu, lanes)?,
            slots: self.buffers.pages[page].own.read(&self.gpu, slots)?,
        })
    }

    pub(super) fn write_block(&self, block: &Block) {
        self.buffers.ragdolls.write(&self.gpu, block.first_ragdoll, &block.ragdolls);
        for copy in &self.buffers.bodies {
            copy.write(&self.gpu, block.first_lane, &block.bodies);
        }
        let (page, first_slot) = self.plan.slots_of(block.first_lane / self.plan.lanes);
        self.buffers.pages[page].own.write(&self.gpu, first_slot, &block.slots);
    }

    /// `frame` is the body's mass frame. A state that the world cannot hold marks the body, and the next step takes its ragdoll out.
    pub(super) fn place_body(&self, block: &mut Block, lane: usize, frame: Pose, state: BodyState) {
        let lane = lane - block.first_lane;
        let body = &mut block.bodies[lane];
        let rotation = state.rotation.normalize();
        let centre = state.position + (rotation * frame.position * body.scale).as_dvec3();
        if !(centre.is_finite() && state.velocity.is_finite() && state.spin.is_finite()) {
            body.info = with_fault(body.info, NOT_FINITE);
        } else if let Some(position) = self.plan.to_fixed(centre) {
            body.position = position;
            body.rotation = (rotation * frame.rotation).normalize();
            (body.velocity, body.spin) = (state.velocity, state.spin);
            block.slots[self.plan.slot(lane, PLANE_VELOCITY)].value = state.velocity;
            block.slots[self.plan.slot(lane, PLANE_SPIN)].value = state.spin;
        } else {
            body.info = with_fault(body.info, LEFT_WORLD | fault_of(body.info));
        }
    }

    fn unpack(&self, block: &Block, index: usize) -> RagdollState {
        let (ragdoll, whole) = (self.plan.ragdolls[index], &block.ragdolls[index - block.first_ragdoll]);
        let frames = &self.plan.rigs[whole.rig as usize].mass_frames;
        let first = ragdoll.first_lane - block.first_lane;
        let bodies = &block.bodies[first..first + frames.len()];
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
                position: self.plan.to_scene(body.position) + (bone.position * body.scale).as_dvec3(),
                rotation: bone.rotation,
                velocity: block.slots[self.plan.slot(lane, PLANE_VELOCITY)].value,
                spin: block.slots[self.plan.slot(lane, PLANE_SPIN)].value,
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
            owner: if whole.flags & LED != 0 || info & CONTROLLED != 0 {
                self.plan.to_scene(whole.position)
            } else {
                self.under_root(bodies, whole)
            },
            health: Some(whole.health).filter(|&health| health < 0.5 * f32::MAX),
            asleep: info & ASLEEP != 0,
            strength: whole.strength,
            clip_time: whole.playing.time,
            loss: None,
            rig: Some(RigId(whole.rig)),
            scale: bodies[0].scale,
            shown: Shown::of(whole, info),
        }
    }

    /// As `follow_root` has it, which only worlds with animation run.
    fn under_root(&self, bodies: &[Body], whole: &Ragdoll) -> DVec3 {
        let template = |body: &Body| &self.plan.templates[(body.info & TEMPLATE_MASK) as usize];
        let bottom = |body: &Body| {
            self.plan.to_scene(body.position).y - f64::from(template(body).shape.radius * body.scale)
        };
        let root = &bodies[0];
        let below = self.plan.to_scene(root.position)
            - (whole.rotation * template(root).rest_position * root.scale).as_dvec3();
        below.with_y(bodies.iter().map(bottom).fold(f64::INFINITY, f64::min))
    }
}
