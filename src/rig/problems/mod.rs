//! Finds the problems of a rig that show without simulating it.

mod limits;
mod loose;
mod masses;
mod overlaps;
mod skeleton;

use serde::Serialize;

use super::{Joint, Rig};
use crate::character::Character;
use crate::geometry::Pose;

/// Whether a [`Problem`] spoils the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The ragdoll moves by itself, or never rests.
    Error,
    /// It may look wrong.
    Warning,
}

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// The solver cannot take the rig at all.
    Invalid,
    /// The rest pose is outside a limit, or pulls a joint's anchors apart.
    RestOutsideLimit,
    /// A clip is outside a limit.
    ClipOutsideLimit,
    /// Two bodies that collide overlap at rest.
    CollidingOverlap,
    /// Two bodies that are far apart in the rig overlap at rest, and pass through each other.
    ExcludedOverlap,
    /// There is room between two jointed bodies.
    Gap,
    /// One body far outweighs another that is jointed to it.
    MassRatio,
    /// A light body lies between two heavy ones.
    LightLink,
    /// A joint is locked on all axes.
    LockedJoint,
    /// A body's bone is scaled unevenly, mirrored, or scaled by a clip.
    ScaledBone,
    /// The skeleton or the joints do not follow the body's build.
    Hierarchy,
    /// An authored limit about Y is near 90°.
    GimbalLimit,
    /// No joints connect a body to the root.
    LooseBody,
    /// The colliders are far from the skin.
    LooseFit,
    /// The character has no bone for a body.
    MissingBone,
    /// With no gravity, it moves.
    MovesByItself,
    /// Dropped, it does not come to rest.
    DoesNotSettle,
}

/// Something wrong with a rig.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Follows from the kind.
    pub severity: Severity,
    /// The bone to look at. A joint goes by its child's.
    pub bone: String,
    /// The cause and the fix.
    pub message: String,
    /// What kind it is.
    pub kind: ProblemKind,
    /// The indices of the bodies at fault, the bone's first.
    #[serde(skip)]
    pub bodies: Vec<usize>,
    /// The index of the joint at fault.
    #[serde(skip)]
    pub joint: Option<usize>,
}

impl Problem {
    pub(crate) fn of_bodies(rig: &Rig, kind: ProblemKind, bodies: &[usize], message: String) -> Self {
        use ProblemKind::{CollidingOverlap, DoesNotSettle, Invalid, MovesByItself, RestOutsideLimit};
        let is_error =
            matches!(kind, Invalid | RestOutsideLimit | CollidingOverlap | MovesByItself | DoesNotSettle);
        Self {
            severity: if is_error { Severity::Error } else { Severity::Warning },
            bone: bodies.first().map(|&body| rig.bodies[body].bone.clone()).unwrap_or_default(),
            message,
            kind,
            bodies: bodies.to_vec(),
            joint: None,
        }
    }

    pub(crate) fn of_joint(rig: &Rig, kind: ProblemKind, joint: usize, message: String) -> Self {
        let Joint { name, parent, child, .. } = &rig.joints[joint];
        let (bodies, message) = (
            [*child, *parent],
            if name.is_empty() { message } else { format!("at joint `{name}`, {message}") },
        );
        Self { joint: Some(joint), ..Self::of_bodies(rig, kind, &bodies, message) }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.bodies, self.joint) == (other.kind, &other.bodies, other.joint)
    }
}

impl Rig {
    /// What is wrong with the rig and its presets, errors first. With a character, that includes its bones and every
    /// one of its clips, which takes far longer.
    pub fn problems(&self, character: Option<&Character>) -> Vec<Problem> {
        if let Err(error) = self.validate() {
            return vec![Problem::of_bodies(self, ProblemKind::Invalid, &[], error.to_string())];
        }
        let mut problems = self.own_problems();
        for (preset, variant) in self.presets.iter().zip(&self.variants()[1..]) {
            for mut problem in variant.own_problems() {
                if !problems.iter().any(|known| known.is_like(&problem)) {
                    problem.message = format!("in preset `{}`, {}", preset.name, problem.message);
                    problems.push(problem);
                }
            }
        }
        if let Some(character) = character {
            problems.extend(skeleton::find(self, character));
            problems.extend(limits::in_clips(self, character));
        }
        problems.sort_by_key(|problem| problem.severity);
        problems
    }

    /// The limits that a pose breaks, and the bodies that overlap in it. It has a pose for each body's bone.
    pub(crate) fn problems_in_pose(&self, pose: &[Pose]) -> Vec<Problem> {
        limits::in_pose(self, pose).chain(overlaps::in_pose(self, pose)).collect()
    }

    fn own_problems(&self) -> Vec<Problem> {
        let mut problems = self.problems_in_pose(&self.rest_pose());
        problems.extend(limits::locked(self).chain(overlaps::gaps(self)).chain(masses::find(self)));
        loose::add(self, &mut problems);
        problems
    }
}

/// A length for a message.
pub(crate) fn length(metres: f32) -> String {
    if metres < 0.1 { format!("{:.1} mm", 1e3 * metres) } else { format!("{metres:.2} m") }
}
