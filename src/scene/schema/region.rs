//! Regions of space.

use serde::{Deserialize, Deserializer, de::Error as _};

use super::tables::TableOnly;
use super::values::{NotNegative, Vector};
use crate::sim::Region;

/// A ball or a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegionTable(pub Region);

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RegionKeys {
    pub position: Option<Vector>,
    pub radius: Option<NotNegative>,
    pub min: Option<Vector>,
    pub max: Option<Vector>,
}

impl<'de> Deserialize<'de> for RegionTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match TableOnly::<RegionKeys>::deserialize(deserializer)?.0 {
            RegionKeys { position, radius: Some(radius), min: None, max: None } => {
                Ok(Self(Region::Ball(position.unwrap_or_default().0, radius.0)))
            }
            RegionKeys { position: None, radius: None, min, max } if min.or(max).is_some() => {
                let (low, high) =
                    (min.map_or(-Vector::FARTHEST, |min| min.0), max.map_or(Vector::FARTHEST, |max| max.0));
                if low.cmpgt(high).any() {
                    return Err(D::Error::custom(format!(
                        "its minimum, {low}, is above its maximum, {high}"
                    )));
                }
                Ok(Self(Region::Box(low, high)))
            }
            _ => Err(D::Error::custom("must be a ball, { position, radius }, or a box, { min, max }")),
        }
    }
}
