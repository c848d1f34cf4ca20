//! Takes a snapshot of a world.

use super::common::{BLOCK_ROWS, BLOCK_WORKGROUPS};
use super::file::{Header, Snapshot, Writer};
use super::tables::{BodyIndex, LogEntry, ShotResult, Tables, Whole};
use super::unpack::Unpacker;
use crate::error::Result;
use crate::sim::control::{EventKind, Log, LoggedEvent, Slots};
use crate::sim::layout::{FOUND_BODY, NONE, QueryResult, ShotHit};
use crate::sim::metrics::Totals;
use crate::sim::state::GpuState;

/// The parts of a world that a snapshot is taken of. Its steps are finished, and its log is fetched.
pub(in crate::sim) struct Capture<'a> {
    pub(in crate::sim) state: &'a GpuState,
    pub(in crate::sim) slots: &'a Slots,
    pub(in crate::sim) log: &'a Log,
    pub(in crate::sim) totals: &'a Totals,
    pub(in crate::sim) wakes_all: bool,
}

impl Capture<'_> {
    /// `source` is kept in it.
    pub(in crate::sim) fn snapshot(&self, source: serde_json::Value) -> Result<Snapshot> {
        let mut writer =
            Writer::new(self.state.plan.origin.as_i64vec3().to_array(), self.state.kernel_features());
        writer.add(&Tables { world: vec![self.whole()], ..Tables::default() });
        self.capture_ragdolls(&mut writer)?;
        for entries in self.log.entries.chunks(BLOCK_ROWS) {
            let log = entries.iter().map(|entry| self.saved_entry(entry)).collect();
            writer.add(&Tables { log, ..Tables::default() });
        }
        for shots in self.saved_shots()?.chunks(BLOCK_ROWS) {
            writer.add(&Tables { shots: shots.to_vec(), ..Tables::default() });
        }
        let (made_with, content) = (self.state.made_with(), self.state.plan.content);
        Ok(writer.finish(Header { made_with, content, steps: self.state.steps, source }))
    }

    fn whole(&self) -> Whole {
        Whole {
            marked_step: self.totals.marked_step,
            dropped_contacts: self.totals.dropped_contacts,
            deaths: self.log.deaths,
            wakes_all: self.wakes_all,
            has_been_non_finite: self.totals.sample.has_been_non_finite,
            was_sampled: self.totals.sample.was_sampled,
            asleep_since: self.totals.sample.asleep_since.unwrap_or(NONE),
            worst: self.totals.sample.errors.map(|error| error.worst),
            peaks: self.totals.sample.peaks,
            worst_p99: self.totals.sample.errors.map(|error| error.worst_p99),
        }
    }

    fn capture_ragdolls(&self, writer: &mut Writer) -> Result<()> {
        let (gpu, skeletons) = (self.state.gpu.clone(), self.state.plan.skeletons());
        let has_host_poses = self.state.plan.ragdolls.iter().any(|ragdoll| ragdoll.host_poses.is_some());
        let clips = self
            .state
            .buffers
            .clips
            .read(&gpu, 0..if has_host_poses { self.state.buffers.clips.len() } else { 0 })?;
        let (mut pairs, mut manifolds) = (Vec::new(), Vec::new());
        for workgroups in self.state.plan.batches(BLOCK_WORKGROUPS) {
            let block = self.state.read_block(workgroups.clone())?;
            let (buffers, ragdolls) = (&self.state.buffers, self.state.plan.ragdolls_in(workgroups.clone()));
            if let (page, 0) = self.state.plan.slots_of(workgroups.start) {
                let page = &buffers.pages[page];
                pairs = page.pairs.read(&gpu, self.state.last_half(page.pairs.len()))?;
                manifolds = page.manifolds.read(&gpu, self.state.last_half(page.manifolds.len()))?;
            }
            let [first_fired, end_fired] =
                [ragdolls.start, ragdolls.end].map(|index| self.state.plan.event_table.first_fired(index));
            let unpacker = Unpacker {
                state: self.state,
                slots: self.slots,
                skeletons: &skeletons,
                clips: &clips,
                pairs: &pairs,
                manifolds: &manifolds,
                measurements: buffers
                    .measurements
                    .read(&gpu, block.first_lane..block.first_lane + block.bodies.len())?,
                records: buffers.records.read(&gpu, ragdolls.clone())?,
                fired: buffers.event_table.read(&gpu, first_fired..end_fired)?,
                agents: buffers
                    .agents
                    .read(&gpu, if self.state.plan.features.agents { ragdolls } else { 0..0 })?,
                block,
            };
            writer.add(&unpacker.tables());
        }
        Ok(())
    }

    fn saved_entry(&self, entry: &LoggedEvent) -> LogEntry {
        let (kind, subject, shot) = match entry.kind {
            EventKind::JointBroke(joint) => (0, joint, 0),
            EventKind::ControlBroke(body) => (1, body, 0),
            EventKind::Triggered(event) => (2, event, 0),
            EventKind::Blocked => (3, 0, 0),
            EventKind::Shot { shot, body } => (4, body, shot),
            EventKind::Died => (5, 0, 0),
            EventKind::KnockedDown => (6, 0, 0),
            EventKind::GotUp => (7, 0, 0),
        };
        LogEntry {
            step: entry.step,
            ragdoll: entry.ragdoll.0,
            generation: entry.ragdoll.1,
            of_dead_rig: entry.rig != self.state.plan.ragdolls[entry.ragdoll.index()].rig,
            kind,
            subject: subject as u32,
            shot: shot as u32,
        }
    }

    fn saved_shots(&self) -> Result<Vec<ShotResult>> {
        let fired = 0..self.state.plan.shots.due_in(self.state.steps).start;
        let results = self.state.buffers.shot_results.read(&self.state.gpu, fired.clone())?;
        let hits = self.state.buffers.shot_hits.read(&self.state.gpu, fired)?;
        let saved = |((found, hit), &shot): ((QueryResult, ShotHit), &usize)| {
            let living = self.state.plan.rig_in(found.ragdoll, false).filter(|_| found.kind == FOUND_BODY);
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
        Ok(results.into_iter().zip(hits).zip(&self.state.plan.shots.numbers).map(saved).collect())
    }
}
