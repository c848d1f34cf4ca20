//! The values that only a joint's keys take.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::values::{NotNegative, Vector, reread};
use crate::rig::Motion;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Frame {
    pub position: Option<Vector>,
    /// Degrees about X, then Y, then Z.
    pub rotation: Option<Vector>,
}

/// `"locked"`, `"free"`, or how far an axis may go either way, in the file's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AxisLimit(pub Motion);

impl<'de> Deserialize<'de> for AxisLimit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(word) if word == "locked" => Ok(Self(Motion::Locked)),
            Value::String(word) if word == "free" => Ok(Self(Motion::Free)),
            number @ (Value::Integer(_) | Value::Float(_)) => {
                reread(number).map(|NotNegative(extent)| Self(Motion::Limited(extent)))
            }
            other => {
                Err(D::Error::custom(format!("is {other}, and must be \"locked\", \"free\" or a number")))
            }
        }
    }
}
