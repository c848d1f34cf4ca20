//! Clips of the very same rig, which are copied key for key. That is right even if the source rests in some
//! frame of its clip, where comparing rest poses could not tell how the limbs are twisted.

use glam::{Quat, Vec3};

use super::matching::{Matching, lineage};
use super::reference::Reference;
use super::stays_at_rest;
use crate::character::{Channel, Clip, Interpolation, Property, Skeleton};

/// Two exports of one rig agree within this share of a value's size.
const EXPORT_TOLERANCE: f32 = 1e-3;

pub(super) fn is_same_rig(
    source: &Skeleton,
    target: &Skeleton,
    matching: &Matching,
    reference: &Reference,
) -> bool {
    let near = |a: Vec3, b: Vec3| a.distance(b) <= EXPORT_TOLERANCE * a.length();
    let mut travels = vec![false; target.bones.len()];
    if let Some([_, hips]) = matching.role("hips").filter(|_| reference.same_build) {
        lineage(target, hips).for_each(|bone| travels[bone] = true);
    }
    let same_bones = matching.pairs().all(|pair| {
        let (from, to) = (&source.bones[pair[0]], &target.bones[pair[1]]);
        let same_parent =
            matching.parents(source, target, pair).is_some() || from.parent.or(to.parent).is_none();
        let same_place = travels[pair[1]] || near(from.rest.translation, to.rest.translation);
        same_parent && same_place && near(from.rest.scale, to.rest.scale)
    });
    // Joints that lie alike under bones that are turned differently mean other axes, not another pose.
    let same_pose = matching.pairs().map(|pair| reference.points(pair)).all(|[from, to]| near(from, to));
    let same_axes = matching
        .pairs()
        .all(|[from, to]| is_same_turn(source.bones[from].rest.rotation, target.bones[to].rest.rotation));
    same_bones && (same_axes || !same_pose) && is_same_turn(reference.turn, Quat::IDENTITY)
}

fn is_same_turn(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, EXPORT_TOLERANCE) || a.abs_diff_eq(-b, EXPORT_TOLERANCE)
}

pub(super) fn copied(clip: &Clip, source: &Skeleton, target: &Skeleton, matching: &Matching) -> Clip {
    let mut is_set = vec![[false; 3]; target.bones.len()];
    let mut channels = Vec::new();
    for channel in &clip.channels {
        if let Some(bone) = matching.target_of[channel.bone] {
            is_set[bone][channel.property as usize] = true;
            channels.push(Channel { bone, ..channel.clone() });
        }
    }
    // What the clip leaves alone stays as the source rests. One such key is kept if the clip needs it to last.
    let mut lasts = channels.iter().any(|channel| channel.times.last() == Some(&clip.duration()));
    for [from, bone] in matching.pairs() {
        for property in Property::ALL.into_iter().filter(|&property| !is_set[bone][property as usize]) {
            let (times, values) = (vec![clip.duration()], vec![source.bones[from].rest.get(property)]);
            let held = Channel { bone, property, interpolation: Interpolation::Step, times, values };
            if !lasts || !stays_at_rest(&held, target) {
                channels.push(held);
                lasts = true;
            }
        }
    }
    Clip::new(&clip.name, channels)
}
