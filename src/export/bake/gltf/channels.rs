//! A take's channels.

use glam::{Vec3, Vec4};

use super::key_reduction::{ErrorBudget, distance, reduce_keys};
use crate::character::{Channel, Interpolation, Property, Transform};
use crate::error::Result;
use crate::export::bake::recording::Recording;
use crate::export::bake::takes::{Frame, Take};

/// How many transforms are held in memory at a time.
const TRANSFORMS_AT_ONCE: usize = 1 << 16;
/// A channel that stays within this many metres of the rest pose is left out, even without key reduction.
const ROUNDING: f32 = 1e-4;

/// Every bone that can move gets its rotation, so that a clip does not depend on the one before it.
pub(super) fn add_channels(
    recording: &Recording,
    take: &Take,
    budgets: &[ErrorBudget],
    mut add: impl FnMut(&Channel) -> Result<()>,
) -> Result<()> {
    let (character, tolerance) = (&recording.characters[take.character], recording.options.tolerance);
    let (frames, size) = (take.present_frames(), take.root.scale / character.source.unit_scale);
    let (count, at_once) = (character.bones(), TRANSFORMS_AT_ONCE.div_ceil(recording.spool.steps.len()));
    for bones in (0..count).step_by(at_once).map(|first| first..count.min(first + at_once)) {
        let poses = recording.spool.poses(take.instance, bones.clone())?;
        let moving = bones.clone().filter(|&bone| !character.is_static[bone]);
        for (bone, property) in moving.flat_map(|bone| Property::ALL.map(|property| (bone, property))) {
            let at = |step: usize| poses[step * bones.len() + bone - bones.start];
            let mut channel = track(&frames, bone, property, at);
            let (rest, budget) = (character.rest[bone].get(property), budgets[bone].on(property) / size);
            let is_at_rest =
                channel.values.iter().all(|&value| distance(property, value, rest) <= ROUNDING * budget);
            if is_at_rest && property != Property::Rotation {
                continue;
            }
            if tolerance > 0.0 {
                reduce_keys(&mut channel, tolerance * budget);
            }
            add(&channel)?;
        }
    }
    Ok(())
}

/// One property of one bone, given its transform at each recorded step.
fn track(frames: &[Frame], bone: usize, property: Property, at: impl Fn(usize) -> Transform) -> Channel {
    let mut last = Vec4::ZERO;
    let key = |frame: &Frame| {
        let value = frame.blend(&at).get(property);
        // Programs that blend each number on its own need a rotation to keep its sign.
        last = if property == Property::Rotation && value.dot(last) < 0.0 { -value } else { value };
        (frame.time, last)
    };
    let (times, values) = frames.iter().map(key).unzip();
    Channel { bone, property, interpolation: Interpolation::Linear, times, values }
}

/// glTF cannot hide a node, so an absent instance is scaled to zero.
pub(super) fn presence(take: &Take) -> Channel {
    let key = |(time, is_present): (f32, bool)| {
        (time, Vec3::splat(if is_present { take.root.scale } else { 0.0 }).extend(0.0))
    };
    let (times, values) = take.presence_keys().into_iter().map(key).unzip();
    Channel { bone: 0, property: Property::Scale, interpolation: Interpolation::Step, times, values }
}
