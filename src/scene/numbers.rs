//! The numbers that scene keys take, each refused as it is read so that the error has its line.

use glam::{DVec3, EulerRot, Quat, Vec3};
use serde::{Deserialize, Deserializer, de::Error as _};

/// Far beyond any real setting, and small enough to square in 32 bits.
const LARGEST: f64 = 1e15;

macro_rules! bounded_numbers {
    ($($(#[$doc:meta])* $name:ident: $range:expr, $wanted:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(super) struct $name(pub(super) f32);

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
    Share: 0.0..=1.0, "from 0 to 1";
}

/// Exactly `N` items. Serde's own arrays would ignore any more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Exactly<T, const N: usize>(pub(super) [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong = |items: Vec<T>| D::Error::custom(format!("has {} items, and must have {N}", items.len()));
        Vec::deserialize(deserializer)?.try_into().map(Self).map_err(wrong)
    }
}

/// `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector(pub(super) DVec3);

impl Vector {
    pub(super) const FARTHEST: DVec3 = DVec3::splat(LARGEST);

    pub(super) fn single(self) -> Vec3 {
        self.0.as_vec3()
    }

    /// As degrees about X, then Y, then Z.
    pub(super) fn turn(self) -> Quat {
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

/// Reads a value again, once its kind has shown what it is meant for.
pub(super) fn reread<'de, T: Deserialize<'de>, E: serde::de::Error>(value: toml::Value) -> Result<T, E> {
    T::deserialize(value).map_err(|error| E::custom(error.message()))
}

/// A setting, or `false` for none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Switch<T>(pub(super) Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Switch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::Boolean(false) => Ok(Self(None)),
            // A table with all its defaults, where the setting is one.
            toml::Value::Boolean(true) => (T::deserialize(toml::Value::Table(toml::Table::new())))
                .map(|usual| Self(Some(usual)))
                .map_err(|_| D::Error::custom("is true, and must be a value, or false for none")),
            value => reread(value).map(|setting| Self(Some(setting))),
        }
    }
}

/// A list of at least one item, or one item alone. It is empty where its key is left out.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct OneOrMore<T>(pub(super) Vec<T>);

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(items) if items.is_empty() => {
                return Err(D::Error::custom("is an empty list; give it an item, or leave the key out"));
            }
            toml::Value::Array(items) => items,
            item => vec![item],
        };
        items.into_iter().map(reread).collect::<Result<_, _>>().map(Self)
    }
}

/// `N` items, or one that stands for them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Each<T, const N: usize>(pub(super) [T; N]);

impl<T: Default + Copy, const N: usize> Default for Each<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for Each<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match OneOrMore::<T>::deserialize(deserializer)?.0[..] {
            [all] => Ok(Self([all; N])),
            ref items => (items.try_into().map(Self))
                .map_err(|_| D::Error::custom(format!("has {} items, and must have 1 or {N}", items.len()))),
        }
    }
}

/// `[least, most]`, or one number for both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Span(pub(super) [f32; 2]);

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [Finite(least), Finite(most)] = Each::<Finite, 2>::deserialize(deserializer)?.0;
        if least > most {
            return Err(D::Error::custom(format!("its minimum, {least}, is above its maximum, {most}")));
        }
        Ok(Self([least, most]))
    }
}

/// A scale, which is one number: bodies and joints cannot be stretched along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct UniformScale(pub(super) f32);

impl Default for UniformScale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl<'de> Deserialize<'de> for UniformScale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [x, y, z] = Each::<Positive, 3>::deserialize(deserializer)?.0.map(|factor| factor.0);
        if x != y || y != z {
            return Err(D::Error::custom(format!(
                "is non-uniform ([{x}, {y}, {z}]), and a ragdoll's scale must be one number"
            )));
        }
        Ok(Self(x))
    }
}
