//! `[test]` and `[regions]`: what a scene says about how it is tested.

use toml::Value;

use super::scene::Scene;
use super::sweep::Sweep;
use crate::error::{Error, Result};
use crate::sim::Region;

impl Scene {
    #[cfg(feature = "cli")]
    pub(crate) fn tags(&self) -> &[String] {
        &self.file.test.tags.0
    }

    /// In seconds of wall time.
    #[cfg(feature = "cli")]
    pub(crate) fn timeout(&self) -> Option<f32> {
        self.file.test.timeout.map(f32::from)
    }

    pub(crate) fn sweep(&self) -> Result<Sweep> {
        let mut sweep = Sweep::default();
        let mut waiting: Vec<(String, &Value)> =
            self.file.test.sweep.iter().map(|(key, value)| (key.clone(), value)).collect();
        while let Some((key, value)) = waiting.pop() {
            match value {
                Value::Table(inner) => {
                    waiting.extend(inner.iter().map(|(last, value)| (format!("{key}.{last}"), value)))
                }
                Value::Array(values) => sweep.0.push((key, values.clone())),
                _ => {
                    let cause = Error::input("must be a list of values, such as [1, 2, 3]");
                    return Err(self.document.locate(&format!("test.sweep.{key}"), cause));
                }
            }
        }
        sweep.0.sort_by(|a, b| a.0.cmp(&b.0));
        sweep.variants().map(|_| sweep).map_err(|error| self.document.locate("test.sweep", error))
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = (&str, Region)> {
        self.file.regions.iter().map(|(name, region)| (name.as_str(), region.0))
    }

    /// The numbers of the `[[event]]`s that a trigger sets off.
    pub(crate) fn triggered_events(&self) -> impl Iterator<Item = usize> {
        (0..self.file.event.len()).filter(|&number| self.file.event[number].has_trigger())
    }
}
