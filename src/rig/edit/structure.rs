//! Deleting parts and joining bodies, keeping all indices valid.

use std::f32::consts::FRAC_PI_6;

use glam::Vec3;

use super::{ColliderRef, Part, Set};
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::rig::{Joint, Rig};

/// The half angles of a joint that nothing better is known for.
const DEFAULT_SWING: f32 = 1.5 * FRAC_PI_6;
const DEFAULT_TWIST: f32 = FRAC_PI_6;

impl Rig {
    pub(super) fn delete(&mut self, parts: &[Part], preset: Option<usize>) {
        let mut parts = parts.to_vec();
        // From the end, so that the indices still to come stay right.
        parts.sort_unstable_by(|a, b| b.cmp(a));
        parts.dedup();
        let mut bodies: Vec<usize> = Vec::new();
        for part in parts {
            match part {
                Part::Bone(_) => {}
                Part::Body(body) => bodies.push(body),
                Part::Joint(joint) => self.remove_joint(joint),
                Part::Control(body) => self.edit_body(body, preset, |body| body.control = None),
                Part::Collider(ColliderRef { body: index, set, index: at }) => {
                    self.edit_body(index, preset, |body| {
                        set.of_mut(body).remove(at);
                        bodies.extend((set == Set::Ragdoll && body.colliders.is_empty()).then_some(index));
                    });
                }
            }
        }
        if !bodies.is_empty() {
            bodies.iter().for_each(|&body| self.bypass(body));
            let kept: Vec<usize> = (0..self.bodies.len()).filter(|body| !bodies.contains(body)).collect();
            self.keep_bodies(&kept);
        }
    }

    /// Joins a body's children to its parent.
    fn bypass(&mut self, body: usize) {
        let Some(parent) = self.joint_above(body).map(|joint| self.joints[joint].parent) else { return };
        for index in 0..self.joints.len() {
            let child = self.joints[index].child;
            if self.joints[index].parent == body && child != parent && !self.are_joined(parent, child) {
                self.move_joint_to(index, parent);
            }
        }
    }

    /// Gives a joint another parent, and leaves its frames where they are at rest.
    pub(super) fn move_joint_to(&mut self, index: usize, parent: usize) {
        let shift = self.bodies[parent].rest.inverse() * self.bodies[self.joints[index].parent].rest;
        for joint in self.versions_of_joint(index) {
            (joint.parent, joint.parent_frame) = (parent, shift * joint.parent_frame);
        }
    }

    pub(crate) fn remove_joint(&mut self, index: usize) {
        self.joints.remove(index);
        for preset in &mut self.presets {
            preset.joints.retain(|member| member.0 != index);
            preset.joints.iter_mut().for_each(|member| member.0 -= usize::from(member.0 > index));
        }
    }

    /// Keeps only these bodies, in this order, and the joints and exclusions among them.
    pub(super) fn keep_bodies(&mut self, order: &[usize]) {
        let new = |old: usize| order.iter().position(|&kept| kept == old);
        for index in (0..self.joints.len()).rev() {
            match new(self.joints[index].parent).zip(new(self.joints[index].child)) {
                Some(pair) => self.versions_of_joint(index).for_each(|it| (it.parent, it.child) = pair),
                None => self.remove_joint(index),
            }
        }
        self.bodies = order.iter().map(|&old| self.bodies[old].clone()).collect();
        self.exclusions = self.exclusions.iter().filter_map(|&[a, b]| Some([new(a)?, new(b)?])).collect();
        for preset in &mut self.presets {
            preset.bodies =
                preset.bodies.drain(..).filter_map(|(old, body)| Some((new(old)?, body))).collect();
            preset.bodies.sort_by_key(|member| member.0);
        }
    }

    pub(crate) fn are_joined(&self, a: usize, b: usize) -> bool {
        self.joints.iter().any(|joint| [[a, b], [b, a]].contains(&[joint.parent, joint.child]))
    }

    /// Adds a cone joint at the child's bone, with its axis toward the child's centre of mass.
    pub(super) fn join(&mut self, parent: usize, child: usize) -> Result<()> {
        let [above, below] = [parent, child].map(|body| &self.bodies[body]);
        if self.are_joined(parent, child) {
            return Err(Error::input(format!("`{}` and `{}` are joined already", above.bone, below.bone)));
        }
        let along = below.mass_frame().position.normalize_or(Vec3::Y);
        let frame = Pose::from_axes(Vec3::ZERO, along, along.any_orthonormal_vector());
        let joint = Joint::ball(parent, child, above.rest.inverse() * below.rest * frame, frame);
        let mut joint =
            joint.with_swing(DEFAULT_SWING, DEFAULT_SWING).with_twist(-DEFAULT_TWIST, DEFAULT_TWIST);
        if let Some(beside) = self.joint_above(child).or(self.joint_above(parent)) {
            let Joint { child: theirs, settings, .. } = &self.joints[beside];
            (joint.settings.friction, joint.settings.damping, joint.settings.resistance) =
                (settings.friction, settings.damping, settings.resistance);
            joint.scale_passive_torques(below.mass / self.bodies[*theirs].mass.max(below.mass));
        }
        self.joints.push(joint);
        Ok(())
    }

    pub(super) fn name_joint(&mut self, index: usize, name: &str) -> Result<()> {
        if !name.is_empty()
            && (0..self.joints.len()).any(|other| other != index && self.joints[other].name == name)
        {
            return Err(Error::input(format!("there is a joint `{name}` already")));
        }
        self.versions_of_joint(index).for_each(|joint| name.clone_into(&mut joint.name));
        Ok(())
    }

    /// The pairs of these bodies that one switch is for. Jointed ones overlap, so they are only switched alone.
    pub(crate) fn pairs_among(&self, bodies: &[usize]) -> Vec<[usize; 2]> {
        let is_among = |&[a, b]: &[usize; 2]| {
            bodies.contains(&a) && bodies.contains(&b) && (bodies.len() == 2 || !self.are_joined(a, b))
        };
        self.pairs().filter(is_among).collect()
    }

    pub(super) fn exclude_among(&mut self, bodies: &[usize], excluded: bool, preset: Option<usize>) {
        for [a, b] in self.pairs_among(bodies) {
            let is_between = |pair: [usize; 2]| pair == [a, b] || pair == [b, a];
            for index in 0..self.joints.len() {
                if is_between([self.joints[index].parent, self.joints[index].child]) {
                    self.joint_mut(index, preset).collide = !excluded;
                }
            }
            if !excluded {
                self.exclusions.retain(|&pair| !is_between(pair));
            } else if !self.are_joined(a, b) && !self.excludes([a, b]) {
                self.exclusions.push([a, b]);
            }
        }
    }
}
