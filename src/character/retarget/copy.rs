//! Copies clips key for key between identical skeletons. This works even if the source's rest pose is a frame of its
//! clip, where comparing rest poses could not recover the limbs' twist.

use glam::{Affine3A, Quat, Vec3};

use super::comparison::RestComparison;
use super::matching::{Matching, Pair};
use super::{STILL, stays_at_rest};
use crate::character::{Channel, Character, Clip, Interpolation, Property, Skeleton, Transform};

/// Two exports of one rig agree within this fraction of a value's size.
const EXPORT_TOLERANCE: f32 = 1e-3;

pub(super) fn is_same_rig(
    from: &Character,
    target: &Skeleton,
    matching: &Matching,
    comparison: &RestComparison,
) -> bool {
    let source = &from.skeleton;
    let near = |a: Vec3, b: Vec3| a.distance(b) <= EXPORT_TOLERANCE * a.length();
    let mut travels = vec![false; target.bones.len()];
    if let Some([_, hips]) = matching.role("hips").filter(|_| comparison.same_proportions) {
        target.path_to_root(hips).for_each(|bone| travels[bone] = true);
    }
    let is_held_alike = matching.role("hips").is_some_and(|hips| is_held_alike(from, target, hips));
    let same_bones = matching.pairs().all(|pair| {
        let (from, to) = (&source.bones[pair[0]], &target.bones[pair[1]]);
        let same_parent = matching.parents(source, target, pair).is_some()
            || from.parent.or(to.parent).is_none()
            || is_held_alike && matching.role("hips") == Some(pair);
        let same_place = travels[pair[1]] || near(from.rest.translation, to.rest.translation);
        same_parent && same_place && near(from.rest.scale, to.rest.scale)
    });
    // Equal joint positions with different bone rotations mean different axes, not a different pose.
    let same_pose = matching.pairs().map(|pair| comparison.points(pair)).all(|[from, to]| near(from, to));
    let same_axes = matching
        .pairs()
        .all(|[from, to]| is_same_turn(source.bones[from].rest.rotation, target.bones[to].rest.rotation));
    // The way that a frame of a clip faces says nothing, so the nodes above the hips must agree instead.
    let same_holders = || {
        let (Some([hips, _]), saved) = (matching.role("hips"), from.saved_pose()) else { return false };
        let is_same = |bone: usize| {
            let own = matching.target_of[bone].map(|own| target.bones[own].rest.rotation);
            own.is_some_and(|own| is_same_turn(own, saved[bone].rotation))
        };
        from.placement.rotation == Quat::IDENTITY && source.path_to_root(hips).skip(1).all(is_same)
    };
    let same_way = is_same_turn(comparison.turn, Quat::IDENTITY)
        || !same_pose && from.rests_in_a_frame() && (is_held_alike || same_holders());
    same_bones && (same_axes || !same_pose) && same_way
}

/// Whether, all through the clips, the nodes above the source's hips add up to those above the target's.
fn is_held_alike(from: &Character, target: &Skeleton, hips: Pair) -> bool {
    let holder = |skeleton: &Skeleton, pose: &[Transform], hips: usize| {
        skeleton
            .path_to_root(hips)
            .skip(1)
            .fold(Affine3A::IDENTITY, |below, bone| pose[bone].to_affine() * below)
    };
    let own = holder(target, &target.rest_pose(), hips[1]);
    let is_alike = |clip: &Clip| {
        let above: Vec<usize> = from.skeleton.path_to_root(hips[0]).skip(1).collect();
        let mut channels = clip.channels.iter().filter(|channel| above.contains(&channel.bone));
        channels.all(|channel| channel.values.iter().all(|value| value.abs_diff_eq(channel.values[0], STILL)))
            && holder(&from.skeleton, &clip.sample(&from.skeleton, 0.0), hips[0]).abs_diff_eq(own, STILL)
    };
    from.clips.iter().all(is_alike)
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
    // Unanimated properties keep the source's rest value. One such key is kept if the clip's duration needs it.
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
