//! What has happened in a world: shots, deaths, breaks, triggers and blockings.

use std::mem::offset_of;

use super::builder::{RagdollId, RigId};
use super::layout::{self, LOG_RIG_SHIFT, LogEntry, Status};
use super::plan::Plan;
use super::world::World;
use crate::error::Result;

/// What befell a ragdoll. Each but a shot is logged the first time only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Happening {
    /// A shot hit it.
    Shot {
        /// The shot's number.
        shot: usize,
        /// The index of the body in its rig.
        body: usize,
    },
    /// Its health ran out.
    Died,
    /// The event of this number was set off by its trigger.
    Triggered(usize),
    /// The joint of this index in its rig broke.
    JointBroke(usize),
    /// The control joint of the body of this index broke, or let go.
    ControlBroke(usize),
    /// It was controlled, and something blocked its way.
    Blocked,
}

/// An entry of [`World::log`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Logged {
    /// The steps taken before the one that it happened in.
    pub step: u32,
    /// To whom.
    pub ragdoll: RagdollId,
    /// What.
    pub happening: Happening,
    /// The rig that it had then, which the indices are of.
    pub rig: RigId,
}

/// What the CPU knows of the log. Entries gather on the GPU, and are moved here before that could run out of room.
#[derive(Default)]
pub(super) struct Log {
    /// In order.
    pub(super) entries: Vec<Logged>,
    /// Since the world began, as of the last step that is done.
    pub(super) deaths: u32,
    /// The room on the GPU for ragdolls that take a slot over.
    spare: usize,
    /// The entries there after the last step that is done, and those that ragdolls spawned after it can add.
    used: usize,
    promised: usize,
}

impl Log {
    pub(super) fn new(plan: &Plan) -> Self {
        Self { spare: plan.most_logged_by_all(), ..Self::default() }
    }

    /// `promised` is what was set aside for the step's spawns, who now have the room of those before them.
    pub(super) fn note_step(&mut self, status: &Status, promised: usize) {
        (self.used, self.deaths) = (status.logged as usize, status.deaths);
        self.promised -= promised;
    }
}

impl World {
    /// All that has happened so far, by step and then by ragdoll. It waits for the steps in flight.
    pub fn log(&mut self) -> Result<Vec<Logged>> {
        self.fetch_log()?;
        Ok(self.log.entries.clone())
    }

    /// The same, and empties the log. A world that spawns ragdolls for ever should take it now and then, or it grows.
    pub fn take_log(&mut self) -> Result<Vec<Logged>> {
        self.fetch_log()?;
        Ok(std::mem::take(&mut self.log.entries))
    }

    /// For a ragdoll that is spawned in the next step, and can add so many entries.
    pub(super) fn make_room_in_log(&mut self, entries: usize) -> Result<()> {
        if entries > 0 && self.log.used + self.log.promised + entries > self.log.spare {
            self.fetch_log()?;
        }
        self.log.promised += entries;
        self.commands.log_room += entries;
        Ok(())
    }

    /// Moves the entries on the GPU to the CPU.
    pub(super) fn fetch_log(&mut self) -> Result<()> {
        self.finish()?;
        let count = self.log.used;
        if count > self.buffers.log.len() {
            return Err(self.gpu.failed("more happened than the log has room for"));
        }
        let entries = self.buffers.log.read(&self.gpu, 0..count)?;
        let entries = entries.into_iter().map(|entry| self.unpack_entry(entry));
        let entries: Option<Vec<Logged>> = entries.collect();
        let mut entries = entries.ok_or_else(|| self.gpu.failed("an entry of the log is of nothing"))?;
        entries.sort_unstable();
        self.log.entries.append(&mut entries);
        self.log.used = 0;
        self.gpu.queue.write_buffer(&self.buffers.status.raw, offset_of!(Status, logged) as u64, &[0; 4]);
        Ok(())
    }

    fn unpack_entry(&self, entry: LogEntry) -> Option<Logged> {
        let (subject, rig) = (entry.subject as usize, RigId(entry.kind >> LOG_RIG_SHIFT));
        let happening = match entry.kind % (1 << LOG_RIG_SHIFT) {
            layout::LOG_SHOT => Happening::Shot {
                shot: *self.plan.shots.numbers.get(subject >> LOG_RIG_SHIFT)?,
                body: subject % (1 << LOG_RIG_SHIFT),
            },
            layout::LOG_DIED => Happening::Died,
            layout::LOG_JOINT_BROKE => {
                let lanes = &self.plan.rigs.get(rig.index())?.joint_lanes;
                Happening::JointBroke(lanes.iter().position(|&lane| lane == subject)?)
            }
            layout::LOG_CONTROL_BROKE => Happening::ControlBroke(subject),
            layout::LOG_TRIGGERED => Happening::Triggered(subject),
            _ => Happening::Blocked,
        };
        Some(Logged { step: entry.step, ragdoll: RagdollId(entry.ragdoll, entry.generation), happening, rig })
    }
}
