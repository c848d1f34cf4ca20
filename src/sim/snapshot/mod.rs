//! Saving a world's whole state, and putting it back.
//!
//! Sections hold buffers as the shaders lay them out. A change to one of those layouts therefore needs a new
//! version of the format, and a migration that keeps the stored samples running.

mod file;
mod restore;

pub use file::Snapshot;

use self::file::{Header, Shape, Writer};
use super::overwrites::Destination;
use super::world::World;
use crate::io::{Error, Result};

/// The buffers that carry anything from one step to the next. The rest are constant, or made afresh in each.
const SHARED: [&str; 10] = [
    "bodies",
    "next_bodies",
    "ragdolls",
    "status",
    "marks",
    "records",
    "fired",
    "log_entries",
    "shot_hits",
    "group_dispatch",
];
const PAGED: [&str; 4] = ["own", "roster", "pairs", "manifolds"];
/// Sections that are not buffers of the solver's.
const SLOTS: Destination = ("slots", 0);
const FIGURES: Destination = ("figures", 0);
const FINDINGS: &str = "findings";

impl World {
    /// Its whole state, for [`World::restore`]. It waits for the steps in flight, and must come before any
    /// command, spawn or removal for the next step.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_of(serde_json::Value::Null)
    }

    /// `source` is kept in it.
    pub(crate) fn snapshot_of(&mut self, source: serde_json::Value) -> Result<Snapshot> {
        if !self.commands.is_empty() {
            return Err(Error::input("commands are waiting for the next step; take the snapshot after it"));
        }
        self.finish()?;
        let mut writer = Writer::new();
        for section in self.saved_buffers() {
            let buffer = self.saved_buffer(section);
            writer.add(section, buffer.size() as usize, |range| self.gpu.read_bytes(buffer, range))?;
        }
        let slots = self
            .plan
            .ragdolls
            .iter()
            .map(|slot| [slot.generation, slot.since_step, slot.crowd, slot.is_vacant.into()]);
        let slots: Vec<u8> = bytemuck::pod_collect_to_vec(&slots.collect::<Vec<[u32; 4]>>());
        for (section, bytes) in
            [(SLOTS, &slots[..]), (FIGURES, bytemuck::cast_slice(&self.history.to_numbers()))]
        {
            writer.add(section, bytes.len(), |range| Ok(bytes[range].to_vec()))?;
        }
        Ok(writer.finish(Header {
            made_with: self.made_with(),
            content: self.plan.content,
            shape: self.shape(),
            steps: self.steps,
            marked_step: self.marked_step,
            dropped_contacts: self.dropped_contacts,
            deaths_taken: self.deaths_taken,
            wakes_all: self.commands.wakes_all,
            sections: Vec::new(),
            source,
        }))
    }

    fn saved_buffers(&self) -> Vec<Destination> {
        let has_host_poses = self.plan.ragdolls.iter().any(|ragdoll| ragdoll.host_poses.is_some());
        let shared = SHARED
            .into_iter()
            .chain(has_host_poses.then_some("clips"))
            .chain(self.gun.as_ref().map(|_| FINDINGS));
        let paged = (0..self.buffers.pages.len()).flat_map(|page| PAGED.map(|name| (name, page)));
        shared.map(|name| (name, 0)).chain(paged).collect()
    }

    fn saved_buffer(&self, (name, page): Destination) -> &wgpu::Buffer {
        match &self.gun {
            Some(gun) if name == FINDINGS => gun.findings(),
            // The first is the current one, whatever the number of substeps.
            _ => self.solver_buffer(name, page),
        }
    }

    fn made_with(&self) -> String {
        let (info, checks) = (self.gpu.info(), if self.gpu.has_shader_checks() { "on" } else { "off" });
        format!(
            "throng {} on {} ({}), shader checks {checks}",
            env!("CARGO_PKG_VERSION"),
            info.name,
            info.driver
        )
    }

    fn shape(&self) -> Shape {
        let plan = &self.plan;
        let places: Vec<[u32; 2]> =
            plan.ragdolls.iter().map(|slot| [slot.rig.0, slot.first_lane as u32]).collect();
        Shape {
            ragdolls: plan.ragdolls.len(),
            placement: crc32fast::hash(bytemuck::cast_slice(&places)),
            templates: plan.templates.len(),
            clip_rows: plan.clip_rows.len(),
            lanes: plan.lanes,
            pages: self.buffers.pages.iter().map(|page| page.info.workgroups).collect(),
            planes: plan.planes.count,
            features: self.solver_constants().switched_on().map(str::to_lowercase).collect(),
            origin: plan.origin.as_i64vec3().to_array(),
        }
    }
}
