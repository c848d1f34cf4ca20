//! Reads tables that have keys from the rig's property table besides their own.
//!
//! Serde cannot both flatten a struct and refuse unknown keys, so [`Splitter`] takes the properties out of the table
//! as the derived code reads it.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use toml::Value;

use super::joint_values::{AxisLimit, Frame};
use super::keys::{Key, KeyKind};
use super::layers::Layers;
use super::tables::TableOnly;
use super::values::{
    Finite, Fraction, Interval, NotNegative, Positive, Vector, one_or_each, or_false, reread, reread_with,
};
use crate::error::check_range;
use crate::geometry::CollisionFilter;
use crate::rig::Motion;

/// The value of one key, in the units of the file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Setting {
    Flag(bool),
    /// A count, or a bit for each layer.
    Integer(u32),
    Number(f32),
    Numbers(Vec<f32>),
    Choice(usize),
    Frame(Frame),
    Motions(Vec<Motion>),
    Interval([f32; 2]),
    Filter(CollisionFilter),
    Table(Overrides),
    Tables(Vec<Overrides>),
    Off,
}

/// The properties that a table sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides(Vec<(&'static str, Setting)>);

impl Overrides {
    pub(crate) fn get(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|entry| entry.0)
    }
}

/// A table with the keys of `K` and some properties. It dereferences to `K`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WithProperties<K> {
    keys: K,
    pub properties: Overrides,
}

pub(crate) trait HasProperties {
    /// The keys that the table has besides the fields of `Self`.
    fn property_keys() -> Vec<Key>;
}

impl<K> Deref for WithProperties<K> {
    type Target = K;

    fn deref(&self) -> &K {
        &self.keys
    }
}

impl<'de, K: HasProperties + Deserialize<'de>> Deserialize<'de> for WithProperties<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TableVisitor(&K::property_keys(), PhantomData))
    }
}

struct TableVisitor<'a, K>(&'a [Key], PhantomData<K>);

impl<'de, K: Deserialize<'de>> Visitor<'de> for TableVisitor<'_, K> {
    type Value = WithProperties<K>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of keys")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let mut properties = Overrides::default();
        let keys = K::deserialize(Splitter { map, fields: &[], keys: self.0, found: &mut properties })?;
        Ok(WithProperties { keys, properties })
    }
}

/// Passes a struct's own fields through, and reads the other keys of the map into `found`.
struct Splitter<'a, A> {
    map: A,
    fields: &'static [&'static str],
    keys: &'a [Key],
    found: &'a mut Overrides,
}

impl<'de, A: MapAccess<'de>> Deserializer<'de> for Splitter<'_, A> {
    type Error = A::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        visitor.visit_map(Self { fields, ..self })
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Splitter<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        while let Some(name) = self.map.next_key_seed(KnownName(self.fields, self.keys))? {
            match self.keys.iter().find(|key| key.name == name) {
                Some(key) => self.found.0.push((name, self.map.next_value_seed(key)?)),
                None => return seed.deserialize(StrDeserializer::new(name)).map(Some),
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

/// Refuses an unknown key while it is being read, so that the error's path ends in it.
struct KnownName<'a>(&'static [&'static str], &'a [Key]);

impl<'de> DeserializeSeed<'de> for KnownName<'_> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        let typed = String::deserialize(deserializer)?;
        let known = || self.0.iter().copied().chain(self.1.iter().map(|key| key.name));
        known().find(|&name| name == typed).ok_or_else(|| {
            // In serde's own words, which `parse::messages` recognises.
            let known = known().collect::<Vec<&str>>().join("`, `");
            D::Error::custom(format!("unknown field `{typed}`, expected one of `{known}`"))
        })
    }
}

impl<'de> DeserializeSeed<'de> for &Key {
    type Value = Setting;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Setting, D::Error> {
        Ok(match &self.kind {
            KeyKind::Flag => Setting::Flag(bool::deserialize(value)?),
            KeyKind::Count => Setting::Integer(u32::deserialize(value)?),
            KeyKind::Number => Setting::Number(self.number(value)?),
            KeyKind::OptionalNumber => {
                or_false(value, |number| self.number(number))?.map_or(Setting::Off, Setting::Number)
            }
            KeyKind::ExactNumber => {
                let number = f32::deserialize(value)?;
                check_range(self.name, number, self.range.clone()).map_err(D::Error::custom)?;
                Setting::Number(number)
            }
            KeyKind::Pair => Setting::Numbers(one_or_each(value, 2, |number| self.number(number))?),
            KeyKind::Vector => Setting::Numbers(Vector::deserialize(value)?.as_vec3().to_array().into()),
            KeyKind::Choice(names) => {
                let typed = String::deserialize(value)?;
                let index = names.iter().position(|&name| name == typed);
                Setting::Choice(index.ok_or_else(|| D::Error::unknown_variant(&typed, names))?)
            }
            KeyKind::Frame => Setting::Frame(TableOnly::deserialize(value)?.0),
            KeyKind::Motions(axes) => Setting::Motions(one_or_each(value, *axes, motion)?),
            KeyKind::Twist => match Value::deserialize(value)? {
                range @ Value::Array(_) => reread(range).map(|Interval(range)| Setting::Interval(range))?,
                other => Setting::Motions(vec![reread_with(other, motion)?]),
            },
            KeyKind::FilterPreset => Setting::Filter(
                CollisionFilter::preset(&String::deserialize(value)?).map_err(D::Error::custom)?,
            ),
            KeyKind::Layers => Setting::Integer(Layers::deserialize(value)?.0),
            KeyKind::Table(keys) => Setting::Table(nested(value, keys)?),
            KeyKind::OptionalTable(keys) => {
                or_false(value, |table| nested(table, keys))?.map_or(Setting::Off, Setting::Table)
            }
            KeyKind::AxisTables(keys) => Setting::Tables(one_or_each(value, 3, |table| nested(table, keys))?),
        })
    }
}

impl Key {
    /// Checks the sign here, where the error has the key's line. Validating the rig checks the exact range.
    fn number<'de, D: Deserializer<'de>>(&self, value: D) -> Result<f32, D::Error> {
        match (*self.range.start(), *self.range.end()) {
            (0.0, 1.0) => Fraction::deserialize(value).map(f32::from),
            (0.0, _) => NotNegative::deserialize(value).map(f32::from),
            (0.0.., _) => Positive::deserialize(value).map(f32::from),
            _ => Finite::deserialize(value).map(f32::from),
        }
    }
}

fn motion(value: Value) -> Result<Motion, toml::de::Error> {
    AxisLimit::deserialize(value).map(|limit| limit.0)
}

/// A table that has only properties.
fn nested<'de, D: Deserializer<'de>>(table: D, keys: &[Key]) -> Result<Overrides, D::Error> {
    #[derive(Deserialize)]
    struct NoFields {}

    table.deserialize_map(TableVisitor::<NoFields>(keys, PhantomData)).map(|table| table.properties)
}
