//! What saving and restoring share.

use super::tables;
use crate::error::Error;
use crate::sim::definition::RigId;
use crate::sim::layout;
use crate::sim::pack::{PlacedRig, Plan};
use crate::sim::state::GpuState;

/// Workgroups whose ragdolls are saved in one block, which bounds the memory that saving and restoring take.
pub(super) const BLOCK_WORKGROUPS: usize = 128;
/// Entries of the log, or shots, in one block.
pub(super) const BLOCK_ROWS: usize = 1 << 16;

pub(super) fn damaged(how: &str) -> Error {
    Error::input(format!("the snapshot is damaged or cut short: {how}"))
}

pub(super) fn of_another_world(how: &str) -> Error {
    Error::input(format!("the snapshot is of another world: {how}"))
}

impl GpuState {
    /// 0 or 1: which of each pair of lists the last step wrote.
    pub(super) fn last_parity(&self) -> u32 {
        !self.steps & 1
    }

    /// The half of a pool that has those lists.
    pub(super) fn last_half(&self, len: usize) -> std::ops::Range<usize> {
        let first = self.last_parity() as usize * (len / 2);
        first..first + len / 2
    }

    /// All that bears on rounding, but for the world itself.
    pub(super) fn made_with(&self) -> String {
        let (info, checks) = (self.gpu.info(), if self.gpu.has_shader_checks() { "on" } else { "off" });
        let version = env!("CARGO_PKG_VERSION");
        format!("throng {version} on {} ({}), shader checks {checks}", info.name, info.driver)
    }

    pub(super) fn kernel_features(&self) -> Vec<String> {
        self.plan.shader_constants().switched_on().map(str::to_lowercase).collect()
    }
}

impl Plan {
    /// A slot's rig, or its dead rig.
    pub(super) fn rig_in(&self, ragdoll: u32, is_dead_rig: bool) -> Option<(RigId, &PlacedRig)> {
        let placed = *self.ragdolls.get(ragdoll as usize)?;
        let id = if is_dead_rig { RigId(self.rig(placed).dead?) } else { placed.rig };
        Some((id, &self.rigs[id.index()]))
    }

    /// The ragdoll and the body in a lane.
    pub(super) fn body_in(&self, lane: u32) -> tables::BodyIndex {
        let ragdoll = self.index_at(lane as usize);
        tables::BodyIndex { ragdoll, body: lane - self.ragdolls[ragdoll as usize].first_lane as u32 }
    }

    /// For each rig, a checksum of its bones' names and of which its joints join.
    pub(super) fn skeletons(&self) -> Vec<u32> {
        let checksum = |PlacedRig { rig, .. }: &PlacedRig| {
            let mut sum = crc32fast::Hasher::new();
            rig.bodies.iter().for_each(|body| sum.update(&[body.bone.as_bytes(), &[0]].concat()));
            let ends = rig.joints.iter().flat_map(|joint| [joint.parent, joint.child]);
            ends.for_each(|body| sum.update(&(body as u32).to_le_bytes()));
            sum.finalize()
        };
        self.rigs.iter().map(checksum).collect()
    }
}

const ALLOWANCE_UNITS: [f32; 2] = [layout::ALLOWED_GAP_UNIT, layout::ALLOWED_ANGLE_UNIT];
const MOST_ALLOWED: u32 = (1 << layout::ALLOWANCE_BITS) - 1;

impl layout::Measurement {
    /// In metres and radians.
    pub(super) fn allowances(&self) -> [f32; 2] {
        [0, 1].map(|kind| (self.flags >> allowance_shift(kind) & MOST_ALLOWED) as f32 * ALLOWANCE_UNITS[kind])
    }

    pub(super) fn add_allowances(&mut self, allowances: [f32; 2]) {
        for kind in 0..2 {
            self.flags |= ((allowances[kind] / ALLOWANCE_UNITS[kind]) as u32).min(MOST_ALLOWED)
                << allowance_shift(kind);
        }
    }
}

fn allowance_shift(kind: usize) -> u32 {
    layout::ALLOWANCE_SHIFT + kind as u32 * layout::ALLOWANCE_BITS
}
