//! Putting recorded poses into a world, so that it can be drawn.

use super::block::BodyState;
use super::gpu_state::{BATCH_WORKGROUPS, GpuState};
use crate::error::Result;
use crate::sim::definition::RigId;
use crate::sim::layout::{FAULTS, LIVE, PRESENT, SOLID};
use crate::sim::pack::lane_count;

impl GpuState {
    /// `next` gives the bodies of each ragdoll in turn, and none for one that is absent. A ragdoll with as many as
    /// its dead rig has is clip_state dead. The world is fit only to be drawn afterwards.
    pub(crate) fn show_poses(&self, mut next: impl FnMut() -> Result<Vec<BodyState>>) -> Result<()> {
        for workgroups in self.plan.batches(BATCH_WORKGROUPS) {
            let mut block = self.read_block(workgroups.clone())?;
            for index in self.plan.ragdolls_in(workgroups) {
                let (states, first) = (next()?, self.plan.ragdolls[index].first_lane);
                let (living, dead) = self.plan.rigs_of(index);
                let fits = |rig: RigId| self.plan.rigs[rig.index()].rig.bodies.len() == states.len();
                let id = dead.filter(|&dead| fits(dead) && !fits(living)).unwrap_or(living);
                let (placed, is_present) = (&self.plan.rigs[id.index()], !states.is_empty());
                let lanes = &mut block.bodies[first - block.first_lane..]
                    [..lane_count(&self.plan.rigs[living.index()].rig)];
                for (lane, body) in lanes.iter_mut().enumerate() {
                    let is_shown = is_present && lane < lane_count(&placed.rig);
                    let solid = if lane < states.len() { SOLID } else { 0 };
                    body.info =
                        if is_shown { (placed.first_templates[0] + lane as u32) | LIVE | solid } else { 0 };
                }
                for (lane, (&frame, state)) in (first..).zip(placed.mass_frames.iter().zip(states)) {
                    block.place_body(&self.plan, lane, frame, state);
                }
                let lanes = &mut block.bodies[first - block.first_lane..][..lane_count(&placed.rig)];
                let is_lost = lanes.iter().any(|body| body.info & FAULTS != 0);
                lanes.iter_mut().filter(|_| is_lost).for_each(|body| body.info = 0);
                let ragdoll = &mut block.ragdolls[index - block.first_ragdoll];
                (ragdoll.rig, ragdoll.flags) = (id.0, if is_present && !is_lost { PRESENT } else { 0 });
            }
            self.write_block(&block);
        }
        Ok(())
    }
}
