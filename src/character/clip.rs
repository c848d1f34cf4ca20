use glam::{Quat, Vec4};

use super::{Skeleton, Transform};

/// The part of a bone's transform that a channel sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// X, Y and Z of each value.
    Translation,
    /// Each value is a quaternion.
    Rotation,
    /// X, Y and Z of each value.
    Scale,
}

impl Property {
    pub(crate) const ALL: [Self; 3] = [Self::Rotation, Self::Translation, Self::Scale];
}

impl Transform {
    /// One part, as a channel holds it.
    pub(crate) fn get(&self, property: Property) -> Vec4 {
        match property {
            Property::Translation => self.translation.extend(0.0),
            Property::Rotation => self.rotation.into(),
            Property::Scale => self.scale.extend(0.0),
        }
    }
}

/// How a channel gets from key to key, as glTF defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// Straight lines; for rotations, the shortest arc.
    Linear,
    /// A Hermite spline. Each key has three values: the tangent in, the value and the tangent out.
    Cubic,
}

/// One property of one bone over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// The bone's index in the skeleton.
    pub bone: usize,
    /// What the channel sets.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// At least one time in seconds, in rising order.
    pub times: Vec<f32>,
    /// One value for each time, or three if cubic.
    pub values: Vec<Vec4>,
}

impl Channel {
    /// The value at a time. Before the first key and after the last, the nearest one holds.
    pub fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let value = |key: usize| {
            self.values[if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key }]
        };
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let key = next - 1;
        let span = self.times[next] - self.times[key];
        let t = (time - self.times[key]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => value(key),
            (Interpolation::Linear, Property::Rotation) => {
                Quat::from_vec4(value(key)).slerp(Quat::from_vec4(value(next)), t).into()
            }
            (Interpolation::Linear, _) => value(key).lerp(value(next), t),
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
                let bulge = span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                value(key).lerp(value(next), t * t * (3.0 - 2.0 * t)) + bulge
            }
        }
    }
}

/// An animation of a skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Never empty.
    pub name: String,
    /// At most one for each bone and property. What no channel sets stays at rest.
    pub channels: Vec<Channel>,
}

impl Clip {
    /// A clip from its parts.
    pub fn new(name: impl Into<String>, channels: Vec<Channel>) -> Self {
        Self { name: name.into(), channels }
    }

    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }

    /// Each bone's transform in its parent's frame at a time.
    pub fn sample(&self, skeleton: &Skeleton, time: f32) -> Vec<Transform> {
        let mut pose = skeleton.rest_pose();
        for channel in &self.channels {
            let (value, transform) = (channel.sample(time), &mut pose[channel.bone]);
            match channel.property {
                Property::Translation => transform.translation = value.truncate(),
                Property::Rotation => transform.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
                Property::Scale => transform.scale = value.truncate(),
            }
        }
        pose
    }
}
