//! Putting a rig on another character with the same skeleton.

use crate::character::{Character, Skeleton};
use crate::error::{Error, Result, nearest_name};
use crate::geometry::Pose;
use crate::rig::{Body, Joint, Rig};

/// A bone that is within this many metres, and as near in its quaternion, has not moved: that is rounding.
const UNMOVED: f32 = 1e-5;

impl Rig {
    /// The rig on a character whose bones have its bodies' names, with or without a prefix such as `mixamorig:`.
    ///
    /// Rest poses and joint anchors follow the bones; colliders and limits keep their place in each bone's frame.
    /// On the character that it was made for, nothing changes. The error names the bones that are missing.
    pub fn on(&self, character: &Character) -> Result<Self> {
        let describe = |&missing: &&str| {
            let bones = character.skeleton.bones.iter().map(|bone| bone.name.as_str());
            match nearest_name(
                missing,
                bones.filter(|name| self.bodies.iter().all(|body| body.bone != *name)),
            ) {
                Some(nearest) => format!("`{missing}` (it has `{nearest}`)"),
                None => format!("`{missing}`"),
            }
        };
        let missing: Vec<String> = self.missing_bones(character).iter().map(describe).collect();
        if missing.is_empty() {
            return Ok(self.on_matching_bones(character));
        }
        Err(Error::input(format!("the character lacks these bones of the rig: {}", missing.join(", "))))
    }

    /// The names of the bodies for which the character has no bone.
    pub fn missing_bones(&self, character: &Character) -> Vec<&str> {
        let matches = self.bodies.iter().zip(self.matches(&character.skeleton));
        matches.filter(|(_, bone)| bone.is_none()).map(|(body, _)| body.bone.as_str()).collect()
    }

    /// Like [`Self::on`], but a body whose bone is missing is kept as it is, and so are its joints.
    #[must_use]
    pub fn on_matching_bones(&self, character: &Character) -> Self {
        let skeleton = &character.skeleton;
        let rest = skeleton.rest_in_model_space();
        let matches: Vec<Option<usize>> = self.matches(skeleton);
        let new_rest = |body: usize| Some(Pose::from_affine(rest[(*matches.get(body)?)?]));
        let follow_body = |index: usize, body: &mut Body| {
            if let Some(&Some(bone)) = matches.get(index) {
                body.bone.clone_from(&skeleton.bones[bone].name);
                body.rest = new_rest(index).filter(|&new| has_moved(body.rest, new)).unwrap_or(body.rest);
            }
        };
        let follow_joint = |joint: &mut Joint| {
            let Some((parent, child)) = new_rest(joint.parent).zip(new_rest(joint.child)) else { return };
            let old: Pose = self.bodies[joint.parent].rest.inverse() * self.bodies[joint.child].rest;
            let new: Pose = parent.inverse() * child;
            if has_moved(old, new) {
                let anchor = joint.child_frame.position;
                joint.parent_frame.position += new.transform_point(anchor) - old.transform_point(anchor);
            }
        };
        let mut rig = self.clone();
        rig.bodies.iter_mut().enumerate().for_each(|(index, body)| follow_body(index, body));
        rig.joints.iter_mut().for_each(follow_joint);
        for preset in &mut rig.presets {
            preset.bodies.iter_mut().for_each(|(index, body)| follow_body(*index, body));
            preset.joints.iter_mut().for_each(|(_, joint)| follow_joint(joint));
        }
        rig
    }

    /// How far its bodies are from their bones at most, as a fraction of its size; infinite if a bone is missing. Unless
    /// `is_placed`, the root may be anywhere.
    pub(crate) fn misfit_with(&self, character: &Character, is_placed: bool) -> f32 {
        let rest = character.skeleton.rest_in_model_space();
        let bones =
            self.matches(&character.skeleton).into_iter().map(|bone| Some(Pose::from_affine(rest[bone?])));
        let Some((bones, root)) = bones.collect::<Option<Vec<Pose>>>().zip(self.bodies.first()) else {
            return f32::INFINITY;
        };
        let onto = if is_placed { Pose::IDENTITY } else { bones[0] * root.rest.inverse() };
        let [low, high] = self.bounds();
        let misfit =
            |(body, bone): (&Body, &Pose)| onto.transform_point(body.rest.position).distance(bone.position);
        self.bodies.iter().zip(&bones).map(misfit).fold(0.0, f32::max) / low.distance(high)
    }

    /// For each body, its bone. A prefix is overlooked only where that leaves one bone and one body of the name.
    fn matches(&self, skeleton: &Skeleton) -> Vec<Option<usize>> {
        let bone_of = |body: &Body| {
            let is_alike = |name: &str| name.rsplit(':').next() == body.bone.rsplit(':').next();
            let bones = || skeleton.bones.iter().map(|bone| bone.name.as_str());
            let is_only = || {
                bones().filter(|name| is_alike(name)).count() == 1
                    && self.bodies.iter().filter(|other| is_alike(&other.bone)).count() == 1
            };
            bones()
                .position(|name| name == body.bone)
                .or_else(|| bones().position(is_alike).filter(|_| is_only()))
        };
        self.bodies.iter().map(bone_of).collect()
    }
}

pub(super) fn has_moved(old: Pose, new: Pose) -> bool {
    let is_near = |rotation| old.rotation.abs_diff_eq(rotation, UNMOVED);
    !old.position.abs_diff_eq(new.position, UNMOVED) || !(is_near(new.rotation) || is_near(-new.rotation))
}
