//! The text of each kind of attribute. Reading what was written gives the same bits.

use glam::{Quat, Vec3, Vec4};

use crate::error::{Error, Result, find_by_name};
use crate::geometry::{CollisionFilter, Pose};
use crate::io::xml::{number_text, numbers_text, parse_array};
use crate::rig::properties::Choice;
use crate::rig::{ControlTarget, Motion};

pub(super) const NONE: &str = "none";

pub(super) trait Value: Sized {
    fn to_text(&self) -> String;
    fn from_text(text: &str) -> Result<Self>;
}

/// An angle, or several: radians in memory, and degrees in the file.
#[derive(Clone, Copy)]
pub(super) struct Degrees<T>(pub(super) T);

impl Value for f32 {
    fn to_text(&self) -> String {
        number_text(*self)
    }

    fn from_text(text: &str) -> Result<Self> {
        parse_array(text).map(|[number]| number)
    }
}

impl Value for u32 {
    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Result<Self> {
        parse_array(text).map(|[number]| number)
    }
}

impl Value for Degrees<f32> {
    fn to_text(&self) -> String {
        let exact: f64 = f64::from(self.0).to_degrees();
        let rounded = (0..17).filter_map(|places| format!("{exact:.places$e}").parse::<f64>().ok());
        let shortest = rounded.into_iter().find(|&degrees| radians(degrees) == self.0);
        shortest.unwrap_or(exact).to_string()
    }

    fn from_text(text: &str) -> Result<Self> {
        parse_array(text).map(|[degrees]| Self(radians(degrees)))
    }
}

/// Degrees that fit an f32 are converted in f32, as scenes do, so that `30` comes back as `30`. That does not reach
/// every f32 angle, so longer numbers are converted in f64.
fn radians(degrees: f64) -> f32 {
    let single = degrees as f32;
    if single.to_string().parse() == Ok(degrees) { single.to_radians() } else { degrees.to_radians() as f32 }
}

impl<T: Value> Value for Option<T> {
    fn to_text(&self) -> String {
        self.as_ref().map_or_else(|| NONE.to_owned(), T::to_text)
    }

    fn from_text(text: &str) -> Result<Self> {
        if text.trim() == NONE { Ok(None) } else { T::from_text(text).map(Some) }
    }
}

pub(super) fn list_text<T: Value>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_text()).collect::<Vec<String>>().join(" ")
}

pub(super) fn parse_list<T: Value>(text: &str, count: usize) -> Result<Vec<T>> {
    let values: Vec<T> = text.split_whitespace().map(T::from_text).collect::<Result<_>>()?;
    if values.len() != count {
        return Err(Error::input(format!("needs {count} values, and has {}", values.len())));
    }
    Ok(values)
}

impl Value for Vec3 {
    fn to_text(&self) -> String {
        numbers_text(self.to_array())
    }

    fn from_text(text: &str) -> Result<Self> {
        parse_array(text).map(Self::from_array)
    }
}

impl Value for Quat {
    fn to_text(&self) -> String {
        numbers_text(self.to_array())
    }

    fn from_text(text: &str) -> Result<Self> {
        let rotation = Self::from_array(parse_array(text)?);
        if Pose::new(Vec3::ZERO, rotation).is_valid() {
            return Ok(rotation);
        }
        let unit = Vec4::from(rotation).try_normalize().map(Self::from_vec4);
        unit.ok_or_else(|| Error::input("is no rotation; write a quaternion as x y z w, or use `angles`"))
    }
}

impl Value for Motion {
    fn to_text(&self) -> String {
        match self {
            Self::Locked => "locked".to_owned(),
            Self::Limited(extent) => extent.to_text(),
            Self::Free => "free".to_owned(),
        }
    }

    fn from_text(text: &str) -> Result<Self> {
        match text.trim() {
            "locked" => Ok(Self::Locked),
            "free" => Ok(Self::Free),
            word if word.chars().all(char::is_alphabetic) => {
                Err(Error::input(format!("is `{word}`, and must be `locked`, `free` or a number")))
            }
            _ => f32::from_text(text).map(Self::Limited),
        }
    }
}

impl Value for Degrees<Motion> {
    fn to_text(&self) -> String {
        if let Motion::Limited(angle) = self.0 { Degrees(angle).to_text() } else { self.0.to_text() }
    }

    fn from_text(text: &str) -> Result<Self> {
        match Motion::from_text(text)? {
            Motion::Limited(_) => Degrees::from_text(text).map(|Degrees(angle)| Self(Motion::Limited(angle))),
            motion => Ok(Self(motion)),
        }
    }
}

impl Value for bool {
    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Result<Self> {
        parse_choice(text, &["false", "true"]).map(|index| index == 1)
    }
}

impl Value for ControlTarget {
    fn to_text(&self) -> String {
        self.names()[self.index()].to_owned()
    }

    fn from_text(text: &str) -> Result<Self> {
        let mut target = Self::Bone;
        target.select(parse_choice(text, target.names())?);
        Ok(target)
    }
}

pub(super) fn parse_choice(text: &str, names: &[&str]) -> Result<usize> {
    find_by_name("choice", text.trim(), names.iter().copied())
}

impl Value for CollisionFilter {
    fn to_text(&self) -> String {
        preset_name(*self).map_or_else(|| list_text([self.layer, self.mask]), str::to_owned)
    }

    fn from_text(text: &str) -> Result<Self> {
        if text.trim().starts_with(char::is_alphabetic) {
            return Self::preset(text.trim());
        }
        parse_list(text, 2).map(|bits| Self::new(bits[0], bits[1]))
    }
}

/// The name of a filter that is one of the presets.
pub(super) fn preset_name(filter: CollisionFilter) -> Option<&'static str> {
    CollisionFilter::PRESETS.iter().find(|preset| preset.1 == filter).map(|preset| preset.0)
}
