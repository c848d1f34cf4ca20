//! Bringing a character to metres.

use std::ops::RangeInclusive;

use crate::character::{Character, Property};
use crate::error::{Error, Result};

/// A longest extent in this range, in metres, is believed.
const PLAUSIBLE_SIZES: RangeInclusive<f32> = 0.05..=20.0;
/// What any other is brought near, in metres.
const HUMAN_SIZE: f32 = 1.8;
/// A factor's cube, which a determinant holds, must stay well inside what an `f32` can.
const LARGEST_POWER: i32 = 9;
pub(in crate::character) const UNIT_SCALES: RangeInclusive<f32> = 1e-9..=1e9;

/// A humanoid of a height in this range is believed, and one in the next is likely.
const PLAUSIBLE_HEIGHTS: RangeInclusive<f32> = 0.05..=5.0;
const LIKELY_HEIGHTS: RangeInclusive<f32> = 1.2..=2.3;
const USUAL_HEIGHT: f32 = 1.7;
const UNITS: [(&str, f32); 7] = [
    ("centimetres", 0.01),
    ("inches", 0.0254),
    ("millimetres", 0.001),
    ("feet", 0.3048),
    ("decimetres", 0.1),
    ("MikuMikuDance units", 0.08),
    ("CMU motion capture units", 0.056_444),
];
const ADVICE: &str = "set another factor with --unit-scale (scene key `unit_scale`)";

/// Scales a humanoid of an unlikely height by the unit that explains it, and returns a warning if it has.
pub(super) fn convert_by_height(character: &mut Character, height: f32) -> Option<String> {
    let in_file = height / character.unit_scale;
    if PLAUSIBLE_HEIGHTS.contains(&in_file) {
        return None;
    }
    let miss = |factor: f32| (in_file * factor / USUAL_HEIGHT).ln().abs();
    let likely = UNITS.into_iter().filter(|(_, factor)| LIKELY_HEIGHTS.contains(&(in_file * factor)));
    let (unit, factor) = likely.min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)))?;
    let others = UNITS.into_iter().chain([("metres", 1.0)]).filter(|&(name, factor)| {
        name != unit && ((0.6..=2.7).contains(&(in_file * factor)) || factor == 1.0 && in_file <= 20.0)
    });
    let others: Vec<String> =
        others.map(|(name, factor)| format!("{factor} for {name} ({:.2} m)", in_file * factor)).collect();
    scale_roots(character, factor / character.unit_scale);
    character.unit_scale = factor;
    Some(format!(
        "the character is {in_file:.1} units tall, which are taken to be {unit}: it is scaled by {factor} to {:.2} m; \
         {ADVICE}{}{}",
        in_file * factor,
        if others.is_empty() { "" } else { ", such as " },
        others.join(" or "),
    ))
}

/// Scales by `chosen` or, without it, by a guess if the size is not plausible. Returns a warning if it has guessed.
pub(super) fn convert_by_size(character: &mut Character, chosen: Option<f32>) -> Result<Option<String>> {
    check_finite(character)?;
    let mut warning: Option<String> = None;
    let (low, high) = character.rest_bounds();
    let size = (high - low).max_element();
    let factor = match chosen {
        Some(factor) => factor,
        None if size == 0.0 || PLAUSIBLE_SIZES.contains(&size) => 1.0,
        None => {
            let factor = nearest_power_of_ten(size)?;
            warning = Some(format!(
                "the character is {size} units long, which is taken not to be metres: it is scaled by {factor} to \
                 {:.2} m; {ADVICE}",
                size * factor
            ));
            factor
        }
    };
    if factor != 1.0 {
        scale_roots(character, factor);
        character.unit_scale = factor;
        check_finite(character)?;
    }
    Ok(warning)
}

fn nearest_power_of_ten(size: f32) -> Result<f32> {
    let miss = |factor: f32| (size * factor - HUMAN_SIZE).abs();
    (-LARGEST_POWER..=LARGEST_POWER)
        .map(|power| 10_f64.powi(power) as f32)
        .filter(|factor| PLAUSIBLE_SIZES.contains(&(size * factor)))
        .min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
        .ok_or_else(|| Error::input(format!("the character is {size:e} units long, which no unit explains")))
}

/// Everything below a root is in the root's frame, so it follows without a change.
fn scale_roots(character: &mut Character, factor: f32) {
    let bones = &mut character.skeleton.bones;
    for root in bones.iter_mut().filter(|bone| bone.parent.is_none()) {
        root.rest.translation *= factor;
        root.rest.scale *= factor;
    }
    for channel in character.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
        if bones[channel.bone].parent.is_none() && channel.property != Property::Rotation {
            channel.values.iter_mut().for_each(|value| *value *= factor);
        }
    }
}

/// Finite numbers can still overflow when they are multiplied down the hierarchy.
pub(super) fn check_finite(character: &Character) -> Result<()> {
    let overflow = |kind: &str, name: &str| {
        Err(Error::input("its transforms are too large to compute with").at(format!("{kind} `{name}`")))
    };
    let skeleton = &character.skeleton;
    let rest = skeleton.rest_in_model_space();
    if let Some(bone) = rest.iter().position(|transform| !transform.is_finite()) {
        return overflow("bone", &skeleton.bones[bone].name);
    }
    if let Some(mesh) =
        character.meshes.iter().find(|mesh| !mesh.skin(&rest).iter().all(|point| point.is_finite()))
    {
        return overflow("mesh", &mesh.name);
    }
    for clip in &character.clips {
        if !clip.channels.iter().flat_map(|channel| &channel.values).all(|value| value.is_finite()) {
            return overflow("clip", &clip.name);
        }
    }
    Ok(())
}
