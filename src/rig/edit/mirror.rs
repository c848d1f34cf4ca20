//! Copying parts from one side of a character to the other.

use glam::{Mat3, Quat, Vec3};

use super::{ColliderRef, Part, Set};
use crate::error::{Error, Result};
use crate::geometry::{Hull, Pose, Shape};
use crate::rig::{Collider, Joint, JointSettings, Rig};

const SIDE_WORDS: [[&str; 2]; 3] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];
/// Unnamed twins are within this fraction of the rig's size of each other's reflections.
const TWIN_DISTANCE: f32 = 0.04;
/// The ways to flip a reflected frame's axes that make it right-handed again.
const FLIPS: [Vec3; 4] =
    [Vec3::new(1.0, 1.0, -1.0), Vec3::new(1.0, -1.0, 1.0), Vec3::new(-1.0, 1.0, 1.0), Vec3::NEG_ONE];

impl Rig {
    /// The bodies on one side that have twins on the other.
    pub(crate) fn side(&self, is_left: bool) -> Vec<usize> {
        let Mirror { twins, normal, .. } = Mirror::of(self);
        let is_on_side = |&body: &usize| {
            let [own, twin] = [body, twins[body]].map(|body| &self.bodies[body]);
            // Twins' names first differ at an L or an R. A character that faces +Z has its left at +X.
            let is_named = !other_sides(&own.bone).is_empty();
            let leftward = (own.rest.position - twin.rest.position).dot(normal);
            twins[body] != body && is_left == if is_named { own.bone < twin.bone } else { leftward > 0.0 }
        };
        (0..self.bodies.len()).filter(is_on_side).collect()
    }

    pub(super) fn mirror(&mut self, parts: &[Part], preset: Option<usize>) -> Result<()> {
        let source = self.in_preset(preset);
        let mirror = Mirror::of(&source);
        let mut bodies = parts.iter().filter_map(|part| part.body(&source));
        if !bodies.any(|body| mirror.twins[body] != body) {
            return Err(Error::input("nothing selected has a twin on the other side"));
        }
        for &part in parts {
            let Some(body) = part.body(&source).filter(|&body| mirror.twins[body] != body) else { continue };
            let (own, twin) = (&source.bodies[body], mirror.twins[body]);
            if parts.iter().any(|other| other.kind() == part.kind() && other.body(&source) == Some(twin)) {
                let names = format!("`{}` and `{}`", own.bone, source.bodies[twin].bone);
                return Err(Error::input(format!("both {names} are selected; select the side to copy from")));
            }
            match part {
                Part::Bone(_) => {}
                Part::Body(_) => {
                    self.edit_body(twin, preset, |twin| twin.take_properties(own));
                    Set::ALL.into_iter().try_for_each(|set| self.mirror_set(&mirror, body, set, preset))?;
                }
                Part::Collider(ColliderRef { set, .. }) => self.mirror_set(&mirror, body, set, preset)?,
                Part::Control(_) => {
                    let mut control = own.control.clone();
                    if let Some(control) = &mut control {
                        control.frame = mirror.frame(body, control.frame, FLIPS[0]);
                        flip_settings(&mut control.settings, FLIPS[0]);
                    }
                    self.edit_body(twin, preset, |twin| twin.control = control);
                }
                Part::Joint(joint) => self.mirror_joint(&mirror, &source.joints[joint], preset),
            }
        }
        Ok(())
    }

    fn mirror_set(
        &mut self,
        mirror: &Mirror<'_>,
        body: usize,
        set: Set,
        preset: Option<usize>,
    ) -> Result<()> {
        let reflect = |collider: &Collider| {
            let mut twin = Collider { pose: mirror.frame(body, collider.pose, FLIPS[0]), ..collider.clone() };
            if let Shape::Hull(hull) = &mut twin.shape {
                *hull = Hull::new(&hull.vertices().iter().map(|&at| at * FLIPS[0]).collect::<Vec<Vec3>>())?;
            }
            Ok(twin)
        };
        let colliders = set.of(&mirror.rig.bodies[body]).iter().map(reflect).collect::<Result<_>>()?;
        self.edit_body(mirror.twins[body], preset, |twin| *set.of_mut(twin) = colliders);
        Ok(())
    }

    /// Chooses the axes nearest to the twin's current ones, so that its limits keep their meaning.
    fn mirror_joint(&mut self, mirror: &Mirror<'_>, joint: &Joint, preset: Option<usize>) {
        let [parent, child] = [joint.parent, joint.child].map(|body| mirror.twins[body]);
        let known = self.joints.iter().position(|it| (it.parent, it.child) == (parent, child));
        let similarity = |flip: &Vec3| {
            let turn = mirror.frame(joint.child, joint.child_frame, *flip).rotation;
            known.map_or(0.0, |known| turn.dot(mirror.rig.joints[known].child_frame.rotation).abs())
        };
        let flip = FLIPS
            .into_iter()
            .rev()
            .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
            .unwrap_or(FLIPS[0]);
        let mut twin = Joint { parent, child, ..joint.clone() };
        twin.child_frame = mirror.frame(joint.child, joint.child_frame, flip);
        twin.parent_frame = mirror.frame(joint.parent, joint.parent_frame, flip);
        // Sides are seldom exactly alike, and the anchors must be as far apart at rest as the original's.
        let rest = |body: usize| mirror.rig.bodies[body].rest;
        let apart = joint.relative(rest(joint.parent), rest(joint.child)).position * flip;
        let anchor = (rest(parent).inverse() * rest(child) * twin.child_frame).position;
        twin.parent_frame.position = anchor - twin.parent_frame.rotation * apart;
        flip_settings(&mut twin.settings, flip);
        twin.tendon.reach = twin.tendon.reach * -flip + 0.0;
        match known {
            Some(known) => *self.joint_mut(known, preset) = twin,
            None => self.joints.push(twin),
        }
    }
}

/// Angular quantities are pseudovectors, so a reflection negates them besides flipping their axes.
fn flip_settings(settings: &mut JointSettings, flip: Vec3) {
    // Adding 0 leaves no negative zeros to show in a file.
    let flipped = |vector: Vec3, by: Vec3| vector * by + 0.0;
    let turn = settings.target.rotation;
    settings.twist_centre = settings.twist_centre * -flip.x + 0.0;
    settings.target.position = flipped(settings.target.position, flip);
    settings.target.rotation = Quat::from_vec4(flipped(turn.xyz(), -flip).extend(turn.w));
    settings.target_velocity = flipped(settings.target_velocity, flip);
    settings.target_spin = flipped(settings.target_spin, -flip);
}

struct Mirror<'a> {
    rig: &'a Rig,
    /// Each body's twin on the other side. A body on the midline is its own.
    twins: Vec<usize>,
    normal: Vec3,
}

impl<'a> Mirror<'a> {
    /// Twins are found by their names or, if no name has a side, by their places.
    fn of(rig: &'a Rig) -> Self {
        let named = |body: usize| {
            let names = other_sides(&rig.bodies[body].bone);
            names.iter().find_map(|name| rig.body_on(name).or_else(|| renumbered(rig, name)))
        };
        let twins: Vec<usize> = (0..rig.bodies.len()).map(|body| named(body).unwrap_or(body)).collect();
        let spans = twins.iter().enumerate().filter(|(body, twin)| body < twin);
        let across = spans.fold(Vec3::ZERO, |sum, (body, &twin)| {
            let span = rig.bodies[twin].rest.position - rig.bodies[body].rest.position;
            sum + span * sum.dot(span).signum()
        });
        if let Some(normal) = across.try_normalize() {
            // A pose in mid stride tilts the mean, and nearly every character is aligned with an axis.
            let axis = Vec3::AXES[normal.abs().max_position()];
            return Self { rig, twins, normal: if normal.dot(axis).abs() > 0.9 { axis } else { normal } };
        }
        let [x, z] = [Vec3::X, Vec3::Z].map(|normal| Self::by_place(rig, normal));
        let pairs = |it: &Self| it.twins.iter().enumerate().filter(|(body, twin)| body != *twin).count();
        if pairs(&z) > pairs(&x) { z } else { x }
    }

    fn by_place(rig: &'a Rig, normal: Vec3) -> Self {
        let centres: Vec<Vec3> =
            rig.bodies.iter().map(|body| (body.rest * body.mass_frame()).position).collect();
        let (middle, near) =
            (centres.iter().sum::<Vec3>() / centres.len() as f32, TWIN_DISTANCE * rig.size());
        let twin = |body: usize| {
            let image = middle + (centres[body] - middle).reflect(normal);
            let distance = |other: usize| centres[other].distance(image);
            let nearest = (0..centres.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            nearest.filter(|&other| distance(other) < near).unwrap_or(body)
        };
        Self { rig, twins: (0..centres.len()).map(twin).collect(), normal }
    }

    /// Takes a frame on a body's bone to its twin's, with these of its axes flipped.
    fn frame(&self, body: usize, frame: Pose, flip: Vec3) -> Pose {
        let [own, twin] = [body, self.twins[body]].map(|body| self.rig.bodies[body].rest.rotation);
        let to_twin = twin.conjugate() * self.rest_alignment(body);
        let carry = |vector: Vec3| to_twin * (own * vector).reflect(self.normal);
        let [x, y, z] = [0, 1, 2].map(|axis| carry(frame.rotation * Vec3::AXES[axis]) * flip[axis]);
        let mut position = carry(frame.position);
        if self.twins[body] == body {
            position -= to_twin * self.normal * 2.0 * self.off_middle(body);
        }
        Pose::new(position, Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize())
    }

    /// How far a bone is from the plane between the sides.
    fn off_middle(&self, body: usize) -> f32 {
        let place = |body: usize| self.rig.bodies[body].rest.position.dot(self.normal);
        let sided: Vec<usize> = (0..self.twins.len()).filter(|&it| self.twins[it] != it).collect();
        place(body) - sided.iter().map(|&it| place(it)).sum::<f32>() / sided.len().max(1) as f32
    }

    /// Aligns a limb's reflection with its twin, whose rest pose may differ. A tip uses its parent joint.
    fn rest_alignment(&self, body: usize) -> Quat {
        let place = |body: usize| self.rig.bodies[body].rest.position;
        let sided = |joint: &&Joint| [joint.parent, joint.child].iter().all(|&it| self.twins[it] != it);
        let joints = || self.rig.joints.iter().filter(sided);
        let along = joints().find(|it| it.parent == body).or_else(|| joints().find(|it| it.child == body));
        let arc = |joint: &Joint| {
            let own = (place(joint.child) - place(joint.parent)).reflect(self.normal).try_normalize()?;
            let twin = (place(self.twins[joint.child]) - place(self.twins[joint.parent])).try_normalize()?;
            Some(Quat::from_rotation_arc(own, twin))
        };
        along.and_then(arc).unwrap_or(Quat::IDENTITY)
    }
}

/// What the other side's bone might be called, the likeliest first.
fn other_sides(name: &str) -> Vec<String> {
    let swaps = SIDE_WORDS.into_iter().flat_map(|[left, right]| [(left, right), (right, left)]);
    let mut names: Vec<String> =
        swaps.filter(|(from, _)| name.contains(from)).map(|(from, to)| name.replace(from, to)).collect();
    for (at, letter) in name.char_indices() {
        let Some(other) = "lrLR".find(letter).map(|index| &"rlRL"[index..=index]) else { continue };
        let (before, after) = (&name[..at], &name[at + 1..]);
        let starts = !before.ends_with(char::is_alphabetic)
            || letter.is_uppercase() && before.ends_with(char::is_lowercase);
        if starts && !after.starts_with(char::is_lowercase) {
            names.push(format!("{before}{other}{after}"));
        }
    }
    names
}

/// The only body with this name apart from a trailing number, as with `LeftLeg_015` and `RightLeg_019`.
fn renumbered(rig: &Rig, name: &str) -> Option<usize> {
    let stem = |name: &str| name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned();
    let mut alike = (0..rig.bodies.len()).filter(|&body| stem(&rig.bodies[body].bone) == stem(name));
    alike.next().filter(|_| alike.next().is_none())
}
