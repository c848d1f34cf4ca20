//! Channels into a glTF animation.

use glam::Vec3;
use serde_json::{Value, json};

use crate::character::{Channel, Interpolation, Property};
use crate::error::Result;
use crate::io::gltf::{GltfWriter, Use};

/// The lists are kept as text, because they are long for a crowd.
#[derive(Default)]
pub(crate) struct Animation {
    samplers: Vec<String>,
    channels: Vec<String>,
    /// The key times that were written last, and their accessor.
    times: Option<(Vec<f32>, usize)>,
    pub(crate) extras: Option<Value>,
}

impl Animation {
    /// The channel moves `node`, whatever its own bone.
    pub(crate) fn add(&mut self, writer: &mut GltfWriter, node: usize, channel: &Channel) -> Result<()> {
        // In glTF, times start from 0 or later and never repeat.
        let mut last = f32::MIN;
        let later = |&time: &f32| {
            last = time.max(last.next_up()).max(0.0);
            last
        };
        let times: Vec<f32> = channel.times.iter().map(later).collect();
        let input = match &self.times {
            Some((last, accessor)) if *last == times => *accessor,
            _ => writer.add_accessor(&times, Use::Times)?,
        };
        self.times = Some((times, input));
        let vectors = || channel.values.iter().map(|value| value.truncate()).collect::<Vec<Vec3>>();
        let (path, output) = match channel.property {
            Property::Rotation => ("rotation", writer.add_accessor(&channel.values, Use::Data)?),
            Property::Translation => ("translation", writer.add_accessor(&vectors(), Use::Data)?),
            Property::Scale => ("scale", writer.add_accessor(&vectors(), Use::Data)?),
        };
        let interpolation = match channel.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        };
        self.channels.push(
            json!({"sampler": self.samplers.len(), "target": {"node": node, "path": path}}).to_string(),
        );
        self.samplers
            .push(json!({"input": input, "output": output, "interpolation": interpolation}).to_string());
        Ok(())
    }

    /// An animation with no channels is left out, as glTF requires.
    pub(crate) fn finish(self, writer: &mut GltfWriter, name: &str) {
        if !self.channels.is_empty() {
            let (name, samplers, channels) = (json!(name), self.samplers.join(","), self.channels.join(","));
            let extras = self.extras.map_or(String::new(), |extras| format!(r#""extras":{extras},"#));
            writer.push(
                "animations",
                format_args!(r#"{{"name":{name},{extras}"samplers":[{samplers}],"channels":[{channels}]}}"#),
            );
        }
    }
}
