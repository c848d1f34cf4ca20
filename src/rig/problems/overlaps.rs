//! Colliders that overlap, and jointed ones that stand apart.

use super::{Problem, ProblemKind, length};
use crate::geometry::Pose;
use crate::rig::{Joint, Rig};

/// An overlap of this fraction of the rig's size is rounding.
const SLACK: f32 = 1e-4;
/// One between bodies that pass through each other shows from this share.
const SHOWS: f32 = 0.01;
/// A gap of this share lets a limb of the same rig in.
const WIDE_GAP: f32 = 0.04;
/// A joint whose anchor is this share from its parent's colliders, and inside another's, has the wrong parent.
const FAR_FROM_PARENT: f32 = 0.1;

pub(super) fn in_pose<'a>(rig: &'a Rig, pose: &'a [Pose]) -> impl Iterator<Item = Problem> + 'a {
    let (size, neighbours) = (rig.size(), rig.neighbours());
    rig.pairs().filter_map(move |[a, b]| {
        let collides = rig.collides([a, b]);
        // Bodies that meet at one joint, as two thighs do, are expected to overlap.
        let are_near = neighbours[a].iter().any(|&next| next == b || neighbours[b].contains(&next));
        if !collides && (are_near || !rig.excludes([a, b]) || rig.joints.is_empty()) {
            return None;
        }
        let depth = -rig.bodies[a].gap(pose[a], &rig.bodies[b], pose[b]);
        let (kind, least, effect) = match collides {
            true => (
                ProblemKind::CollidingOverlap,
                SLACK,
                "and the two collide, so they push each other apart; shrink one, or exclude the pair",
            ),
            false => (
                ProblemKind::ExcludedOverlap,
                SHOWS,
                "and the pair is excluded, so they pass through each other in every pose; shrink one, and let \
                 them collide",
            ),
        };
        (depth > least * size).then(|| {
            let message = format!("it overlaps `{}` by {}, {effect}", rig.bodies[a].bone, length(depth));
            Problem::of_bodies(rig, kind, &[b, a], message)
        })
    })
}

pub(super) fn gaps(rig: &Rig) -> impl Iterator<Item = Problem> + '_ {
    let size = rig.size();
    rig.joints.iter().enumerate().filter_map(move |(index, joint)| {
        let [parent, child] = [joint.parent, joint.child].map(|body| &rig.bodies[body]);
        let gap = parent.gap(parent.rest, child, child.rest);
        if !gap.is_finite() || gap <= WIDE_GAP * size {
            return None;
        }
        let (apart, above) = (length(gap), &parent.bone);
        let (kind, message) = match better_parent(rig, joint).filter(|_| gap > FAR_FROM_PARENT * size) {
            Some(other) => (
                ProblemKind::Hierarchy,
                format!(
                    "it is jointed to `{above}`, {apart} away, but grows from `{other}`, which will come apart \
                     from it; join it to `{other}`"
                ),
            ),
            None => (
                ProblemKind::Gap,
                format!(
                    "there is a gap of {apart} between its collider and that of `{above}`, where edges and limbs \
                     can catch; lengthen one, or give the bone between them a body"
                ),
            ),
        };
        Some(Problem::of_joint(rig, kind, index, message))
    })
}

/// The bone of a body that touches the child, and that neither hangs from it nor is jointed to it.
fn better_parent<'a>(rig: &'a Rig, joint: &Joint) -> Option<&'a str> {
    let (child, beyond) = (&rig.bodies[joint.child], rig.chain(joint.child));
    let is_jointed =
        |body: usize| rig.joints.iter().any(|other| [other.parent, other.child] == [body, joint.child]);
    let others = (0..rig.bodies.len()).filter(|&body| !beyond.contains(&body) && !is_jointed(body));
    let gaps =
        others.map(|body| &rig.bodies[body]).map(|body| (body.gap(body.rest, child, child.rest), body));
    let (gap, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (gap <= 0.0).then_some(&nearest.bone)
}
