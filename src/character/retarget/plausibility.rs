//! Looks converted clips over for what no animator would have meant.

use super::matching::Matching;
use super::stays_at_rest;
use crate::character::anatomy::Anatomy;
use crate::character::feet::Foot;
use crate::character::{Character, Clip, listed};

const POSES: usize = 16;
/// As fractions of a character's height: a sole within the first is on the ground, and one beyond the second is not.
const ON_GROUND: f32 = 0.04;
const OFF_GROUND: f32 = 0.08;

/// Each ends a sentence about the clips. Arrays are `[source, target]`.
pub(super) fn faults(
    characters: [&Character; 2],
    converted: &[Clip],
    anatomies: [Option<&Anatomy>; 2],
    matching: &Matching,
) -> Vec<String> {
    let Some(target) = anatomies[1] else { return Vec::new() };
    let frozen = frozen_limbs(characters, target, matching);
    let mut faults: Vec<String> = Vec::from_iter((!frozen.is_empty()).then(|| {
        format!(
            "leave the character's {} frozen, since no bone matches; a `bone_map` can say which",
            listed(&frozen)
        )
    }));
    let [Some(source), _] = anatomies else { return faults };
    if source.humanoid.is_some() != target.humanoid.is_some() {
        faults.push("will look wrong, since only one of the two skeletons is a humanoid's".into());
        return faults;
    }
    let is_ungrounded = |(from, to): &(&Clip, &Clip)| {
        clearance(characters[0], source, from).abs() < ON_GROUND
            && (OFF_GROUND..f32::MAX).contains(&clearance(characters[1], target, to).abs())
    };
    let ungrounded = characters[0].clips.iter().zip(converted).filter(is_ungrounded);
    let ungrounded: Vec<&str> = ungrounded.map(|(clip, _)| clip.name.as_str()).collect();
    if !ungrounded.is_empty() {
        faults.push(format!("leave the character floating, or sunk in the ground: {}", listed(&ungrounded)));
    }
    faults
}

/// The limbs of a humanoid that have no match, while bones that move have none either.
fn frozen_limbs([from, _]: [&Character; 2], target: &Anatomy, matching: &Matching) -> Vec<&'static str> {
    let mut channels = from.clips.iter().flat_map(|clip| &clip.channels);
    let loses_motion = channels
        .any(|channel| matching.target_of[channel.bone].is_none() && !stays_at_rest(channel, &from.skeleton));
    let limbs =
        target.humanoid.iter().filter(|_| loses_motion).flat_map(|own| own.arms.into_iter().chain(own.legs));
    let named = limbs.zip(["left arm", "right arm", "left leg", "right leg"]);
    named.filter(|(limb, _)| matching.source_of[limb.upper].is_none()).map(|(_, name)| name).collect()
}

/// The lowest that a sole gets in a clip, as a fraction of the character's height. Infinite with no feet.
fn clearance(character: &Character, anatomy: &Anatomy, clip: &Clip) -> f32 {
    let skeleton = &character.skeleton;
    let (feet, interval) =
        (Foot::all_of(anatomy, &skeleton.rest_in_model_space()), clip.duration() / POSES as f32);
    let lowest = |index: usize| {
        let bones = skeleton.to_model_space(&clip.sample(skeleton, index as f32 * interval));
        feet.iter().map(|foot| foot.height_in(&bones)).fold(f32::INFINITY, f32::min)
    };
    (0..=POSES).map(lowest).fold(f32::INFINITY, f32::min) / anatomy.tree.height
}
