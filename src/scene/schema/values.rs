//! The types of value that scene keys take. Each is checked as it is read, so that an error has its line.

use glam::{DVec3, EulerRot, Quat, Vec3};
use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

/// Far beyond any real setting, and small enough to square in 32 bits.
const LARGEST: f64 = 1e15;

macro_rules! bounded_numbers {
    ($($(#[$doc:meta])* $name:ident: $range:expr, $wanted:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct $name(pub(crate) f32);

        impl From<$name> for f32 {
            fn from(number: $name) -> Self {
                number.0
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = f64::deserialize(deserializer)?;
                if ($range).contains(&number) {
                    Ok(Self(number as f32))
                } else {
                    Err(D::Error::custom(format!("is {number}, and must be {}", $wanted)))
                }
            }
        }
    )*};
}

bounded_numbers! {
    Finite: -LARGEST..=LARGEST, "a finite number of a sensible size";
    NotNegative: 0.0..=LARGEST, "finite and not negative";
    Positive: 1e-15..=LARGEST, "finite and above 0";
    Fraction: 0.0..=1.0, "from 0 to 1";
}

/// Exactly `N` items. Serde's own arrays would ignore any more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exactly<T, const N: usize>(pub(crate) [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong = |items: Vec<T>| D::Error::custom(format!("has {} items, and must have {N}", items.len()));
        Vec::deserialize(deserializer)?.try_into().map(Self).map_err(wrong)
    }
}

/// `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub(crate) DVec3);

impl Vector {
    pub(crate) const FARTHEST: DVec3 = DVec3::splat(LARGEST);

    pub(crate) fn as_vec3(self) -> Vec3 {
        self.0.as_vec3()
    }

    /// As degrees about X, then Y, then Z.
    pub(crate) fn as_rotation(self) -> Quat {
        let turn = (self.0 % 360.0).as_vec3().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, turn.z, turn.y, turn.x)
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let vector = DVec3::from(Exactly::<f64, 3>::deserialize(deserializer)?.0);
        if !vector.is_finite() || vector.abs().max_element() > LARGEST {
            return Err(D::Error::custom(format!(
                "is {vector}, and must be three finite numbers of a sensible size"
            )));
        }
        Ok(Self(vector))
    }
}

/// Deserializes a value that was first read untyped, to see which form it has.
pub(super) fn reread<'de, T: Deserialize<'de>, E: serde::de::Error>(value: Value) -> Result<T, E> {
    reread_with(value, T::deserialize)
}

pub(super) fn reread_with<T, E: serde::de::Error>(
    value: Value,
    read: impl FnOnce(Value) -> Result<T, toml::de::Error>,
) -> Result<T, E> {
    read(value).map_err(|error| E::custom(error.message()))
}

/// A setting, or `false` for none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrFalse<T>(pub(crate) Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrFalse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        or_false(deserializer, T::deserialize).map(Self)
    }
}

pub(super) fn or_false<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl FnOnce(Value) -> Result<T, toml::de::Error>,
) -> Result<Option<T>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Boolean(false) => Ok(None),
        // If the setting is a table, `true` stands for its defaults.
        Value::Boolean(true) => (read(Value::Table(toml::Table::new())).map(Some))
            .map_err(|_| D::Error::custom("is true, and must be a value, or false for none")),
        value => reread_with(value, read).map(Some),
    }
}

/// A list of at least one item, or one item alone. It is empty where its key is left out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OneOrMore<T>(pub(crate) Vec<T>);

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(deserializer)? {
            Value::Array(items) if items.is_empty() => {
                return Err(D::Error::custom("is an empty list; give it an item, or leave the key out"));
            }
            Value::Array(items) => items,
            item => vec![item],
        };
        items.into_iter().map(reread).collect::<Result<_, _>>().map(Self)
    }
}

/// `N` items, or one that is used for all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OneOrEach<T, const N: usize>(pub(crate) [T; N]);

impl<T: Default + Copy, const N: usize> Default for OneOrEach<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for OneOrEach<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_or_each(deserializer, N, T::deserialize)
            .map(|items| Self(std::array::from_fn(|index| items[index])))
    }
}

/// Returns exactly `count` items.
pub(super) fn one_or_each<'de, D: Deserializer<'de>, T: Clone>(
    deserializer: D,
    count: usize,
    read: impl Fn(Value) -> Result<T, toml::de::Error>,
) -> Result<Vec<T>, D::Error> {
    let values = OneOrMore::<Value>::deserialize(deserializer)?.0.into_iter();
    let items = values.map(|value| reread_with(value, &read)).collect::<Result<Vec<T>, D::Error>>()?;
    match items.len() {
        1 => Ok(vec![items[0].clone(); count]),
        found if found == count => Ok(items),
        found => Err(D::Error::custom(format!("has {found} items, and must have 1 or {count}"))),
    }
}

/// `[least, most]`, or one number for both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Interval(pub(crate) [f32; 2]);

impl<'de> Deserialize<'de> for Interval {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [Finite(least), Finite(most)] = OneOrEach::<Finite, 2>::deserialize(deserializer)?.0;
        if least > most {
            return Err(D::Error::custom(format!("its minimum, {least}, is above its maximum, {most}")));
        }
        Ok(Self([least, most]))
    }
}

/// A scale, which is one number: bodies and joints cannot be stretched along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UniformScale(pub(crate) f32);

impl Default for UniformScale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl<'de> Deserialize<'de> for UniformScale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [x, y, z] = OneOrEach::<Positive, 3>::deserialize(deserializer)?.0.map(|factor| factor.0);
        if x != y || y != z {
            return Err(D::Error::custom(format!(
                "is non-uniform ([{x}, {y}, {z}]), and a ragdoll's scale must be one number"
            )));
        }
        Ok(Self(x))
    }
}
