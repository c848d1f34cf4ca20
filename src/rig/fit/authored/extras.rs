//! The keys and words in a node's extras. `docs/reference/rigs.md` lists them.

use serde_json::Value;

use crate::character::markers::{Marker, MarkerKind};
use crate::error::{Error, Result, check_range};
use crate::rig::ColliderKind;
use crate::rig::properties::{FORCE, MASS};

const SHAPE_WORDS: [(&str, ColliderKind); 4] = [
    ("sphere", ColliderKind::Sphere),
    ("box", ColliderKind::Box),
    ("capsule", ColliderKind::Capsule),
    ("cylinder", ColliderKind::Cylinder),
];

/// A value for each of X, Y and Z that has one.
pub(super) type PerAxis = [Option<f32>; 3];

/// What one or more nodes say about a bone. Angles are in degrees.
#[derive(Clone, Debug, Default)]
pub(super) struct Extras {
    pub(super) min: PerAxis,
    pub(super) max: PerAxis,
    /// 0 or 1.
    pub(super) limited: PerAxis,
    pub(super) tension: PerAxis,
    pub(super) damping: PerAxis,
    pub(super) mass: Option<f32>,
    pub(super) shape: Option<ColliderKind>,
    pub(super) nonphysical: bool,
    /// Its spring is a force, not an acceleration.
    pub(super) physical: bool,
}

impl Extras {
    /// Merges in a node's extras. A bone's may be meant for other tools, so errors in those are ignored.
    pub(super) fn add(&mut self, marker: &Marker) -> Result<()> {
        let Value::Object(entries) = &marker.extras else {
            self.add_words(&marker.extras);
            return Ok(());
        };
        for (key, value) in entries {
            let outcome = self.add_entry(key, value);
            if marker.kind != MarkerKind::Bone {
                outcome.map_err(|error| error.at(format!("node `{}`: extras: `{key}`", marker.name)))?;
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, key: &str, value: &Value) -> Result<()> {
        let key = key.to_lowercase().replace([' ', '.', '-'], "_");
        let on_axis = |(axis, letter): (usize, &str)| {
            let stem = key.strip_suffix(&format!("_{letter}")).or(key.strip_prefix(&format!("{letter}_")));
            stem.map(|stem| (stem, Some(axis)))
        };
        let (stem, axis) = ["x", "y", "z"].into_iter().enumerate().find_map(on_axis).unwrap_or((&key, None));
        let (target, range) = match stem {
            "min" | "minimum" | "limit_min" => (&mut self.min, -360.0..=360.0),
            "max" | "maximum" | "limit_max" => (&mut self.max, -360.0..=360.0),
            "limited" => (&mut self.limited, 0.0..=1.0),
            "spring_tension" | "tension" => (&mut self.tension, FORCE),
            "damping" | "spring_damping" => (&mut self.damping, FORCE),
            "mass" => {
                let mass = number(value)?;
                return check_range("it", mass, MASS).map(|()| self.mass = Some(mass));
            }
            _ => {
                if !matches!(value, Value::Null) && number(value).ok() != Some(0.0) {
                    self.add_word(&key);
                }
                self.add_words(value);
                return Ok(());
            }
        };
        let values: [f32; 3] = match value.as_array().map(Vec::as_slice) {
            Some([x, y, z]) if axis.is_none() => [number(x)?, number(y)?, number(z)?],
            _ => [number(value)?; 3],
        };
        values.iter().try_for_each(|&value| check_range("it", value, range.clone()))?;
        (0..3).filter(|&at| axis.is_none_or(|axis| axis == at)).for_each(|at| target[at] = Some(values[at]));
        Ok(())
    }

    fn add_words(&mut self, value: &Value) {
        let texts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for text in texts.iter().filter_map(Value::as_str) {
            let text = text.to_lowercase().replace("non-physical", "nonphysical");
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .for_each(|word| self.add_word(word));
        }
    }

    fn add_word(&mut self, word: &str) {
        self.nonphysical |= matches!(word, "nonphysical" | "non_physical");
        self.physical |= word == "physical";
        self.shape = SHAPE_WORDS.iter().find(|entry| entry.0 == word).map(|entry| entry.1).or(self.shape);
    }

    /// Each axis's range, or none where it is free. An axis with a minimum or a maximum is limited unless it says not.
    pub(super) fn ranges(&self) -> Option<[Option<[f32; 2]>; 3]> {
        let range = |axis: usize| {
            let ends = [self.min[axis], self.max[axis]];
            let is_limited = self.limited[axis].map_or(ends != [None; 2], |flag| flag != 0.0);
            is_limited.then(|| ends.map(Option::unwrap_or_default))
        };
        ([self.min, self.max, self.limited] != [[None; 3]; 3]).then(|| [0, 1, 2].map(range))
    }
}

fn number(value: &Value) -> Result<f32> {
    let found = match value {
        Value::Bool(flag) => Some(f32::from(*flag)),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64().map(|number| number as f32),
    };
    found.ok_or_else(|| {
        Error::input(format!("is {value}, and must be a number, or one for each of X, Y and Z"))
    })
}
