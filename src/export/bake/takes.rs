//! Cuts a recording into takes: the frames of each instance that its layout keeps.

use super::facts::Facts;
use super::instances::RootTransform;
use super::options::BakeLayout;
use super::pose_spool::Status;
use super::recording::{ON_STEP, Recording};
use crate::character::Transform;
use crate::error::Result;

/// A key's time, and the two recorded steps that it lies between.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) time: f32,
    pub(super) between: [usize; 2],
    pub(super) share: f32,
}

/// The animation of one instance. It is present in at least one frame.
pub(super) struct Take {
    pub(super) instance: usize,
    pub(super) character: usize,
    /// As `ragdoll 3`, `death 3` or `fall 3`.
    pub(super) name: String,
    pub(super) root: RootTransform,
    /// The first is at time 0.
    pub(super) frames: Vec<Frame>,
    pub(super) is_present: Vec<bool>,
    /// With times as its frames have them.
    pub(super) facts: Facts,
}

impl Frame {
    /// `at` gives the transform at a recorded step.
    pub(super) fn blend(&self, at: impl Fn(usize) -> Transform) -> Transform {
        let [before, after] = self.between.map(at);
        Transform {
            translation: before.translation.lerp(after.translation, self.share),
            rotation: before.rotation.slerp(after.rotation, self.share).normalize(),
            scale: before.scale.lerp(after.scale, self.share),
        }
    }
}

impl Take {
    pub(super) fn present_frames(&self) -> Vec<Frame> {
        self.frames.iter().zip(&self.is_present).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
    }

    /// The first frame, and each in which it appears or vanishes.
    pub(super) fn presence_keys(&self) -> Vec<(f32, bool)> {
        let mut keys: Vec<(f32, bool)> =
            self.frames.iter().map(|frame| frame.time).zip(self.is_present.clone()).collect();
        keys.dedup_by_key(|key| key.1);
        keys
    }
}

/// At the frame rate from the first of the recorded steps, and one more for the last.
pub(super) fn frames_between(steps: &[u32], steps_per_frame: f64, step_hz: f64) -> Vec<Frame> {
    let (first, last) = (f64::from(steps[0]), f64::from(steps[steps.len() - 1]));
    let regular = (0..).map(|frame| first + f64::from(frame) * steps_per_frame);
    let frame = |at: f64| {
        let after = steps.partition_point(|&step| f64::from(step) < at - ON_STEP);
        let before = if f64::from(steps[after]) - at <= ON_STEP { after } else { after - 1 };
        let share = (at - f64::from(steps[before])) / f64::from(steps[after] - steps[before]).max(1.0);
        Frame { time: ((at - first) / step_hz) as f32, between: [before, after], share: share as f32 }
    };
    regular.take_while(|&at| at < last - ON_STEP).chain([last]).map(frame).collect()
}

impl Recording {
    pub(super) fn takes(&self) -> impl Iterator<Item = Result<Take>> {
        (0..self.instances.len()).filter_map(|instance| self.take(instance).transpose())
    }

    /// In seconds.
    pub(super) fn longest_take(&self) -> Result<f32> {
        let seconds = |frames: &[Frame]| frames.last().map_or(0.0, |last| last.time);
        match self.options.layout {
            BakeLayout::Deaths => {
                self.takes().try_fold(0.0, |most, take| Ok(seconds(&take?.frames).max(most)))
            }
            _ => Ok(seconds(&self.frames)),
        }
    }

    /// None if the instance is in no frame.
    pub(super) fn take(&self, instance: usize) -> Result<Option<Take>> {
        let own = &self.instances[instance];
        let Some(root) = own.root else { return Ok(None) };
        let at_steps = self.spool.statuses(instance)?;
        // It is present only if it is in both of a frame's steps.
        let status = |frame: &Frame| match frame.between.map(|step| at_steps[step]) {
            [_, Status::Absent] => Status::Absent,
            [before, _] => before,
        };
        let statuses: Vec<Status> = self.frames.iter().map(status).collect();
        let Some(last) = statuses.iter().rposition(|&status| status != Status::Absent) else {
            return Ok(None);
        };
        let (kind, kept) = if self.options.layout == BakeLayout::Deaths {
            // Of several falls, the last is kept.
            let start = statuses[..last]
                .iter()
                .rposition(|&status| status == Status::Absent)
                .map_or(0, |absent| absent + 1);
            let gone = last + 1;
            let last_move = (start..gone).rfind(|&frame| statuses[frame] == Status::Awake).unwrap_or(start);
            (if own.has_died { "death" } else { "fall" }, start..gone.min(last_move + 2))
        } else {
            ("ragdoll", 0..statuses.len())
        };
        let begins = self.frames[kept.start].time;
        Ok(Some(Take {
            instance,
            character: own.character,
            name: format!("{kind} {}", own.ragdoll),
            root,
            frames: self.frames[kept.clone()]
                .iter()
                .map(|&frame| Frame { time: frame.time - begins, ..frame })
                .collect(),
            is_present: statuses[kept].iter().map(|&status| status != Status::Absent).collect(),
            facts: self.facts[instance]
                .counted_from(f64::from(self.spool.steps[0]) / self.step_hz + f64::from(begins)),
        }))
    }
}
