//! Changes to a skeleton that keep its meshes and clips in step.

use glam::{Quat, Vec4};

use crate::character::{Channel, Character, Clip, Interpolation, Property, Transform};
use crate::geometry::Pose;

impl Transform {
    /// A root bone's, once the whole character has been moved.
    pub(crate) fn moved(self, by: Pose) -> Self {
        Self {
            translation: by.transform_point(self.translation),
            rotation: by.rotation * self.rotation,
            ..self
        }
    }
}

impl Channel {
    /// The same for a root bone's channel.
    pub(super) fn move_by(&mut self, by: Pose) {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        for (index, value) in self.values.iter_mut().enumerate() {
            let is_tangent = is_cubic && index % 3 != 1;
            *value = match self.property {
                Property::Translation if is_tangent => (by.rotation * value.truncate()).extend(0.0),
                Property::Translation => by.transform_point(value.truncate()).extend(0.0),
                Property::Rotation => Vec4::from(by.rotation * Quat::from_vec4(*value)),
                Property::Scale => *value,
            };
        }
    }
}

impl Character {
    /// Moves the rest pose and the clips.
    pub(super) fn move_by(&mut self, by: Pose) {
        if by == Pose::IDENTITY {
            return;
        }
        let bones = &mut self.skeleton.bones;
        for channel in self.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
            if bones[channel.bone].parent.is_none() {
                channel.move_by(by);
            }
        }
        for root in bones.iter_mut().filter(|bone| bone.parent.is_none()) {
            root.rest = root.rest.moved(by);
        }
        self.placement = by * self.placement;
    }

    /// Changes the rest pose, but not how any clip plays.
    pub(super) fn set_rest_pose(&mut self, pose: &[Transform]) {
        let (saved, old) = (self.saved_pose(), self.skeleton.rest_pose());
        for clip in &mut self.clips {
            hold_unset(clip, &old, pose);
        }
        for ((bone, saved), &new) in self.skeleton.bones.iter_mut().zip(saved).zip(pose) {
            if std::mem::replace(&mut bone.rest, new) != new {
                self.saved_rests.insert(bone.name.clone(), saved);
            }
        }
    }

    /// Each bone's transform in its parent's frame as the file has it, in the file's units.
    pub(crate) fn saved_pose(&self) -> Vec<Transform> {
        let saved = |bone: &crate::character::Bone| match (self.saved_rests.get(&bone.name), bone.parent) {
            (Some(&saved), _) => saved,
            (None, Some(_)) => bone.rest,
            (None, None) => {
                let Transform { translation, rotation, scale } = bone.rest.moved(self.placement.inverse());
                Transform {
                    translation: translation / self.unit_scale,
                    rotation,
                    scale: scale / self.unit_scale,
                }
            }
        };
        self.skeleton.bones.iter().map(saved).collect()
    }

    /// Keeps some bones, whose ancestors must be among them, with their meshes and channels. Parents may come after
    /// their children, and are put before them.
    pub(super) fn keep_bones(&mut self, is_kept: &[bool]) {
        let bones = std::mem::take(&mut self.skeleton.bones);
        let mut numbers: Vec<Option<usize>> = vec![None; bones.len()];
        for bone in (0..bones.len()).filter(|&bone| is_kept[bone]) {
            let upward = std::iter::successors(Some(bone), |&bone| bones[bone].parent);
            let missing: Vec<usize> = upward.take_while(|&bone| numbers[bone].is_none()).collect();
            for &bone in missing.iter().rev() {
                numbers[bone] = Some(self.skeleton.bones.len());
                let mut kept = bones[bone].clone();
                kept.parent = kept.parent.and_then(|parent| numbers[parent]);
                self.skeleton.bones.push(kept);
            }
        }
        let renumber = |bone: &mut usize| numbers[*bone].map(|number| *bone = number).is_some();
        self.meshes.retain_mut(|mesh| mesh.bindings.iter_mut().all(|binding| renumber(&mut binding.0)));
        self.clips.retain_mut(|clip| {
            let was_empty = clip.channels.is_empty();
            clip.channels.retain_mut(|channel| renumber(&mut channel.bone));
            was_empty || !clip.channels.is_empty()
        });
        let skeleton = &self.skeleton;
        self.markers.retain(|marker| skeleton.bones.iter().any(|bone| bone.name == marker.bone));
    }
}

/// Adds a key for all that the clip left at rest, and that is no longer so.
fn hold_unset(clip: &mut Clip, old: &[Transform], new: &[Transform]) {
    let mut is_set = vec![[false; 3]; old.len()];
    clip.channels.iter().for_each(|channel| is_set[channel.bone][channel.property as usize] = true);
    for (bone, property) in (0..old.len()).flat_map(|bone| Property::ALL.map(|property| (bone, property))) {
        let value = old[bone].get(property);
        if !is_set[bone][property as usize] && value != new[bone].get(property) {
            let (times, values) = (vec![0.0], vec![value]);
            clip.channels.push(Channel { bone, property, interpolation: Interpolation::Step, times, values });
        }
    }
}
