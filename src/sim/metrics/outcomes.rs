//! How each ragdoll has fared, from the records that every step brings up to date on the GPU.

use glam::DVec3;
use serde::Serialize;

use super::builder::{RagdollId, RigId};
use super::layout::{self, LOG_RIG_SHIFT, NONE, Record};
use super::world::World;
use crate::error::Result;

/// Records that are read back at a time.
const BATCH: usize = 1 << 16;

/// A kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Measure {
    /// The distance between a joint's anchors, in millimetres.
    #[serde(rename = "gap_mm")]
    Gap,
    /// The angle past a joint's limits, in degrees.
    #[serde(rename = "limit_deg")]
    Limit,
    /// A body's deepest overlap, in millimetres.
    #[serde(rename = "overlap_mm")]
    Overlap,
}

impl Measure {
    pub(crate) const ALL: [Self; 3] = [Self::Gap, Self::Limit, Self::Overlap];

    /// The name of its figures, such as `gap_mm`.
    pub fn name(self) -> &'static str {
        ["gap_mm", "limit_deg", "overlap_mm"][self as usize]
    }

    fn unit(self) -> f64 {
        if self == Self::Limit { 1f64.to_degrees() } else { 1e3 }
    }
}

/// The largest error of one kind that a ragdoll has had after any step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Worst {
    /// Its kind.
    pub measure: Measure,
    /// In the unit of that kind's figures.
    pub value: f64,
    /// Whose it was.
    #[serde(serialize_with = "as_index")]
    pub ragdoll: RagdollId,
    /// The bone of the body, or of the joint's child.
    pub bone: String,
    /// That body's index in the rig that the ragdoll had then.
    #[serde(skip)]
    pub body: usize,
    /// The steps that had been taken.
    pub step: u32,
    /// The same in seconds.
    pub seconds: f64,
}

fn as_index<S: serde::Serializer>(id: &RagdollId, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    id.index().serialize(serializer)
}

/// What has gone wrong with a ragdoll. The [`Figures`](crate::Figures) of the same names define and count them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Flags {
    pub tunnelled: bool,
    pub stuck: bool,
    pub twitching: bool,
    pub flung: bool,
    pub bent_backwards: bool,
}

impl Flags {
    pub(crate) const NAMES: [&str; 5] = ["tunnelled", "stuck", "twitching", "flung", "bent_backwards"];

    pub(crate) fn to_array(self) -> [bool; 5] {
        [self.tunnelled, self.stuck, self.twitching, self.flung, self.bent_backwards]
    }
}

/// One ragdoll as it has been measured so far. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whose it is.
    pub ragdoll: RagdollId,
    /// The clip that it was playing when it was last seen on its feet, or else first seen, and the time in that clip.
    pub clip: Option<(String, f32)>,
    /// When its health ran out.
    pub died_at: Option<f64>,
    /// Since when its root has been limp, or freer than it began, whether it died or not.
    pub fell_at: Option<f64>,
    /// Whether it has fallen from being powered or controlled, and is not dead.
    pub knocked_down: bool,
    /// Since when no part of it has moved at 0.1 m/s.
    pub stopped_at: Option<f64>,
    /// Where its centre of mass was last seen, if it has been in the world.
    pub place: Option<DVec3>,
    /// Its worst error of each kind that it has had.
    pub worst: Vec<Worst>,
    /// What has gone wrong with it.
    pub flags: Flags,
    /// Whether it was taken out, at the world's edge or because it was not finite.
    pub lost: bool,
    /// The last step after which it was in the world.
    pub(crate) last_seen: u32,
    /// The step after which it was first seen on the wrong side, if it has tunnelled; or else `last_seen`.
    pub(crate) tunnelled_in: u32,
}

impl World {
    /// Every ragdoll's outcome, in spawn order, after the steps so far, which it waits for.
    pub fn outcomes(&mut self) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        self.visit_outcomes(|outcome| {
            outcomes.push(outcome);
            Ok(())
        })?;
        Ok(outcomes)
    }

    /// The largest errors of one kind so far, worst first, and no two of one ragdoll.
    pub fn offenders(&mut self, measure: Measure, most: usize) -> Result<Vec<Worst>> {
        let value = |(_, record): &(usize, Record)| record.worst[measure as usize];
        let mut worst: Vec<(usize, Record)> = Vec::new();
        self.visit_records(|_, index, record| {
            let place = worst.partition_point(|earlier| value(earlier) >= value(&(index, record)));
            if place < most {
                worst.insert(place, (index, record));
                worst.truncate(most);
            }
            Ok(())
        })?;
        Ok(worst.iter().filter_map(|(index, record)| self.worst_of(*index, record, measure)).collect())
    }

    /// Like [`World::outcomes`], without holding them all at once.
    pub(crate) fn visit_outcomes(&mut self, mut visit: impl FnMut(Outcome) -> Result<()>) -> Result<()> {
        self.visit_records(|world, index, record| visit(world.outcome_of(index, &record)))
    }

    /// The ragdoll of this number in spawn order.
    pub(crate) fn ragdoll_id(&self, index: usize) -> Option<RagdollId> {
        (index < self.ragdoll_count()).then(|| self.plan.id_of(index))
    }

    pub(crate) fn seconds_at(&self, step: u32) -> f64 {
        f64::from(step) / f64::from(self.settings.step_hz)
    }

    fn visit_records(&mut self, mut visit: impl FnMut(&Self, usize, Record) -> Result<()>) -> Result<()> {
        self.sample()?;
        self.finish()?;
        let count = self.ragdoll_count();
        for first in (0..count).step_by(BATCH) {
            let records = self.buffers.records.read(&self.gpu, first..count.min(first + BATCH))?;
            (first..).zip(records).try_for_each(|(index, record)| visit(self, index, record))?;
        }
        Ok(())
    }

    fn worst_of(&self, index: usize, record: &Record, measure: Measure) -> Option<Worst> {
        let kind = measure as usize;
        let value = Some(record.worst[kind]).filter(|&value| value > 0.0)?;
        let (place, step) = (record.worst_bodies[kind], record.worst_steps[kind]);
        let body = place as usize % (1 << LOG_RIG_SHIFT);
        Some(Worst {
            measure,
            value: f64::from(value) * measure.unit(),
            ragdoll: self.ragdoll_id(index)?,
            bone: self.rig(RigId(place >> LOG_RIG_SHIFT)).bodies.get(body)?.bone.clone(),
            body,
            step,
            seconds: self.seconds_at(step),
        })
    }

    fn outcome_of(&self, index: usize, record: &Record) -> Outcome {
        let has = |flag: u32| record.flags & flag != 0;
        let time = |step: u32| (has(layout::SEEN) && step != NONE).then(|| self.seconds_at(step));
        let clips = &self.character(self.rigs_of(index).0).clips;
        let clip = (record.clip as usize).checked_sub(1).and_then(|clip| clips.get(clip));
        Outcome {
            ragdoll: self.plan.last_id_of(index),
            clip: clip.map(|clip| (clip.name.clone(), record.clip_time)),
            died_at: has(layout::DIED).then(|| self.seconds_at(record.died)),
            fell_at: time(record.fell),
            knocked_down: has(layout::KNOCKED_DOWN),
            stopped_at: time(record.stopped),
            place: has(layout::SEEN).then(|| self.plan.to_scene(record.centre)),
            worst: Measure::ALL.iter().filter_map(|&measure| self.worst_of(index, record, measure)).collect(),
            flags: Flags {
                tunnelled: has(layout::TUNNELLED),
                stuck: has(layout::STUCK),
                twitching: has(layout::TWITCHING),
                flung: has(layout::FLUNG),
                bent_backwards: has(layout::BENT_BACKWARDS),
            },
            lost: has(layout::LOST),
            last_seen: record.sampled,
            tunnelled_in: record.tunnelled.min(record.sampled),
        }
    }
}
