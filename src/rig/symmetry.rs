//! Finds each body's twin on the other side of a character.

use glam::{Mat3, Quat, Vec3};

use super::{Joint, Rig};
use crate::geometry::Pose;

const SIDE_WORDS: [[&str; 2]; 3] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];
/// Unnamed twins are within this fraction of the rig's size of each other's reflections.
const TWIN_DISTANCE: f32 = 0.04;
/// The ways to flip a reflected frame's axes that make it right-handed again.
pub(super) const FLIPS: [Vec3; 4] =
    [Vec3::new(1.0, 1.0, -1.0), Vec3::new(1.0, -1.0, 1.0), Vec3::new(-1.0, 1.0, 1.0), Vec3::NEG_ONE];

#[cfg(feature = "window")]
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
}

pub(super) struct Mirror<'a> {
    pub(super) rig: &'a Rig,
    /// Each body's twin on the other side. A body on the midline is its own.
    pub(super) twins: Vec<usize>,
    normal: Vec3,
}

impl<'a> Mirror<'a> {
    /// Twins are found by their names or, if no name has a side, by their places.
    pub(super) fn of(rig: &'a Rig) -> Self {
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

    pub(super) fn has_sides(&self) -> bool {
        self.twins.iter().enumerate().any(|(body, &twin)| body != twin)
    }

    /// The joint on the other side, which for one on the midline is itself.
    pub(super) fn twin_of(&self, joint: &Joint) -> Option<usize> {
        let pair = (self.twins[joint.parent], self.twins[joint.child]);
        self.rig.joints.iter().position(|other| (other.parent, other.child) == pair)
    }

    /// The flip that takes a joint's axes nearest to its twin's, so that the twin's limits keep their meaning.
    pub(super) fn flip_of(&self, joint: &Joint) -> Vec3 {
        let twin = self.twin_of(joint).map(|twin| self.rig.joints[twin].child_frame.rotation);
        let similarity = |flip: &Vec3| {
            twin.map_or(0.0, |twin| {
                self.frame(joint.child, joint.child_frame, *flip).rotation.dot(twin).abs()
            })
        };
        FLIPS.into_iter().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b))).unwrap_or(FLIPS[0])
    }

    /// Takes a frame on a body's bone to its twin's, with these of its axes flipped.
    pub(super) fn frame(&self, body: usize, frame: Pose, flip: Vec3) -> Pose {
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
