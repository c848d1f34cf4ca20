//! What has happened in a world: shots, falls, deaths, breaks, triggers and blockings.

use std::mem::offset_of;

use crate::error::Result;
use crate::sim::definition::{RagdollId, RigId};
use crate::sim::layout::{self, LOG_RIG_SHIFT, LogEntry, Status};
use crate::sim::pack::Plan;
use crate::sim::state::GpuState;

/// What happened to a ragdoll. Each but a shot is logged the first time only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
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
    /// It was knocked off its feet, alive.
    KnockedDown,
    /// It was lying, and got back on its feet.
    GotUp,
}

/// An entry of [`World::log`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct LoggedEvent {
    /// The steps taken before the one that it happened in.
    pub step: u32,
    /// To whom.
    pub ragdoll: RagdollId,
    /// What.
    pub kind: EventKind,
    /// The rig that it had then, which the indices are of.
    pub rig: RigId,
}

/// What the CPU knows of the log. Entries gather on the GPU, and are moved here before that could run out of room.
#[derive(Default)]
pub(crate) struct Log {
    /// In order.
    pub(crate) entries: Vec<LoggedEvent>,
    /// Since the world began, as of the last step that is done.
    pub(crate) deaths: u32,
    /// The room on the GPU for ragdolls that take a slot over.
    spare: usize,
    /// The entries there after the last step that is done, and those that ragdolls spawned after it can add.
    used: usize,
    promised: usize,
}

impl Log {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self { spare: plan.max_log_entries_of_all(), ..Self::default() }
    }

    /// `promised` is what was set aside for the step's spawns, who now have the room of those before them.
    pub(crate) fn note_step(&mut self, status: &Status, promised: usize) {
        (self.used, self.deaths) = (status.logged as usize, status.deaths);
        self.promised -= promised;
    }

    /// Whether a ragdoll that can add so many entries can be spawned before the next [`Log::fetch`].
    pub(crate) fn has_room_for(&self, entries: usize) -> bool {
        entries == 0 || self.used + self.promised + entries <= self.spare
    }

    /// Sets room aside until the step that spawns the ragdoll is done.
    pub(crate) fn promise(&mut self, entries: usize) {
        self.promised += entries;
    }

    #[cfg(feature = "cli")]
    pub(crate) fn take_back(&mut self, promised: usize) {
        self.promised -= promised;
    }

    /// Moves the entries on the GPU to the CPU. The steps must be finished.
    pub(crate) fn fetch(&mut self, state: &GpuState) -> Result<()> {
        let GpuState { gpu, plan, buffers, .. } = state;
        let count = self.used;
        if count > buffers.log.len() {
            return Err(gpu.failed("more happened than the log has room for"));
        }
        let entries = buffers.log.read(gpu, 0..count)?;
        let entries = entries.into_iter().map(|entry| unpack_entry(plan, entry));
        let entries: Option<Vec<LoggedEvent>> = entries.collect();
        let mut entries = entries.ok_or_else(|| gpu.failed("an entry of the log is of nothing"))?;
        entries.sort_unstable();
        self.entries.append(&mut entries);
        self.used = 0;
        gpu.queue.write_buffer(&buffers.status.raw, offset_of!(Status, logged) as u64, &[0; 4]);
        Ok(())
    }
}

fn unpack_entry(plan: &Plan, entry: LogEntry) -> Option<LoggedEvent> {
    let (subject, rig) = (entry.subject as usize, RigId(entry.kind >> LOG_RIG_SHIFT));
    let kind = match entry.kind % (1 << LOG_RIG_SHIFT) {
        layout::LOG_SHOT => EventKind::Shot {
            shot: *plan.shots.numbers.get(subject >> LOG_RIG_SHIFT)?,
            body: subject % (1 << LOG_RIG_SHIFT),
        },
        layout::LOG_DIED => EventKind::Died,
        layout::LOG_JOINT_BROKE => {
            let lanes = &plan.rigs.get(rig.index())?.joint_lanes;
            EventKind::JointBroke(lanes.iter().position(|&lane| lane == subject)?)
        }
        layout::LOG_CONTROL_BROKE => EventKind::ControlBroke(subject),
        layout::LOG_TRIGGERED => EventKind::Triggered(subject),
        layout::LOG_KNOCKED_DOWN => EventKind::KnockedDown,
        layout::LOG_GOT_UP => EventKind::GotUp,
        _ => EventKind::Blocked,
    };
    Some(LoggedEvent { step: entry.step, ragdoll: RagdollId(entry.ragdoll, entry.generation), kind, rig })
}
