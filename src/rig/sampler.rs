//! Samples a character's clips as poses of a rig's bodies.

use super::Rig;
use crate::character::{Character, Clip};
use crate::error::Result;
use crate::geometry::Pose;

/// Samples in a second of a clip, besides its keys.
const SAMPLE_RATE: f32 = 30.0;
/// The most samples of one clip, which at that rate is over a minute's.
const MAX_SAMPLES: usize = 2048;

/// Maps a rig's bodies to a character's bones, to sample poses.
pub(crate) struct PoseSampler<'a> {
    character: &'a Character,
    /// Each body's bone.
    pub(crate) bones: Vec<usize>,
}

impl<'a> PoseSampler<'a> {
    /// Fails if the character lacks a body's bone.
    pub(crate) fn new(rig: &Rig, character: &'a Character) -> Result<Self> {
        let bones = rig.bodies.iter().map(|body| character.skeleton.bone_index(&body.bone));
        Ok(Self { character, bones: bones.collect::<Result<_>>()? })
    }

    /// The pose in model space of each body's bone.
    pub(crate) fn pose(&self, clip: &Clip, time: f32) -> Vec<Pose> {
        let skeleton = &self.character.skeleton;
        let bones = skeleton.to_model_space(&clip.sample(skeleton, time));
        self.bones.iter().map(|&bone| Pose::from_affine(bones[bone])).collect()
    }

    /// Times and poses from a clip's start to its end. They include its keys, where its extremes are.
    pub(crate) fn samples(&self, clip: &Clip) -> impl Iterator<Item = (f32, Vec<Pose>)> {
        let duration = clip.duration();
        let steps = ((duration * SAMPLE_RATE).round() as usize).clamp(1, MAX_SAMPLES);
        let mut times: Vec<f32> = (0..=steps).map(|step| duration * step as f32 / steps as f32).collect();
        times.extend(clip.channels.iter().flat_map(|channel| &channel.times));
        times.sort_by(f32::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < 1e-3);
        let stride = times.len().div_ceil(MAX_SAMPLES);
        times.into_iter().step_by(stride).map(move |time| (time, self.pose(clip, time)))
    }
}
