//! A part's properties as a list of named values. One pass over a part both lists them and applies a change.

use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3};

use crate::geometry::Pose;
use crate::rig::properties::Unit;

const DEGREES_PER_RADIAN: f32 = 180.0 / std::f32::consts::PI;

/// Names a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) group: &'static str,
    /// Tells apart the members of like groups, such as the drives along X, Y and Z. It may be empty.
    pub(crate) prefix: &'static str,
    pub(crate) name: &'static str,
}

impl Key {
    pub(crate) fn label(&self) -> String {
        match self.prefix {
            "" => self.name.to_owned(),
            prefix => format!("{prefix} {}", self.name.to_lowercase()),
        }
    }
}

/// How a number is shown. The range and the step are in the units shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NumberFormat {
    pub(crate) symbol: &'static str,
    /// The value shown, divided by the value stored.
    factor: f32,
    pub(crate) range: [f32; 2],
    /// The least change for each point of a drag.
    pub(crate) step: f32,
    pub(crate) is_whole: bool,
}

impl NumberFormat {
    pub(super) const ANGLE: Self =
        Self { factor: DEGREES_PER_RADIAN, ..Self::new("°", [-360.0, 360.0], 0.5) };

    pub(crate) const fn new(symbol: &'static str, range: [f32; 2], step: f32) -> Self {
        Self { symbol, factor: 1.0, range, step, is_whole: false }
    }

    /// The format of a property with this unit and stored range.
    pub(super) fn of(unit: Unit, range: &RangeInclusive<f32>) -> Self {
        let bound = |stored: f32| unit.written_bound(stored).unwrap_or(unit.editor_limit.copysign(stored));
        let factor = if unit.is_angle { DEGREES_PER_RADIAN } else { 1.0 };
        Self { factor, ..Self::new(unit.symbol, [*range.start(), *range.end()].map(bound), unit.step) }
    }

    /// A whole length, for what is stored as half of it.
    pub(super) const fn doubled(self) -> Self {
        Self { factor: 2.0, ..self }
    }

    pub(crate) const fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }
}

const OFFSET: NumberFormat = NumberFormat::new("m", [-1e3, 1e3], 0.001);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Numbers(Vec<f32>, NumberFormat),
    Flag(bool),
    Choice(usize, &'static [&'static str]),
    /// A bit for each collision layer.
    Layers(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub(crate) key: Key,
    pub(crate) tip: &'static str,
    pub(crate) value: Value,
}

/// A new value, or one component of it, so that the other components can differ within a selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entry {
    Number { component: usize, value: f32 },
    Flag(bool),
    Choice(usize),
    Layer { bit: u32, is_on: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    pub(crate) key: Key,
    pub(crate) entry: Entry,
}

/// Each method lists one property, and applies `change` if it is for that property.
pub(super) struct Sheet {
    pub(super) group: &'static str,
    prefix: &'static str,
    change: Option<Change>,
    pub(super) fields: Vec<Field>,
}

/// A property's name and its tooltip.
pub(super) type Label = (&'static str, &'static str);

impl Sheet {
    pub(super) fn new(change: Option<Change>) -> Self {
        Self { group: "", prefix: "", change, fields: Vec::new() }
    }

    pub(super) fn with_prefix(&mut self, prefix: &'static str, add_fields: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.prefix, prefix);
        add_fields(self);
        self.prefix = outer;
    }

    fn list(&mut self, (name, tip): Label, value: Value) -> Option<Entry> {
        let key = Key { group: self.group, prefix: self.prefix, name };
        self.fields.push(Field { key, tip, value });
        self.change.filter(|change| change.key == key).map(|change| change.entry)
    }

    /// Whether one was changed.
    pub(super) fn numbers(&mut self, label: Label, format: NumberFormat, numbers: &mut [f32]) -> bool {
        let shown = numbers.iter().map(|number| number * format.factor).collect();
        match self.list(label, Value::Numbers(shown, format)) {
            Some(Entry::Number { component, value }) if component < numbers.len() => {
                numbers[component] = value.clamp(format.range[0], format.range[1]) / format.factor;
                true
            }
            _ => false,
        }
    }

    pub(super) fn number(&mut self, label: Label, format: NumberFormat, number: &mut f32) -> bool {
        self.numbers(label, format, std::slice::from_mut(number))
    }

    pub(super) fn count(&mut self, label: Label, range: [f32; 2], count: &mut u32) {
        let mut number = *count as f32;
        self.number(label, NumberFormat::new("", range, 0.05).whole(), &mut number);
        *count = number.round() as u32;
    }

    pub(super) fn vector(&mut self, label: Label, format: NumberFormat, vector: &mut Vec3) -> bool {
        self.numbers(label, format, vector.as_mut())
    }

    /// A position, and a rotation in degrees about X, then Y, then Z.
    pub(super) fn pose(&mut self, tip: &'static str, pose: &mut Pose) {
        self.vector(("Position", tip), OFFSET, &mut pose.position);
        let mut angles: [f32; 3] = pose.rotation.to_euler(EulerRot::XYZEx).into();
        if self.numbers(("Rotation", tip), NumberFormat::ANGLE, &mut angles) {
            pose.rotation = Quat::from_euler(EulerRot::XYZEx, angles[0], angles[1], angles[2]);
        }
    }

    pub(super) fn flag(&mut self, label: Label, flag: &mut bool) {
        if let Some(Entry::Flag(new)) = self.list(label, Value::Flag(*flag)) {
            *flag = new;
        }
    }

    /// A flag for whether there is a value at all. It gets `first` when it is turned on.
    pub(super) fn option<'a, T>(
        &mut self,
        label: Label,
        first: T,
        option: &'a mut Option<T>,
    ) -> Option<&'a mut T> {
        let mut is_on = option.is_some();
        self.flag(label, &mut is_on);
        *option = is_on.then(|| option.take().unwrap_or(first));
        option.as_mut()
    }

    /// The new choice, if it is another.
    pub(super) fn choice(
        &mut self,
        label: Label,
        names: &'static [&'static str],
        chosen: usize,
    ) -> Option<usize> {
        match self.list(label, Value::Choice(chosen, names)) {
            Some(Entry::Choice(new)) if new != chosen && new < names.len() => Some(new),
            _ => None,
        }
    }

    /// A choice among `values`, which `names` go with.
    pub(super) fn one_of<T: Copy + PartialEq>(
        &mut self,
        label: Label,
        names: &'static [&'static str],
        values: &[T],
        value: &mut T,
    ) {
        let chosen = values.iter().position(|known| known == value).unwrap_or(values.len());
        if let Some(&new) = self.choice(label, names, chosen).and_then(|new| values.get(new)) {
            *value = new;
        }
    }

    pub(super) fn layers(&mut self, label: Label, layers: &mut u32) {
        if let Some(Entry::Layer { bit, is_on }) = self.list(label, Value::Layers(*layers)) {
            *layers = *layers & !(1 << bit) | u32::from(is_on) << bit;
        }
    }
}
