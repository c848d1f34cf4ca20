//! Takes a snapshot of a world.

use super::BLOCK_WORKGROUPS;
use super::file::{Header, Snapshot, Writer};
use super::tables::{BodyIndex, LogEntry, ShotResult, Tables, Whole};
use super::unpack::Unpacker;
use crate::error::{Error, Result};
use crate::sim::layout::{FOUND_BODY, Finding, NONE, ShotHit};
use crate::sim::log::{Happening, Logged};
use crate::sim::world::World;

/// Entries of the log, or shots, in one block.
pub(super) const BLOCK_ROWS: usize = 1 << 16;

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
        self.fetch_log()?;
        let mut writer = Writer::new(self.plan.origin.as_i64vec3().to_array(), self.kernel_features());
        writer.add(&Tables { world: vec![self.whole()], ..Tables::default() });
        self.capture_ragdolls(&mut writer)?;
        for entries in self.log.entries.chunks(BLOCK_ROWS) {
            let log = entries.iter().map(|entry| self.saved_entry(entry)).collect();
            writer.add(&Tables { log, ..Tables::default() });
        }
        for shots in self.saved_shots()?.chunks(BLOCK_ROWS) {
            writer.add(&Tables { shots: shots.to_vec(), ..Tables::default() });
        }
        let (made_with, content) = (self.made_with(), self.plan.content);
        Ok(writer.finish(Header { made_with, content, steps: self.steps, source }))
    }

    fn whole(&self) -> Whole {
        Whole {
            marked_step: self.marked_step,
            dropped_contacts: self.dropped_contacts,
            deaths: self.log.deaths,
            wakes_all: self.commands.wakes_all,
            has_been_non_finite: self.history.has_been_non_finite,
            was_sampled: self.history.was_sampled,
            asleep_since: self.history.asleep_since.unwrap_or(NONE),
            worst: self.history.errors.map(|error| error.worst),
            worst_p99: self.history.errors.map(|error| error.worst_p99),
        }
    }

    fn capture_ragdolls(&mut self, writer: &mut Writer) -> Result<()> {
        let (gpu, skeletons) = (self.gpu.clone(), self.plan.skeletons());
        let has_host_poses = self.plan.ragdolls.iter().any(|ragdoll| ragdoll.host_poses.is_some());
        let clips =
            self.buffers.clips.read(&gpu, 0..if has_host_poses { self.buffers.clips.len() } else { 0 })?;
        let (mut pairs, mut manifolds) = (Vec::new(), Vec::new());
        for workgroups in self.batches_of(BLOCK_WORKGROUPS) {
            let block = self.read_block(workgroups.clone())?;
            let (buffers, ragdolls) = (&self.buffers, self.plan.ragdolls_in(workgroups.clone()));
            if let (page, 0) = self.plan.slots_of(workgroups.start) {
                let page = &buffers.pages[page];
                pairs = page.pairs.read(&gpu, self.last_half(page.pairs.len()))?;
                manifolds = page.manifolds.read(&gpu, self.last_half(page.manifolds.len()))?;
            }
            let words = self.plan.script.fired_words();
            let unpacker = Unpacker {
                world: self,
                skeletons: &skeletons,
                clips: &clips,
                pairs: &pairs,
                manifolds: &manifolds,
                marks: buffers.marks.read(&gpu, block.first_lane..block.first_lane + block.bodies.len())?,
                records: buffers.records.read(&gpu, ragdolls.clone())?,
                fired: buffers.fired.read(&gpu, ragdolls.start * words..ragdolls.end * words)?,
                block,
            };
            writer.add(&unpacker.tables());
        }
        Ok(())
    }

    /// 0 or 1: which of each pair of lists the last step wrote.
    pub(super) fn last_parity(&self) -> u32 {
        !self.steps & 1
    }

    /// The half of a pool that has those lists.
    pub(super) fn last_half(&self, len: usize) -> std::ops::Range<usize> {
        let first = self.last_parity() as usize * (len / 2);
        first..first + len / 2
    }

    fn saved_entry(&self, entry: &Logged) -> LogEntry {
        let (kind, subject, shot) = match entry.happening {
            Happening::JointBroke(joint) => (0, joint, 0),
            Happening::ControlBroke(body) => (1, body, 0),
            Happening::Triggered(event) => (2, event, 0),
            Happening::Blocked => (3, 0, 0),
            Happening::Shot { shot, body } => (4, body, shot),
            Happening::Died => (5, 0, 0),
        };
        LogEntry {
            step: entry.step,
            ragdoll: entry.ragdoll.0,
            generation: entry.ragdoll.1,
            of_dead_rig: entry.rig != self.plan.ragdolls[entry.ragdoll.index()].rig,
            kind,
            subject: subject as u32,
            shot: shot as u32,
        }
    }

    fn saved_shots(&self) -> Result<Vec<ShotResult>> {
        let Some(gun) = &self.gun else { return Ok(Vec::new()) };
        let fired = 0..self.plan.shots.due_in(self.steps).start;
        let findings = gun.findings().read(&self.gpu, fired.clone())?;
        let hits = self.buffers.shot_hits.read(&self.gpu, fired)?;
        let saved = |((found, hit), &shot): ((Finding, ShotHit), &usize)| {
            let living = self.plan.rig_in(found.ragdoll, false).filter(|_| found.kind == FOUND_BODY);
            let is_living = |firsts: &[u32]| firsts.contains(&found.part.wrapping_sub(found.body));
            ShotResult {
                shot: shot as u32,
                kind: found.kind,
                point: found.point,
                distance: found.distance,
                normal: found.normal,
                piece: if living.is_some() { NONE } else { found.part },
                body: BodyIndex { ragdoll: found.ragdoll, body: found.body },
                generation: hit.generation,
                of_dead_rig: living.is_some_and(|(_, rig)| !is_living(&rig.first_templates)),
            }
        };
        Ok(findings.into_iter().zip(hits).zip(&self.plan.shots.numbers).map(saved).collect())
    }
}
