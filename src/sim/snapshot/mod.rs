//! Saving a world's whole state, and putting it back. `docs/snapshots.md` has the format.
//!
//! A snapshot knows nothing of how the GPU's buffers are laid out. `tables` says what is saved, `capture` and `unpack`
//! fill those tables from the buffers, and `restore` and `pack` do the reverse once `validate` has passed them. A change
//! of layout changes those four, and no file.

mod capture;
mod columns;
mod file;
mod pack;
mod restore;
mod tables;
#[cfg(test)]
mod tests;
mod unpack;
mod v1;
mod validate;

pub use file::Snapshot;

use super::builder::RigId;
use super::plan::{PlacedRig, Plan};
use super::world::World;
use crate::error::Error;

/// Workgroups whose ragdolls are saved in one block, which bounds the memory that saving and restoring take.
const BLOCK_WORKGROUPS: usize = 128;

fn damaged(how: &str) -> Error {
    Error::input(format!("the snapshot is damaged or cut short: {how}"))
}

fn of_another_world(how: &str) -> Error {
    Error::input(format!("the snapshot is of another world: {how}"))
}

impl World {
    /// All that bears on rounding, but for the world itself.
    fn made_with(&self) -> String {
        let (info, checks) = (self.gpu.info(), if self.gpu.has_shader_checks() { "on" } else { "off" });
        let version = env!("CARGO_PKG_VERSION");
        format!("throng {version} on {} ({}), shader checks {checks}", info.name, info.driver)
    }

    fn kernel_features(&self) -> Vec<String> {
        self.solver_constants().switched_on().map(str::to_lowercase).collect()
    }
}

impl Plan {
    /// A slot's rig, or its dead rig.
    fn rig_in(&self, ragdoll: u32, is_dead_rig: bool) -> Option<(RigId, &PlacedRig)> {
        let placed = *self.ragdolls.get(ragdoll as usize)?;
        let id = if is_dead_rig { RigId(self.rig(placed).dead?) } else { placed.rig };
        Some((id, &self.rigs[id.index()]))
    }

    /// The ragdoll and the body in a lane.
    fn body_in(&self, lane: u32) -> tables::BodyIndex {
        let ragdoll = self.ragdolls.partition_point(|ragdoll| ragdoll.first_lane <= lane as usize).max(1) - 1;
        tables::BodyIndex { ragdoll: ragdoll as u32, body: lane - self.ragdolls[ragdoll].first_lane as u32 }
    }

    /// For each rig, a checksum of its bones' names and of which its joints join.
    fn skeletons(&self) -> Vec<u32> {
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
