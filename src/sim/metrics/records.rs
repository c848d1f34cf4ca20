//! Reads outcomes from the records that every step brings up to date on the GPU.

use super::outcomes::{Measure, Outcome, OutcomeFlags, WorstError};
use crate::error::Result;
use crate::sim::control::Slots;
use crate::sim::layout::{self, LOG_RIG_SHIFT, NONE, Record};
use crate::sim::state::GpuState;

/// Records that are read back at a time.
const BATCH: usize = 1 << 16;

/// The records of a world whose present state has been sampled.
pub(crate) struct Records<'a> {
    pub(crate) state: &'a GpuState,
    pub(crate) slots: &'a Slots,
}

impl Records<'_> {
    pub(crate) fn visit_outcomes(&self, mut visit: impl FnMut(Outcome) -> Result<()>) -> Result<()> {
        self.visit(|index, record| visit(self.outcome_of(index, &record)))
    }

    /// Worst first, and no two of one ragdoll.
    pub(crate) fn offenders(&self, measure: Measure, most: usize) -> Result<Vec<WorstError>> {
        let value = |record: &Record| record.worst[measure as usize];
        let mut worst: Vec<(usize, Record)> = Vec::new();
        self.visit(|index, record| {
            let place = worst.partition_point(|(_, earlier)| value(earlier) >= value(&record));
            if place < most {
                worst.insert(place, (index, record));
                worst.truncate(most);
            }
            Ok(())
        })?;
        Ok(worst.iter().filter_map(|(index, record)| self.worst_of(*index, record, measure)).collect())
    }

    fn visit(&self, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<()> {
        let count = self.state.plan.ragdolls.len();
        for first in (0..count).step_by(BATCH) {
            let records =
                self.state.buffers.records.read(&self.state.gpu, first..count.min(first + BATCH))?;
            (first..).zip(records).try_for_each(|(index, record)| visit(index, record))?;
        }
        Ok(())
    }

    fn worst_of(&self, index: usize, record: &Record, measure: Measure) -> Option<WorstError> {
        let kind = measure as usize;
        let value = Some(record.worst[kind]).filter(|&value| value > 0.0)?;
        let (place, step) = (record.worst_bodies[kind], record.worst_steps[kind]);
        let body = place as usize % (1 << LOG_RIG_SHIFT);
        Some(WorstError {
            measure,
            value: f64::from(value) * measure.unit(),
            ragdoll: self.slots.id_of(index),
            bone: self.state.plan.rigs[(place >> LOG_RIG_SHIFT) as usize].rig.bodies.get(body)?.bone.clone(),
            body,
            step,
            seconds: self.state.plan.seconds_at(step),
        })
    }

    fn outcome_of(&self, index: usize, record: &Record) -> Outcome {
        let has = |flag: u32| record.flags & flag != 0;
        let time = |step: u32| (has(layout::SEEN) && step != NONE).then(|| self.state.plan.seconds_at(step));
        let clips = &self.state.plan.rig(self.state.plan.ragdolls[index]).clips.animation.character.clips;
        let clip = (record.clip as usize).checked_sub(1).and_then(|clip| clips.get(clip));
        Outcome {
            ragdoll: self.slots.last_id_of(index),
            clip: clip.map(|clip| (clip.name.clone(), record.clip_time)),
            died_at: has(layout::DIED).then(|| self.state.plan.seconds_at(record.died)),
            fell_at: time(record.fell),
            knocked_down: has(layout::KNOCKED_DOWN),
            stopped_at: time(record.stopped),
            place: has(layout::SEEN).then(|| self.state.plan.to_scene(record.centre)),
            worst: Measure::ALL.iter().filter_map(|&measure| self.worst_of(index, record, measure)).collect(),
            flags: OutcomeFlags {
                tunnelled: has(layout::TUNNELLED),
                stuck: has(layout::STUCK),
                twitching: has(layout::TWITCHING),
                flung: has(layout::FLUNG),
                bent_backwards: has(layout::BENT_BACKWARDS),
                contorted: has(layout::CONTORTED),
            },
            contortion: if has(layout::CONTORTED) { f64::from(record.contortion).to_degrees() } else { 0.0 },
            lost: has(layout::LOST),
            last_seen: record.sampled,
            tunnelled_in: record.tunnelled.min(record.sampled),
        }
    }
}
