//! `[test]` and `[regions]`: what a scene says about how it is tested.

use serde::Deserialize;
use toml::{Table, Value};

use super::Scene;
use super::numbers::{OneOrMore, Positive};
use super::sweep::Sweep;
use crate::error::{Error, Result};
use crate::sim::Region;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(super) struct TestTable {
    tags: OneOrMore<String>,
    timeout: Option<Positive>,
    sweep: Table,
}

impl Scene {
    pub(super) fn check_testing(&self) -> Result<()> {
        if let Some(name) =
            self.file.regions.keys().find(|name| name.is_empty() || name.contains(['.', '[', ']', '"']))
        {
            let cause =
                format!("`{name}` cannot be part of a figure's path; use letters, digits, `_` and `-`");
            return Err(self.document.locate("regions", Error::input(cause)));
        }
        self.sweep().map(drop)
    }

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
        self.file.regions.iter().map(|(name, zone)| (name.as_str(), zone.0))
    }

    /// The numbers of the `[[event]]`s that a trigger sets off.
    pub(crate) fn triggered_events(&self) -> impl Iterator<Item = usize> {
        (0..self.file.event.len()).filter(|&number| self.file.event[number].has_trigger())
    }

    /// Its file, or else its first character.
    pub(crate) fn title(&self) -> String {
        let character =
            self.file.crowd.first().filter(|_| self.is_bare_character).map(|crowd| crowd.character());
        let file = self.document.file().map(|file| file.display().to_string());
        file.unwrap_or_else(|| character.unwrap_or("a built-in scene").into())
    }

    /// Its keys as they now stand.
    pub(crate) fn text(&self) -> String {
        self.document.table.to_string()
    }
}

#[cfg(feature = "cli")]
impl super::Cast<'_> {
    /// Changes with any key that bears on the physics, and with any file that was read for the scene.
    pub(crate) fn digest(&self) -> String {
        let mut table = self.scene.document.table.clone();
        table.retain(|key, _| !["expect", "test", "regions", "camera"].contains(&key));
        let files = self.inputs.besides(&self.scene.inputs).flat_map(crate::io::read_bytes);
        let mut sums: Vec<u32> = files.map(|bytes| crc32fast::hash(&bytes)).collect();
        // Their order must not depend on where the folder is.
        sums.sort_unstable();
        format!("{:08x}", crc32fast::hash(format!("{table}{sums:?}").as_bytes()))
    }
}
