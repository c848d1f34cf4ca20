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
pub(super) const UNIT_SCALES: RangeInclusive<f32> = 1e-9..=1e9;

/// Scales by `chosen` or, without it, by a guess if the size is not plausible.
pub(super) fn convert_to_metres(character: &mut Character, chosen: Option<f32>) -> Result<()> {
    check_finite(character)?;
    let (low, high) = character.rest_bounds();
    let size = (high - low).max_element();
    let factor = match chosen {
        Some(factor) => factor,
        None if size == 0.0 || PLAUSIBLE_SIZES.contains(&size) => 1.0,
        None => {
            let factor = nearest_power_of_ten(size)?;
            character.warnings.push(format!(
                "the character is {size} units long, which is taken not to be metres: it is scaled by {factor} to \
                 {:.2} m; set another factor with --unit-scale (scene key `unit_scale`)",
                size * factor
            ));
            factor
        }
    };
    if factor != 1.0 {
        scale_roots(character, factor);
        check_finite(character)?;
    }
    Ok(())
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
    character.unit_scale = factor;
}

/// Finite numbers can still overflow when they are multiplied down the hierarchy.
fn check_finite(character: &Character) -> Result<()> {
    let overflow = |kind: &str, name: &str| {
        Err(Error::input("its transforms are too large to compute with").at(format!("{kind} `{name}`")))
    };
    let skeleton = &character.skeleton;
    let rest = skeleton.to_model_space(&skeleton.rest_pose());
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
