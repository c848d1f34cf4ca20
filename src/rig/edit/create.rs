//! Adds fitted bodies to a rig that has already been tuned.

use glam::Vec3;

use super::refit::fit_around;
use super::{Part, colliders};
use crate::character::Character;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::rig::{Body, Collider, FitOptions, Joint, Rig};

/// The radius of a bone with no skin over its length, and the least length over the skeleton's size.
const PLACEHOLDER_THICKNESS: f32 = 0.2;
const SHORTEST_PLACEHOLDER: f32 = 0.04;

impl Rig {
    pub(super) fn rebuild(&mut self, character: &Character, options: &FitOptions) -> Result<()> {
        let mut fitted = Self::fit(character, options)?;
        for (index, preset) in self.presets.iter().enumerate() {
            fitted.add_preset(&preset.name)?;
            let bodies = preset.bodies.iter().map(|member| Part::Body(member.0));
            for part in bodies.chain(preset.joints.iter().map(|member| Part::Joint(member.0))) {
                if let Some(part) = part.remapped(self, &fitted) {
                    fitted.set_membership(index, part, true);
                }
            }
        }
        *self = fitted;
        Ok(())
    }

    pub(super) fn create_bodies(
        &mut self,
        character: &Character,
        bones: &[String],
        options: &FitOptions,
    ) -> Result<()> {
        if bones.is_empty() {
            return Err(Error::input("no bone is selected"));
        }
        let known = self.bodies.iter().map(|body| body.bone.clone());
        let before: Vec<String> = known.filter(|bone| character.skeleton.bone_index(bone).is_ok()).collect();
        let after = [&before, bones].concat();
        self.refit_unshaped(character, [&before, &after], options)?;
        let fitted = self.reweighed(fit_around(character, &after, options)?)?;
        let first_new = self.bodies.len();
        for name in bones {
            let made = fitted.body_on(name).map(|body| fitted.bodies[body].clone());
            let made = made.map_or_else(|| placeholder_body(character, name, options), Ok)?;
            match self.body_on(name) {
                Some(body) => self.edit_body(body, None, |body| body.colliders = made.colliders),
                None => self.bodies.push(made),
            }
        }
        if options.joints {
            self.take_joints(&fitted, first_new);
            self.take_exclusions(&fitted, first_new);
            for body in first_new..self.bodies.len() {
                self.join_by_skeleton(character, body)?;
            }
        }
        let overlaps = |&[a, b]: &[usize; 2]| {
            let [first, second] = [a, b].map(|body| &self.bodies[body]);
            (bones.contains(&first.bone) || bones.contains(&second.bone))
                && self.collides([a, b])
                && first.gap(first.rest, second, second.rest) < 0.0
        };
        let overlapping: Vec<[usize; 2]> = self.pairs().filter(overlaps).collect();
        self.exclusions.extend(overlapping);
        self.put_root_first();
        Ok(())
    }

    /// Adds the fitted joints of the bodies from `first_new` on. An existing joint is reparented, not replaced.
    fn take_joints(&mut self, fitted: &Self, first_new: usize) {
        for joint in &fitted.joints {
            let own = |body: usize| self.body_on(&fitted.bodies[body].bone);
            let pair = fitted.ancestors(joint.child).find_map(own).zip(own(joint.child));
            let Some((parent, child)) = pair.filter(|pair| pair.0.max(pair.1) >= first_new) else { continue };
            match self.joint_above(child) {
                Some(tuned) => self.move_joint_to(tuned, parent),
                None => self.take_joint(fitted, joint, [parent, child]),
            }
        }
    }

    /// The parent may be farther up than the fitted joint's.
    fn take_joint(&mut self, fitted: &Self, joint: &Joint, [parent, child]: [usize; 2]) {
        let (from, to) = (fitted.bodies[joint.parent].rest, self.bodies[parent].rest);
        let parent_frame =
            if from == to { joint.parent_frame } else { to.inverse() * from * joint.parent_frame };
        self.joints.push(Joint { parent, child, parent_frame, ..joint.clone() });
    }

    fn take_exclusions(&mut self, fitted: &Self, first_new: usize) {
        let own = |body: usize| self.body_on(&fitted.bodies[body].bone);
        let pairs = fitted.exclusions.iter().filter_map(|&[a, b]| Some([own(a)?, own(b)?]));
        let new: Vec<[usize; 2]> = pairs.filter(|&[a, b]| a.max(b) >= first_new).collect();
        self.exclusions.extend(new);
    }

    /// The parent is the one whose bone is above the other's, or else has more bones below it. A pair that the fitter
    /// would join gets its joint.
    pub(super) fn join_as_in_skeleton(&mut self, character: &Character, mut pair: [usize; 2]) -> Result<()> {
        let skeleton = &character.skeleton;
        let descendants = |body: usize| {
            let bone = skeleton.bone_index(&self.bodies[body].bone).ok()?;
            Some((0..skeleton.bones.len()).filter(|&below| skeleton.is_below(below, &[bone])).count())
        };
        if descendants(pair[0]).zip(descendants(pair[1])).is_some_and(|(first, second)| second > first) {
            pair.reverse();
        }
        let bones = pair.map(|body| self.bodies[body].bone.clone());
        let fitted = match Self::fit(character, &FitOptions::default()) {
            Ok(fitted) => self.reweighed(fitted)?,
            Err(_) => Self::default(),
        };
        let is_it = |joint: &&Joint| {
            [joint.parent, joint.child].map(|body| fitted.bodies[body].bone.clone()) == bones
        };
        match fitted.joints.iter().find(is_it).filter(|_| !self.are_joined(pair[0], pair[1])) {
            Some(joint) => self.take_joint(&fitted, joint, pair),
            None => self.join(pair[0], pair[1])?,
        }
        self.put_root_first();
        Ok(())
    }

    /// Joins an unconnected body to the nearest body above its bone, and unconnected bodies below to it.
    fn join_by_skeleton(&mut self, character: &Character, body: usize) -> Result<()> {
        let bones = &character.skeleton.bones;
        let above = |rig: &Self, body: usize| {
            let bone = bones.iter().position(|bone| bone.name == rig.bodies[body].bone)?;
            character.skeleton.ancestors(bone).find_map(|bone| rig.body_on(&bones[bone].name))
        };
        for child in [body].into_iter().chain(0..self.bodies.len()) {
            let parent = above(self, child).filter(|&parent| child == body || parent == body);
            if let Some(parent) = parent.filter(|parent| !self.chain(child).contains(parent))
                && self.joint_above(child).is_none()
            {
                self.join(parent, child)?;
            }
        }
        Ok(())
    }

    fn put_root_first(&mut self) {
        let Some(root) = self.ancestors(0).find(|&body| self.joint_above(body).is_none()) else { return };
        let order: Vec<usize> =
            [root].into_iter().chain((0..self.bodies.len()).filter(|&it| it != root)).collect();
        self.keep_bodies(&order);
    }
}

/// A thin body toward the first child, for a bone that the fitter skips, such as a socket or an IK target.
fn placeholder_body(character: &Character, name: &str, options: &FitOptions) -> Result<Body> {
    let skeleton = &character.skeleton;
    let (bone, rest) = (skeleton.bone_index(name)?, skeleton.rest_in_model_space());
    let pose = Pose::from_affine(rest[bone]);
    let local = |bone: usize| pose.inverse().transform_point(rest[bone].translation.into());
    let size = (0..rest.len()).map(|bone| local(bone).length()).fold(0.1, f32::max);
    let end = skeleton.bones.iter().position(|child| child.parent == Some(bone)).map_or(Vec3::ZERO, local);
    let radius = PLACEHOLDER_THICKNESS * end.length().max(SHORTEST_PLACEHOLDER * size);
    let mut collider = Collider::capsule(0.2 * end, 0.8 * end, radius);
    colliders::convert(&mut collider, options.collider, options.hull_error.unwrap_or(0.1 * radius))?;
    Ok(Body::of_colliders(name, pose, vec![collider]))
}
