//! Animations as clips. Channels that move no bone, such as morph weights, are left out.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::bones::Bones;
use super::target_path::property_named;
use crate::character::names::unique_names;
use crate::character::{Channel, Clip, Interpolation, Property};
use crate::error::{Error, Result};
use crate::io::gltf::json::accessor::Type;
use crate::io::gltf::{Animation, AnimationSampler, Gltf, item, place};

/// A clip with no name takes the file's.
pub(super) fn read(gltf: &Gltf, bones: &Bones, file_stem: &str) -> Result<Vec<Clip>> {
    let animations = &gltf.document.animations;
    let names =
        unique_names(animations.iter().map(|animation| (animation.name.as_deref(), file_stem.to_owned())));
    let read = |(index, (animation, name)): (usize, (&Animation, String))| {
        let channels = read_channels(gltf, animation, bones);
        Ok(Clip::new(
            name,
            channels.map_err(|error| error.at(place("animation", index, animation.name.as_deref())))?,
        ))
    };
    animations.iter().zip(names).enumerate().map(read).collect()
}

fn read_channels(gltf: &Gltf, animation: &Animation, bones: &Bones) -> Result<Vec<Channel>> {
    // If two channels set the same thing, the later one wins.
    let mut channels = BTreeMap::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        let at_channel = |error: Error| error.at(format!("channel {index}"));
        let Some((node, property)) = channel.target.node.zip(property_named(&channel.target.path)) else {
            continue;
        };
        if let Some(bone) = *item(&bones.of_node, "node", node).map_err(at_channel)? {
            let sampler = item(&animation.samplers, "sampler", channel.sampler).map_err(at_channel)?;
            channels.insert(
                (bone, property as u8),
                read_channel(gltf, sampler, bone, property).map_err(at_channel)?,
            );
        }
    }
    Ok(channels.into_values().collect())
}

fn read_channel(gltf: &Gltf, sampler: &AnimationSampler, bone: usize, property: Property) -> Result<Channel> {
    let (interpolation, values_per_key) = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => (Interpolation::Linear, 1),
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => return Err(Error::input(format!("has the unknown interpolation `{other}`"))),
    };
    let times = gltf.floats(sampler.input, Type::Scalar)?;
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        let cause = format!("key times must rise, and {} s follows {} s", times[key + 1], times[key]);
        return Err(Error::input(cause).at(format!("key {}", key + 1)));
    }
    let mut values: Vec<Vec4> = if property == Property::Rotation {
        gltf.floats(sampler.output, Type::Vec4)?.chunks_exact(4).map(Vec4::from_slice).collect()
    } else {
        let numbers = gltf.floats(sampler.output, Type::Vec3)?;
        numbers.chunks_exact(3).map(|value| Vec3::from_slice(value).extend(0.0)).collect()
    };
    if times.is_empty() || values.len() != values_per_key * times.len() {
        return Err(Error::input(format!(
            "has {} key times and {} values; it needs at least one time, and {values_per_key} for each",
            times.len(),
            values.len()
        )));
    }
    if property == Property::Rotation {
        for (key, values) in values.chunks_exact_mut(values_per_key).enumerate() {
            // Only the middle value: a cubic key's tangents are not rotations.
            let rotation = &mut values[values_per_key / 2];
            *rotation = (rotation.try_normalize()).ok_or_else(|| {
                Error::input("its rotation is not a unit quaternion").at(format!("key {key}"))
            })?;
        }
    }
    Ok(Channel { bone, property, interpolation, times, values })
}
