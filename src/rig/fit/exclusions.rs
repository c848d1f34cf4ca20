//! The pairs of bodies that must not collide, because they would fight a joint's ordinary range.

use glam::{Quat, Vec3};

use super::capsule::Capsule;
use super::part::Part;
use crate::geometry::Pose;
use crate::rig::{Joint, Motion, Rig};

/// The fraction of a joint's range, from its middle, that must be free.
const ORDINARY: f32 = 0.5;
/// An overlap there blocks the joint if it is deeper than this fraction of the smaller radius.
const BLOCKING: f32 = 0.25;

pub(super) fn blocking_pairs(rig: &Rig, parts: &[Part], capsules: &[Capsule]) -> Vec<[usize; 2]> {
    let mut swept: Vec<Vec<Pose>> = vec![Vec::new(); parts.len()];
    for joint in &rig.joints {
        swept[joint.child] = ordinary_poses(rig, joint);
    }
    // Only a body next to the joint's parent can block it by construction. Left and right limbs should collide.
    let blocks = |fixed: usize, moving: usize| {
        let Some(parent) = parts[moving].parent else { return false };
        let both_limbs = parts[fixed].in_limb && parts[moving].in_limb;
        let is_next =
            parts[parent].parent == Some(fixed) || (parts[fixed].parent == Some(parent) && !both_limbs);
        let depth = BLOCKING * capsules[fixed].radius.min(capsules[moving].radius);
        let obstacle = &rig.bodies[fixed];
        is_next
            && swept[moving]
                .iter()
                .any(|&pose| rig.bodies[moving].gap(pose, obstacle, obstacle.rest) < -depth)
    };
    rig.pairs().filter(|&[a, b]| parts[b].parent != Some(a) && (blocks(a, b) || blocks(b, a))).collect()
}

/// The child's bone at the edges of the joint's ordinary range, with the parent at rest.
fn ordinary_poses(rig: &Rig, joint: &Joint) -> Vec<Pose> {
    let reach = |motion: Motion| if let Motion::Limited(half) = motion { ORDINARY * half } else { 0.0 };
    let turns = match joint.settings.swing.map(reach) {
        [0.0, 0.0] => [-1.0, 0.0, 0.5]
            .map(|way| Vec3::X * (joint.settings.twist_centre + way * reach(joint.settings.twist)))
            .to_vec(),
        [y, z] => vec![Vec3::Y * y, Vec3::Y * -y, Vec3::Z * z, Vec3::Z * -z],
    };
    let parent_frame = rig.bodies[joint.parent].rest * joint.parent_frame;
    let pose = |turn: Vec3| {
        parent_frame * Pose::new(Vec3::ZERO, Quat::from_scaled_axis(turn)) * joint.child_frame.inverse()
    };
    turns.into_iter().map(pose).collect()
}
