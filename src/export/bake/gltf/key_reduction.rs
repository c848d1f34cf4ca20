//! Removes the keys that interpolation between their neighbours reproduces.

use glam::{Quat, Vec4};

use crate::character::{Channel, Character, Property};

/// A bone's skin is taken to reach this share of the character's size beyond its last descendant.
const SKIN_REACH: f32 = 0.1;
/// How a bone's part of the tolerance is shared among its rotation, translation and scale.
const SHARES: [f32; 3] = [0.6, 0.3, 0.1];

/// The errors that a bone's channels may have for each metre of tolerance. Errors add up along a chain, so each
/// bone gets an equal part with the others of the longest chain that it is in.
#[derive(Clone, Copy)]
pub(super) struct ErrorBudget([f32; 3]);

impl ErrorBudget {
    pub(super) fn of(character: &Character) -> Vec<Self> {
        let (bones, skeleton) = (&character.skeleton.bones, &character.skeleton);
        let rest = skeleton.rest_in_model_space();
        let skin = SKIN_REACH * character.summary().size.max_element();
        let (mut above, mut below, mut reach) =
            (vec![0; bones.len()], vec![1; bones.len()], vec![skin; bones.len()]);
        let children = || bones.iter().enumerate().filter_map(|(child, bone)| Some((child, bone.parent?)));
        children().for_each(|(child, parent)| above[child] = above[parent] + 1);
        for (child, parent) in children().rev() {
            below[parent] = below[parent].max(below[child] + 1);
            reach[parent] =
                reach[parent].max(reach[child] + rest[child].translation.distance(rest[parent].translation));
        }
        let budget = |index: usize| {
            let size = |parent: usize| rest[parent].to_scale_rotation_translation().0.abs().max_element();
            let unit = bones[index].parent.map_or(character.unit_scale, size);
            let levers = [reach[index], unit, reach[index] * unit / size(index)];
            let chain = (above[index] + below[index]) as f32;
            Self([0, 1, 2].map(|at| {
                Some(SHARES[at] / (chain * levers[at])).filter(|own| own.is_finite()).unwrap_or(0.0)
            }))
        };
        (0..bones.len()).map(budget).collect()
    }

    pub(super) fn on(self, property: Property) -> f32 {
        match property {
            Property::Rotation => self.0[0],
            Property::Translation => self.0[1],
            Property::Scale => self.0[2],
        }
    }
}

/// In radians, or in the channel's own unit.
pub(super) fn distance(property: Property, a: Vec4, b: Vec4) -> f32 {
    match property {
        // For small angles the chord is the angle, and far more exact than an arc cosine.
        Property::Rotation => 2.0 * a.distance(b).min(a.distance(-b)),
        Property::Translation | Property::Scale => a.distance(b),
    }
}

/// The Douglas-Peucker algorithm: keeps the key farthest from the line between two kept keys, until all are near enough.
pub(super) fn reduce_keys(channel: &mut Channel, max_error: f32) {
    let Channel { property, times, values, .. } = channel;
    let mut is_kept = vec![false; times.len()];
    let mut spans = vec![(0, times.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        (is_kept[first], is_kept[last]) = (true, true);
        let error = |key: usize| {
            let share = (times[key] - times[first]) / (times[last] - times[first]);
            let between = match property {
                Property::Rotation => {
                    Quat::from_vec4(values[first]).slerp(Quat::from_vec4(values[last]), share).into()
                }
                _ => values[first].lerp(values[last], share),
            };
            (distance(*property, between, values[key]), key)
        };
        let worst = (first + 1..last).map(error).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, key)) = worst.filter(|worst| worst.0 > max_error) {
            spans.extend([(first, key), (key, last)]);
        }
    }
    let kept = || (0..is_kept.len()).filter(|&key| is_kept[key]);
    (*times, *values) = kept().map(|key| (times[key], values[key])).unzip();
}
