//! What has happened in a world: shots, deaths, breaks, triggers and blockings.

use std::mem::offset_of;

use super::builder::{RagdollId, RigId};
use super::layout::{self, LogEntry, Status};
use super::templates::joint_lanes;
use super::world::World;
use crate::io::Result;
use crate::rig::MAX_PARTS;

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

impl World {
    /// All that has happened so far, by step and then by ragdoll. It waits for the steps in flight.
    pub fn log(&mut self) -> Result<Vec<Logged>> {
        self.finish()?;
        let count = self.buffers.log.len().min(self.buffers.status.read(&self.gpu, 0..1)?[0].logged as usize);
        let lanes: Vec<Vec<usize>> = self.plan.rigs.iter().map(|placed| joint_lanes(&placed.rig)).collect();
        let logged = |entry: LogEntry| {
            let subject = entry.subject as usize;
            let rig = RigId(entry.kind >> layout::LOG_RIG_SHIFT);
            let lanes =
                lanes.get(rig.index()).filter(|_| (entry.ragdoll as usize) < self.plan.ragdolls.len())?;
            let happening = match entry.kind % (1 << layout::LOG_RIG_SHIFT) {
                layout::LOG_SHOT => Happening::Shot {
                    shot: *self.plan.shots.numbers.get(subject / MAX_PARTS)?,
                    body: subject % MAX_PARTS,
                },
                layout::LOG_DIED => Happening::Died,
                layout::LOG_JOINT_BROKE => {
                    Happening::JointBroke(lanes.iter().position(|&lane| lane == subject)?)
                }
                layout::LOG_CONTROL_BROKE => Happening::ControlBroke(subject),
                layout::LOG_TRIGGERED => Happening::Triggered(subject),
                _ => Happening::Blocked,
            };
            let ragdoll = self.plan.id_in_step(entry.ragdoll as usize, entry.step);
            Some(Logged { step: entry.step, ragdoll, happening, rig })
        };
        let mut log: Vec<Logged> =
            self.buffers.log.read(&self.gpu, 0..count)?.into_iter().filter_map(logged).collect();
        log.sort_unstable();
        Ok(log)
    }

    /// The same, and empties the log. It has room for all that can befall one ragdoll in each slot, so a world
    /// that uses slots again must take it now and then, or later entries are left out.
    pub fn take_log(&mut self) -> Result<Vec<Logged>> {
        let log = self.log()?;
        self.deaths_taken += deaths_in(&log);
        self.gpu.queue.write_buffer(&self.buffers.status.raw, offset_of!(Status, logged) as u64, &[0; 4]);
        Ok(log)
    }

    pub(super) fn deaths(&mut self) -> Result<u64> {
        Ok(self.deaths_taken + if self.plan.features.damage { deaths_in(&self.log()?) } else { 0 })
    }
}

fn deaths_in(log: &[Logged]) -> u64 {
    log.iter().filter(|entry| entry.happening == Happening::Died).count() as u64
}
