//! Reading and writing the state of bodies from the CPU.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{DVec3, IVec3, Quat, Vec3};

use super::builder::{RagdollId, Spawn};
use super::layout::{
    Body, FAULTS, LEFT_WORLD, LIVE, NONE, NOT_FINITE, PLANE_SPIN, PLANE_VELOCITY, POSITION_UNIT, SOLID,
    SPLIT_SHIFT, Slot, WORLD_EDGE,
};
use super::plan::PlacedRagdoll;
use super::templates::lane_count;
use super::world::World;
use crate::geometry::Pose;
use crate::io::{Error, Result};
use crate::rig;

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
    /// Why it was taken out, if it was.
    pub loss: Option<Loss>,
}

/// Whole workgroups as they are on the GPU.
struct Block {
    first_lane: usize,
    bodies: Vec<Body>,
    slots: Vec<Slot>,
}

impl World {
    /// Every ragdoll, in spawn order. It waits for the steps in flight.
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
        let ragdoll = self.placed(id)?;
        let block = self.read_block(self.workgroup_of(ragdoll))?;
        Ok(self.unpack(&block, ragdoll))
    }

    /// Puts one body somewhere, with a velocity. Its joints pull it back if they must.
    pub fn set_body(&mut self, id: RagdollId, body: usize, state: BodyState) -> Result<()> {
        let ragdoll = self.placed(id)?;
        let mut block = self.read_block(self.workgroup_of(ragdoll))?;
        let bodies = &self.plan.rig(ragdoll).rig.bodies;
        let definition =
            bodies.get(body).ok_or_else(|| Error::input(format!("ragdoll {} has no body {body}", id.0)))?;
        self.place_body(&mut block, ragdoll.first_lane + body, definition, state);
        self.write_block(&block);
        Ok(())
    }

    /// Like [`World::states`], without holding them all at once.
    pub(crate) fn visit_states(&mut self, mut visit: impl FnMut(RagdollState) -> Result<()>) -> Result<()> {
        for workgroups in self.batches() {
            let block = self.read_block(workgroups.clone())?;
            self.ragdolls_in(&workgroups)
                .try_for_each(|index| visit(self.unpack(&block, self.plan.ragdolls[index])))?;
        }
        Ok(())
    }

    pub(super) fn upload(&mut self, spawns: &[Spawn]) -> Result<()> {
        let padding = Body { rotation: Quat::IDENTITY, scale: 1.0, ..Body::zeroed() };
        for workgroups in self.batches() {
            let mut block = Block {
                first_lane: workgroups.start * self.plan.lanes,
                bodies: vec![padding; workgroups.len() * self.plan.lanes],
                slots: vec![
                    Slot { value: Vec3::ZERO, word: NONE };
                    workgroups.len() * self.plan.workgroup_slots()
                ],
            };
            for index in self.ragdolls_in(&workgroups) {
                self.pack(&mut block, self.plan.ragdolls[index], &spawns[index]);
            }
            self.write_block(&block);
            self.gpu.wait(self.gpu.queue.submit([]))?;
        }
        Ok(())
    }

    fn placed(&self, id: RagdollId) -> Result<PlacedRagdoll> {
        self.plan
            .ragdolls
            .get(id.index())
            .copied()
            .ok_or_else(|| Error::input(format!("this world has no ragdoll {}", id.0)))
    }

    fn workgroup_of(&self, ragdoll: PlacedRagdoll) -> Range<usize> {
        let workgroup = ragdoll.first_lane / self.plan.lanes;
        workgroup..workgroup + 1
    }

    /// Runs of workgroups that cover the world, each within one page.
    fn batches(&self) -> Vec<Range<usize>> {
        let pages = self.buffers.pages.iter().map(|page| page.info);
        let runs = pages.flat_map(|page| {
            let end = (page.first_workgroup + page.workgroups) as usize;
            let starts = (page.first_workgroup as usize..end).step_by(UPLOAD_WORKGROUPS);
            starts.map(move |start| start..end.min(start + UPLOAD_WORKGROUPS))
        });
        runs.collect()
    }

    fn ragdolls_in(&self, workgroups: &Range<usize>) -> Range<usize> {
        let before = |workgroup: usize| {
            self.plan.ragdolls.partition_point(|ragdoll| ragdoll.first_lane < workgroup * self.plan.lanes)
        };
        before(workgroups.start)..before(workgroups.end)
    }

    /// The page of a workgroup, and the index there of its first slot.
    fn slots_of(&self, workgroup: usize) -> (usize, usize) {
        (
            workgroup / self.plan.page_workgroups,
            workgroup % self.plan.page_workgroups * self.plan.workgroup_slots(),
        )
    }

    fn read_block(&mut self, workgroups: Range<usize>) -> Result<Block> {
        self.finish()?;
        let lanes = workgroups.start * self.plan.lanes..workgroups.end * self.plan.lanes;
        let (page, first_slot) = self.slots_of(workgroups.start);
        let slots = first_slot..first_slot + workgroups.len() * self.plan.workgroup_slots();
        Ok(Block {
            first_lane: lanes.start,
            bodies: self.buffers.bodies[self.copy_after(self.steps)].read(&self.gpu, lanes)?,
            slots: self.buffers.pages[page].own.read(&self.gpu, slots)?,
        })
    }

    fn write_block(&self, block: &Block) {
        for copy in &self.buffers.bodies {
            copy.write(&self.gpu, block.first_lane, &block.bodies);
        }
        let (page, first_slot) = self.slots_of(block.first_lane / self.plan.lanes);
        self.buffers.pages[page].own.write(&self.gpu, first_slot, &block.slots);
    }

    fn pack(&self, block: &mut Block, ragdoll: PlacedRagdoll, spawn: &Spawn) {
        let placed = self.plan.rig(ragdoll);
        let rig = &placed.rig;
        for index in 0..lane_count(rig) {
            let lane = &mut block.bodies[ragdoll.first_lane + index - block.first_lane];
            lane.info = (placed.first_template + index as u32) | 1 << SPLIT_SHIFT | LIVE;
            lane.scale = spawn.scale;
            if let Some(body) = rig.bodies.get(index) {
                lane.info |= SOLID;
                lane.inverse_mass = if body.pinned { 0.0 } else { (body.mass * spawn.scale.powi(3)).recip() };
            }
        }
        let bone = |index: usize| spawn.pose.as_ref().map_or(rig.bodies[index].rest, |pose| pose[index]);
        let turned = |point: Vec3| spawn.rotation * point * spawn.scale;
        let centre =
            |index: usize| turned(bone(index).transform_point(rig.bodies[index].mass_frame().position));
        let moments: Vec3 =
            rig.bodies.iter().enumerate().map(|(index, body)| centre(index) * body.mass).sum();
        let centre_of_mass = moments / rig.mass();
        for (index, body) in rig.bodies.iter().enumerate() {
            let state = BodyState {
                position: spawn.position + turned(bone(index).position).as_dvec3(),
                rotation: spawn.rotation * bone(index).rotation,
                velocity: spawn.velocity + spawn.spin.cross(centre(index) - centre_of_mass),
                spin: spawn.spin,
            };
            self.place_body(block, ragdoll.first_lane + index, body, state);
        }
    }

    /// A state that the world cannot hold marks the body, and the next step takes its ragdoll out.
    fn place_body(&self, block: &mut Block, lane: usize, definition: &rig::Body, state: BodyState) {
        let lane = lane - block.first_lane;
        let body = &mut block.bodies[lane];
        let frame = definition.mass_frame();
        let rotation = state.rotation.normalize();
        let centre = state.position - self.plan.origin + (rotation * frame.position * body.scale).as_dvec3();
        if !(centre.is_finite() && state.velocity.is_finite() && state.spin.is_finite()) {
            body.info |= NOT_FINITE;
        } else if centre.abs().max_element() > f64::from(WORLD_EDGE) {
            body.info |= LEFT_WORLD;
        } else {
            body.position = (centre / f64::from(POSITION_UNIT)).round().as_ivec3();
            body.rotation = (rotation * frame.rotation).normalize();
            (body.velocity, body.spin) = (state.velocity, state.spin);
            block.slots[self.plan.slot(lane, PLANE_VELOCITY)].value = state.velocity;
            block.slots[self.plan.slot(lane, PLANE_SPIN)].value = state.spin;
        }
    }

    fn unpack(&self, block: &Block, ragdoll: PlacedRagdoll) -> RagdollState {
        let definitions = &self.plan.rig(ragdoll).rig.bodies;
        let first = ragdoll.first_lane - block.first_lane;
        let bodies = &block.bodies[first..first + definitions.len()];
        let info = bodies.iter().fold(0, |all, body| all | body.info);
        if info & (LIVE | FAULTS) != LIVE {
            let loss = [(NOT_FINITE, Loss::NotFinite), (LEFT_WORLD, Loss::LeftWorld)]
                .into_iter()
                .find(|(bit, _)| info & bit != 0);
            return RagdollState { bodies: Vec::new(), loss: loss.map(|(_, loss)| loss) };
        }
        let state = |(lane, (body, definition)): (usize, (&Body, &rig::Body))| {
            let bone = Pose::new(Vec3::ZERO, body.rotation) * definition.mass_frame().inverse();
            BodyState {
                position: self.to_scene(body.position) + (bone.position * body.scale).as_dvec3(),
                rotation: bone.rotation,
                velocity: block.slots[self.plan.slot(lane, PLANE_VELOCITY)].value,
                spin: block.slots[self.plan.slot(lane, PLANE_SPIN)].value,
            }
        };
        RagdollState {
            bodies: (first..).zip(bodies.iter().zip(definitions)).map(state).collect(),
            loss: None,
        }
    }

    fn to_scene(&self, position: IVec3) -> DVec3 {
        self.plan.origin + position.as_dvec3() * f64::from(POSITION_UNIT)
    }
}
