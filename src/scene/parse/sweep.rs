//! Running one scene with several values of some keys.

use toml::Value;

#[cfg(feature = "cli")]
use super::scene::Scene;
use crate::error::{Error, Result};

/// More is a slip, and would take long even to list.
const MAX_VARIANTS: usize = 10_000;

/// Keys, each with the values that it is to take. `count` and `quality` stand for the flags of those names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sweep(pub(crate) Vec<(String, Vec<Value>)>);

/// One value for each key of a sweep.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant(pub(crate) Vec<(String, Value)>);

impl Sweep {
    /// Adds a key. The values are a TOML list without its brackets, or else words with commas between.
    #[cfg(feature = "cli")]
    pub(crate) fn add_text(&mut self, key: &str, values: &str) {
        let word = |word: &str| word.trim().parse().unwrap_or_else(|_| word.trim().into());
        let values = match format!("[{values}]").parse() {
            Ok(Value::Array(values)) => values,
            _ => values.split(',').map(word).collect(),
        };
        self.0.push((key.to_owned(), values));
    }

    /// Every combination, with the last key changing fastest. An empty sweep has one.
    pub(crate) fn variants(&self) -> Result<Vec<Variant>> {
        let mut variants = vec![Variant::default()];
        for (index, (key, values)) in self.0.iter().enumerate() {
            let refuse = |cause: &str| Err(Error::input(format!("the sweep of `{key}` {cause}")));
            if values.is_empty() {
                return refuse("has no values");
            }
            if variants.len().saturating_mul(values.len()) > MAX_VARIANTS {
                return refuse(&format!("makes over {MAX_VARIANTS} runs"));
            }
            let has_twice = (0..values.len()).any(|index| values[..index].contains(&values[index]));
            if has_twice || self.0[..index].iter().any(|earlier| earlier.0 == *key) {
                return refuse("would make the same run twice");
            }
            let with = |variant: &Variant, value: &Value| {
                Variant([&variant.0[..], &[(key.clone(), value.clone())]].concat())
            };
            variants =
                variants.iter().flat_map(|variant| values.iter().map(|value| with(variant, value))).collect();
        }
        Ok(variants)
    }
}

#[cfg(feature = "cli")]
impl Variant {
    /// As in `count=64,seed=2`.
    pub(crate) fn label(&self) -> String {
        let setting = |(key, value): &(String, Value)| match value {
            Value::String(word) => format!("{key}={word}"),
            _ => format!("{key}={}", value.to_string().replace(", ", ",")),
        };
        self.0.iter().map(setting).collect::<Vec<String>>().join(",")
    }

    pub(crate) fn count(&self) -> Result<Option<u64>> {
        let count = |value: &Value| {
            let count = value.as_integer().filter(|&count| count > 0).map(|count| count as u64);
            count.ok_or_else(|| {
                Error::input(format!("a swept count is {value}, and must be a whole number, 1 or more"))
            })
        };
        self.value_of("count").map(count).transpose()
    }

    /// Its settings that are scene keys.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &(String, Value)> {
        self.0.iter().filter(|(key, _)| key != "count" && key != "quality")
    }

    /// It replaces all of `[solver]`, and so comes before any other key is set.
    pub(crate) fn apply_quality(&self, scene: &mut Scene) -> Result<()> {
        let Some(quality) = self.value_of("quality") else { return Ok(()) };
        scene.set_value("solver", toml::Table::new())?;
        scene.set_value("solver.quality", quality.clone())
    }

    /// Sets the keys, and then the count.
    pub(crate) fn apply(&self, scene: &mut Scene) -> Result<()> {
        self.keys().try_for_each(|(key, value)| scene.set_value(key, value.clone()))?;
        self.count()?.map_or(Ok(()), |count| scene.set_count(count))
    }

    fn value_of(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|setting| setting.0 == key).map(|setting| &setting.1)
    }
}
