//! The pairs of bodies that must not collide, because they would fight the rest pose or a joint's ordinary range.

use glam::{Quat, Vec3};

use super::capsule::Capsule;
use super::plan::Part;
use crate::geometry::Pose;
use crate::rig::{Joint, Motion, Rig};

/// Bodies nearer than this at rest, as a share of the character's size, count as touching.
const NEAR: f32 = 0.005;
/// The share of a joint's range, from its middle, that must be free.
const ORDINARY: f32 = 0.5;
/// An overlap there blocks the joint if it is deeper than this share of the smaller radius.
const BLOCKING: f32 = 0.25;

pub(super) fn find(rig: &Rig, parts: &[Part], capsules: &[Capsule], size: f32) -> Vec<[usize; 2]> {
    let mut swept = vec![Vec::new(); parts.len()];
    for joint in &rig.joints {
        swept[joint.child] = ordinary_places(rig, joint, &capsules[joint.child]);
    }
    // Only a body next to the joint's parent can be in the way by build. Left and right limbs should meet.
    let blocks = |fixed: usize, moving: usize| {
        let Some(parent) = parts[moving].parent else { return false };
        let both_limbs = parts[fixed].in_limb && parts[moving].in_limb;
        let is_next =
            parts[parent].parent == Some(fixed) || (parts[fixed].parent == Some(parent) && !both_limbs);
        let depth = BLOCKING * capsules[fixed].radius.min(capsules[moving].radius);
        is_next && swept[moving].iter().any(|place| place.gap(&capsules[fixed]) < -depth)
    };
    let pairs = (0..parts.len()).flat_map(|a| (a + 1..parts.len()).map(move |b| [a, b]));
    pairs
        .filter(|&[a, b]| parts[b].parent != Some(a))
        .filter(|&[a, b]| capsules[a].gap(&capsules[b]) < NEAR * size || blocks(a, b) || blocks(b, a))
        .collect()
}

/// The child's capsule at the edges of the joint's ordinary range, with the parent at rest.
fn ordinary_places(rig: &Rig, joint: &Joint, capsule: &Capsule) -> Vec<Capsule> {
    let reach = |motion: Motion| if let Motion::Limited(half) = motion { ORDINARY * half } else { 0.0 };
    let turns = match joint.settings.swing.map(reach) {
        [0.0, 0.0] => [-1.0, 0.0, 0.5]
            .map(|way| Vec3::X * (joint.settings.twist_centre + way * reach(joint.settings.twist)))
            .to_vec(),
        [y, z] => vec![Vec3::Y * y, Vec3::Y * -y, Vec3::Z * z, Vec3::Z * -z],
    };
    let parent_frame = rig.bodies[joint.parent].rest * joint.parent_frame;
    let into_child_frame = (rig.bodies[joint.child].rest * joint.child_frame).inverse();
    let place = |turn: Vec3| {
        let moved = parent_frame * Pose::new(Vec3::ZERO, Quat::from_scaled_axis(turn)) * into_child_frame;
        Capsule { ends: capsule.ends.map(|end| moved.transform_point(end)), radius: capsule.radius }
    };
    turns.into_iter().map(place).collect()
}
