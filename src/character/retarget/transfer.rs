//! Clips of another rig, carried over pose by pose. Each target bone turns in model space as its source bone
//! has turned from rest, so neither the bones' axes nor the bones that have no match matter.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::comparison::RestComparison;
use super::footing::{Footing, Poses};
use super::key_times::key_times;
use super::matching::{Matching, Pair};
use super::{STILL, stays_at_rest};
use crate::character::{Channel, Clip, Interpolation, Property, Skeleton, Transform};
use crate::error::{Error, Result};

/// The most bone poses that one file's clips may become: 800 MB, or three hours of 50 bones.
const MAX_BONE_POSES: usize = 1 << 24;

pub(super) struct Transfer<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    matching: &'a Matching,
    comparison: &'a RestComparison,
    footing: Option<&'a Footing>,
    /// Each bone's orientation in model space at rest, in the source and in the target.
    frames: [Vec<Quat>; 2],
    /// Bones whose translation is transferred, each with the matrix from the source parent's frame to the target's.
    translated: Vec<(Pair, Mat3A)>,
    /// Bones with root motion, top first, each with the rest point whose motion is transferred.
    root_motion: Vec<(Pair, [Vec3; 2])>,
    /// Target feet that do not hang from their shins, as in rigs made for inverse kinematics, and the shins.
    loose_feet: Vec<(usize, usize)>,
}

impl<'a> Transfer<'a> {
    pub(super) fn new(
        source: &'a Skeleton,
        target: &'a Skeleton,
        matching: &'a Matching,
        comparison: &'a RestComparison,
        footing: Option<&'a Footing>,
    ) -> Self {
        let frames = [source, target].map(|skeleton| orientations(skeleton, &skeleton.rest_pose()));
        let (mut translated, mut root_motion) = (Vec::new(), Vec::new());
        let mut has_matched_ancestor = vec![false; target.bones.len()];
        for (index, bone) in target.bones.iter().enumerate() {
            has_matched_ancestor[index] = bone
                .parent
                .is_some_and(|parent| has_matched_ancestor[parent] || matching.source_of[parent].is_some());
        }
        for pair in matching.pairs() {
            if Some(pair) == matching.role("hips") {
                root_motion.push((pair, comparison.hip_centres(matching).unwrap_or(comparison.points(pair))));
            } else if !has_matched_ancestor[pair[1]] {
                root_motion.push((pair, comparison.points(pair)));
            } else if let Some([from, to]) = matching.parents(source, target, pair)
                // Translations from a skeleton of other proportions would pull a humanoid's joints apart.
                && (comparison.same_proportions || !matching.is_human[pair[1]])
            {
                let across = Mat3A::from_quat(comparison.corrections[to].inverse() * comparison.turn)
                    * comparison.scale;
                translated.push((
                    pair,
                    comparison.rest[1][to].matrix3.inverse() * across * comparison.rest[0][from].matrix3,
                ));
            }
        }
        let loose_feet = (matching
            .both("Foot")
            .into_iter()
            .flatten()
            .zip(matching.both("LowerLeg").into_iter().flatten()))
        .filter(|&(foot, _)| {
            !comparison.same_proportions || !translated.iter().any(|slider| slider.0 == foot)
        })
        .map(|([_, foot], [_, shin])| (foot, shin))
        .filter(|&(foot, shin)| !target.path_to_root(foot).any(|bone| bone == shin))
        .collect();
        let footing = footing.filter(|_| !comparison.same_proportions);
        Self { source, target, matching, comparison, footing, frames, translated, root_motion, loose_feet }
    }

    pub(super) fn clips(&self, clips: &[Clip]) -> Result<Vec<Clip>> {
        let mut keys_left = MAX_BONE_POSES / self.source.bones.len().max(self.target.bones.len());
        let convert = |clip: &Clip| {
            let fail = |cause: String| Error::input(cause).at(format!("clip `{}`", clip.name));
            let times = key_times(clip, keys_left).ok_or_else(|| {
                fail(format!(
                    "lasts {} s, and with the clips before it that is too long to convert",
                    clip.duration()
                ))
            })?;
            keys_left -= times.len();
            let converted = Clip::new(&clip.name, self.channels(clip, &times));
            match converted
                .channels
                .iter()
                .find(|channel| !channel.values.iter().all(|value| value.is_finite()))
            {
                Some(channel) => Err(fail(format!(
                    "cannot be carried over to bone `{}`: a scale is zero or a value is too large",
                    self.target.bones[channel.bone].name
                ))),
                None => Ok(converted),
            }
        };
        clips.iter().map(convert).collect()
    }

    fn channels(&self, clip: &Clip, times: &[f32]) -> Vec<Channel> {
        let poses: Vec<Vec<Transform>> =
            times.iter().map(|&time| self.pose(&clip.sample(self.source, time))).collect();
        let mut channels = Vec::new();
        for [_, bone] in self.matching.pairs() {
            for property in Property::ALL {
                let mut values: Vec<Vec4> = poses.iter().map(|pose| pose[bone].get(property)).collect();
                let is_constant = values.iter().all(|value| value.abs_diff_eq(values[0], STILL));
                let first = if is_constant { times.len() - 1 } else { 0 };
                let (times, values) = (times[first..].to_vec(), values.split_off(first));
                let channel = Channel { bone, property, interpolation: Interpolation::Linear, times, values };
                // A clip in which nothing moves still needs one key to have a duration.
                if channels.is_empty() || !stays_at_rest(&channel, self.target) {
                    channels.push(channel);
                }
            }
        }
        channels
    }

    /// The target's pose for one of the source's, each bone in its parent's frame.
    fn pose(&self, from: &[Transform]) -> Vec<Transform> {
        let RestComparison { rest, turn, scale, hip_shift, .. } = self.comparison;
        let mut pose = self.turned_pose(from);
        for &([source, target], to_target) in &self.translated {
            pose[target].translation +=
                to_target * (from[source].translation - self.source.bones[source].rest.translation);
        }
        let source_model = self.source.to_model_space(from);
        for &([source, target], [source_point, target_point]) in &self.root_motion {
            let travel = carried(source_point, rest[0][source], source_model[source]) - source_point;
            let is_hips = self.matching.role("hips") == Some([source, target]);
            let wanted =
                target_point + *turn * travel * *scale + if is_hips { *hip_shift } else { Vec3::ZERO };
            let model = self.target.to_model_space(&pose);
            let now = carried(target_point, rest[1][target], model[target]);
            pose[target].translation += self.in_parent(&model, target, wanted - now);
        }
        self.attach_loose_feet(&mut pose);
        if let Some((footing, [_, hips])) = self.footing.zip(self.matching.role("hips")) {
            let mut poses = Poses { source: &source_model, skeleton: self.target, pose: &mut pose };
            let (goals, drop) = footing.goals(&poses, self.comparison);
            let model = self.target.to_model_space(poses.pose);
            poses.pose[hips].translation += self.in_parent(&model, hips, Vec3::NEG_Y * drop);
            self.attach_loose_feet(poses.pose);
            footing.reach(&mut poses, self.comparison, &goals);
            self.attach_loose_feet(&mut pose);
        }
        pose
    }

    fn attach_loose_feet(&self, pose: &mut [Transform]) {
        let rest = &self.comparison.rest;
        for &(foot, shin) in &self.loose_feet {
            let model = self.target.to_model_space(pose);
            let ankle = carried(rest[1][foot].translation.into(), rest[1][shin], model[shin]);
            pose[foot].translation +=
                self.in_parent(&model, foot, ankle - Vec3::from(model[foot].translation));
        }
    }

    fn turned_pose(&self, from: &[Transform]) -> Vec<Transform> {
        let RestComparison { turn, corrections, .. } = self.comparison;
        let source_frames = orientations(self.source, from);
        let mut pose = self.target.rest_pose();
        // How each target bone has turned from rest, in model space.
        let mut changes: Vec<Quat> = Vec::with_capacity(pose.len());
        for (index, bone) in self.target.bones.iter().enumerate() {
            let (above, frame) =
                bone.parent.map(|parent| (changes[parent], self.frames[1][parent])).unwrap_or_default();
            let Some(source) = self.matching.source_of[index] else {
                changes.push(above);
                continue;
            };
            let change = *turn
                * source_frames[source]
                * (*turn * self.frames[0][source]).inverse()
                * corrections[index];
            pose[index].rotation =
                ((above * frame).inverse() * change * frame * bone.rest.rotation).normalize();
            // Axes differ, so only the mean of a change of scale carries over.
            let growth =
                (from[source].scale / self.source.bones[source].rest.scale).abs().element_sum() / 3.0;
            pose[index].scale *= if growth.is_finite() { growth } else { 1.0 };
            changes.push(change);
        }
        pose
    }

    /// A move in model space as a move in a target bone's parent's frame. Under a scale of zero it is none.
    fn in_parent(&self, model: &[Affine3A], bone: usize, shift: Vec3) -> Vec3 {
        let local =
            self.target.bones[bone].parent.map_or(shift, |parent| model[parent].matrix3.inverse() * shift);
        if local.is_finite() { local } else { Vec3::ZERO }
    }
}

/// Where a bone has taken a point that lay at `point` when it was at rest.
fn carried(point: Vec3, rest: Affine3A, now: Affine3A) -> Vec3 {
    now.transform_point3(rest.inverse().transform_point3(point))
}

/// Each bone's orientation in model space. A mirror is a half turn and a flip of all three axes; the flip
/// commutes with every rotation, so only the half turn counts.
fn orientations(skeleton: &Skeleton, pose: &[Transform]) -> Vec<Quat> {
    let mut frames: Vec<Quat> = Vec::with_capacity(pose.len());
    for (bone, transform) in skeleton.bones.iter().zip(pose) {
        let signs = bone.rest.scale.signum();
        let unmoved = (signs * signs.element_product()).max(Vec3::ZERO);
        let half_turn =
            if unmoved == Vec3::ONE { Quat::IDENTITY } else { Quat::from_vec4(unmoved.extend(0.0)) };
        frames.push(
            bone.parent.map_or(Quat::IDENTITY, |parent| frames[parent]) * transform.rotation * half_turn,
        );
    }
    frames
}
