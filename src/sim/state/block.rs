//! A run of workgroups on the CPU, laid out as on the GPU.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{DVec3, Quat, Vec3};

use crate::geometry::Pose;
use crate::sim::layout::{
    Body, COLUMN_SPIN, COLUMN_VELOCITY, LEFT_WORLD, NONE, NOT_FINITE, Ragdoll, Slot, fault_of, with_fault,
};
use crate::sim::pack::Plan;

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

/// Whole workgroups as they are on the GPU.
pub(crate) struct Block {
    pub(crate) first_lane: usize,
    pub(crate) bodies: Vec<Body>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) first_ragdoll: usize,
    pub(crate) ragdolls: Vec<Ragdoll>,
}

impl Block {
    pub(crate) fn empty(plan: &Plan, workgroups: Range<usize>) -> Self {
        let padding = Body { rotation: Quat::IDENTITY, scale: 1.0, ..Body::zeroed() };
        let mut block = Self {
            first_lane: workgroups.start * plan.lanes,
            bodies: vec![padding; workgroups.len() * plan.lanes],
            slots: vec![Slot::zeroed(); workgroups.len() * plan.workgroup_slots()],
            first_ragdoll: plan.ragdolls_in(workgroups).start,
            ragdolls: Vec::new(),
        };
        for lane in 0..block.bodies.len() {
            block.slots[plan.slot(lane, COLUMN_VELOCITY)].word = NONE;
            block.slots[plan.slot(lane, COLUMN_SPIN)].word = NONE;
        }
        block
    }

    /// `frame` is the body's mass frame. A state that the world cannot hold measurements the body, and the next step takes its ragdoll out.
    pub(crate) fn place_body(&mut self, plan: &Plan, lane: usize, frame: Pose, state: BodyState) {
        let lane = lane - self.first_lane;
        let body = &mut self.bodies[lane];
        let rotation = state.rotation.normalize();
        let centre = state.position + (rotation * frame.position * body.scale).as_dvec3();
        if !(centre.is_finite() && state.velocity.is_finite() && state.spin.is_finite()) {
            body.info = with_fault(body.info, NOT_FINITE);
        } else if let Some(position) = plan.to_fixed(centre) {
            body.position = position;
            body.rotation = (rotation * frame.rotation).normalize();
            (body.velocity, body.spin) = (state.velocity, state.spin);
            self.slots[plan.slot(lane, COLUMN_VELOCITY)].value = state.velocity;
            self.slots[plan.slot(lane, COLUMN_SPIN)].value = state.spin;
        } else {
            body.info = with_fault(body.info, LEFT_WORLD | fault_of(body.info));
        }
    }

    /// Sets the parent of a lane's control joint, if the world has those, as the shaders' `store_target` does.
    pub(crate) fn store_target(&mut self, plan: &Plan, lane: usize, target_body: Body) {
        let [x, y, z] = target_body.position.as_uvec3().to_array();
        let slots = [
            Slot::of_rotation(target_body.rotation),
            Slot { value: target_body.velocity, word: x },
            Slot { value: target_body.spin, word: y },
            Slot { value: Vec3::ZERO, word: z },
        ];
        for (column, slot) in plan.columns.target.into_iter().flat_map(|first| first..).zip(slots) {
            self.slots[plan.slot(lane, column)] = slot;
        }
    }
}
