//! Clips of another rig, carried over pose by pose. Each target bone turns in model space as its source bone
//! has turned from rest, so neither the bones' axes nor the bones that have no match matter.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::key_times::key_times;
use super::matching::{Matching, Pair, lineage};
use super::reference::Reference;
use super::{STILL, stays_at_rest};
use crate::character::{Channel, Clip, Interpolation, Property, Skeleton, Transform};
use crate::error::{Error, Result};

/// The most bone poses that one file's clips may become: 800 MB, or three hours of 50 bones.
const MAX_BONE_POSES: usize = 1 << 24;

pub(super) struct Transfer<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    matching: &'a Matching,
    reference: &'a Reference,
    /// Each bone's orientation in model space at rest, in the source and in the target.
    frames: [Vec<Quat>; 2],
    /// Bones that slide on their parents, and what takes the source's slide into the target's parent's frame.
    sliders: Vec<(Pair, Mat3A)>,
    /// Bones that travel in model space, top first, and the point at rest that each is steered by.
    travellers: Vec<(Pair, [Vec3; 2])>,
    /// Target feet that do not hang from their shins, as in rigs made for inverse kinematics, and the shins.
    loose_feet: Vec<(usize, usize)>,
}

impl<'a> Transfer<'a> {
    pub(super) fn new(
        source: &'a Skeleton,
        target: &'a Skeleton,
        matching: &'a Matching,
        reference: &'a Reference,
    ) -> Self {
        let frames = [source, target].map(|skeleton| orientations(skeleton, &skeleton.rest_pose()));
        let (mut sliders, mut travellers) = (Vec::new(), Vec::new());
        let mut is_led = vec![false; target.bones.len()];
        for (index, bone) in target.bones.iter().enumerate() {
            is_led[index] =
                bone.parent.is_some_and(|parent| is_led[parent] || matching.source_of[parent].is_some());
        }
        for pair in matching.pairs() {
            if Some(pair) == matching.role("hips") {
                travellers.push((pair, reference.hip_centres(matching).unwrap_or(reference.points(pair))));
            } else if !is_led[pair[1]] {
                travellers.push((pair, reference.points(pair)));
            } else if let Some([from, to]) = matching.parents(source, target, pair)
                // Another build's slides would pull a person's joints apart.
                && (reference.same_build || !matching.is_human[pair[1]])
            {
                let across =
                    Mat3A::from_quat(reference.corrections[to].inverse() * reference.turn) * reference.scale;
                sliders.push((
                    pair,
                    reference.rest[1][to].matrix3.inverse() * across * reference.rest[0][from].matrix3,
                ));
            }
        }
        let loose_feet = (matching
            .both("Foot")
            .into_iter()
            .flatten()
            .zip(matching.both("LowerLeg").into_iter().flatten()))
        .filter(|&(foot, _)| !reference.same_build || !sliders.iter().any(|slider| slider.0 == foot))
        .map(|([_, foot], [_, shin])| (foot, shin))
        .filter(|&(foot, shin)| !lineage(target, foot).any(|bone| bone == shin))
        .collect();
        Self { source, target, matching, reference, frames, sliders, travellers, loose_feet }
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
        let Reference { rest, turn, scale, rise, .. } = self.reference;
        let mut pose = self.turned_pose(from);
        for &([source, target], to_target) in &self.sliders {
            pose[target].translation +=
                to_target * (from[source].translation - self.source.bones[source].rest.translation);
        }
        let source_model = self.source.to_model_space(from);
        for &([source, target], [source_point, target_point]) in &self.travellers {
            let travel = carried(source_point, rest[0][source], source_model[source]) - source_point;
            let is_hips = self.matching.role("hips") == Some([source, target]);
            let wanted = target_point + *turn * travel * *scale + Vec3::Y * if is_hips { *rise } else { 0.0 };
            let model = self.target.to_model_space(&pose);
            let now = carried(target_point, rest[1][target], model[target]);
            pose[target].translation += self.in_parent(&model, target, wanted - now);
        }
        for &(foot, shin) in &self.loose_feet {
            let model = self.target.to_model_space(&pose);
            let ankle = carried(rest[1][foot].translation.into(), rest[1][shin], model[shin]);
            pose[foot].translation +=
                self.in_parent(&model, foot, ankle - Vec3::from(model[foot].translation));
        }
        pose
    }

    fn turned_pose(&self, from: &[Transform]) -> Vec<Transform> {
        let Reference { turn, corrections, .. } = self.reference;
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
