//! A scene's `[expect]`: bounds on figures, named by their JSON paths.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::presence::Presence;
use crate::error::{Error, Result, find_by_name};
use crate::scene::parse::{Document, plain_message};

const BOUND_KEYS: [&str; 4] = ["min", "max", "min_fraction", "max_fraction"];

/// The fractions are of the number of ragdolls, so that they hold at any count.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    min: Option<f64>,
    max: Option<f64>,
    min_fraction: Option<f64>,
    max_fraction: Option<f64>,
}

#[derive(Clone, Debug)]
enum Bound {
    Within(Range),
    Equal(Json),
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    figure: String,
    bound: Bound,
}

/// Whether one of a scene's expectations held.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The figure's JSON path.
    pub figure: String,
    /// What it was: null if it has no value.
    pub value: Json,
    /// What it had to be, in words.
    pub expected: String,
    /// Whether it was.
    pub passed: bool,
    /// Why the figure has no value, if that is for want of anybody to measure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub void: Option<&'static str>,
}

impl Verdict {
    /// As in "asleep is 3, expected at least 16".
    pub(crate) fn describe(&self) -> String {
        let Self { figure, value, expected, .. } = self;
        match (self.void, value) {
            (Some(why), _) => format!("{figure} has no value, since {why}; expected {expected}"),
            (_, Json::Null) => format!("{figure} is none, expected {expected}"),
            (_, Json::Number(number)) if number.is_f64() => {
                format!("{figure} is {}, expected {expected}", number.as_f64().unwrap_or_default() as f32)
            }
            _ => format!("{figure} is {value}, expected {expected}"),
        }
    }
}

/// Reads the expectations, and refuses any that `figures`, a sample of a run's output, cannot answer.
pub(super) fn read(document: &Document, table: &toml::Table, figures: &Json) -> Result<Vec<Expectation>> {
    let mut known: Vec<(String, &Json)> = Vec::new();
    list_figures(figures, "", &mut known);
    let mut written: Vec<(String, &toml::Value)> = Vec::new();
    list_bounds(table, "", &known, &mut written);
    let expectation = |(figure, value): (String, &toml::Value)| {
        let index = find_figure(&figure, &known);
        let bound = index.and_then(|index| read_bound(value, known[index].1));
        let bound = bound.map_err(|error| document.locate(&format!("expect.{figure}"), error))?;
        Ok(Expectation { figure, bound })
    };
    written.into_iter().map(expectation).collect()
}

fn find_figure(figure: &str, known: &[(String, &Json)]) -> Result<usize> {
    let names = || known.iter().map(|(name, _)| name.as_str());
    let parts: Vec<&str> = names().filter(|name| name.starts_with(&format!("{figure}."))).collect();
    if !parts.is_empty() {
        return Err(Error::input(format!("is a group of figures; name one of: {}", parts.join(", "))));
    }
    find_by_name("figure", figure, names())
}

pub(crate) fn list_figures<'a>(value: &'a Json, prefix: &str, found: &mut Vec<(String, &'a Json)>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        match inner {
            Json::Object(_) => list_figures(inner, &format!("{prefix}{key}."), found),
            Json::Array(_) => {}
            _ => found.push((format!("{prefix}{key}"), inner)),
        }
    }
}

fn list_bounds<'a>(
    table: &'a toml::Table,
    prefix: &str,
    known: &[(String, &Json)],
    found: &mut Vec<(String, &'a toml::Value)>,
) {
    for (key, value) in table {
        let path = format!("{prefix}{key}");
        let is_bound = |inner: &toml::Table| {
            inner.is_empty()
                || BOUND_KEYS.iter().any(|&bound| inner.contains_key(bound))
                || known.iter().any(|(name, _)| *name == path)
        };
        match value.as_table() {
            Some(inner) if !is_bound(inner) => list_bounds(inner, &format!("{path}."), known, found),
            _ => found.push((path, value)),
        }
    }
}

fn read_bound(value: &toml::Value, figure: &Json) -> Result<Bound> {
    match (value, figure) {
        (toml::Value::Boolean(wanted), Json::Bool(_)) => Ok(Bound::Equal(Json::from(*wanted))),
        (toml::Value::String(wanted), Json::String(_)) => Ok(Bound::Equal(Json::from(wanted.as_str()))),
        (toml::Value::Integer(wanted), Json::Number(number)) if !number.is_f64() => {
            Ok(Bound::Equal(Json::from(*wanted)))
        }
        // A figure that may have no value is a number when it has one.
        (toml::Value::Table(_), Json::Number(_) | Json::Null) => {
            let range = Range::deserialize(value.clone())
                .map_err(|error| Error::input(plain_message(error.message())))?;
            let given: Vec<f64> = [range.min, range.max, range.min_fraction, range.max_fraction]
                .into_iter()
                .flatten()
                .collect();
            if given.is_empty() || given.iter().any(|bound| !bound.is_finite()) {
                return Err(Error::input("needs a finite `min` or `max`"));
            }
            if [range.min.zip(range.max), range.min_fraction.zip(range.max_fraction)]
                .iter()
                .flatten()
                .any(|(min, max)| min > max)
            {
                return Err(Error::input("its minimum is above its maximum"));
            }
            Ok(Bound::Within(range))
        }
        (_, Json::Bool(_)) => Err(Error::input("must be true or false")),
        (_, Json::String(_)) => Err(Error::input("must be text")),
        _ => Err(Error::input("must be bounds, such as { max = 10 }")),
    }
}

impl Expectation {
    pub(super) fn judge(&self, figures: &Json, presence: Presence) -> Verdict {
        let is_share =
            matches!(self.bound, Bound::Within(range) if range.min_fraction.or(range.max_fraction).is_some());
        let of_none = (is_share && figures["ragdolls"] == 0).then_some("the scene has no ragdolls");
        let void = presence.void(&self.figure, figures).or(of_none);
        let measured = || self.figure.split('.').fold(figures, |outer, key| &outer[key]).clone();
        let value = void.map_or_else(measured, |_| Json::Null);
        let (expected, passed) = match &self.bound {
            Bound::Equal(wanted) => (wanted.to_string(), *wanted == value),
            Bound::Within(range) => {
                let of_all = |fraction: f64| fraction * figures["ragdolls"].as_f64().unwrap_or(0.0);
                let min = range.min.into_iter().chain(range.min_fraction.map(of_all)).reduce(f64::max);
                let max = range.max.into_iter().chain(range.max_fraction.map(of_all)).reduce(f64::min);
                let words = [("at least", min), ("at most", max)]
                    .map(|(words, bound)| Some(format!("{words} {}", bound? as f32)));
                let is_within =
                    |number: f64| min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max);
                (
                    words.into_iter().flatten().collect::<Vec<String>>().join(" and "),
                    value.as_f64().is_some_and(is_within),
                )
            }
        };
        Verdict { figure: self.figure.clone(), value, expected, passed, void }
    }
}
