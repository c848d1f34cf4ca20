//! The values that a joint's keys take: frames, drives, limits and freedoms.

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::numbers::{NotNegative, Share, Span, Switch, Vector, reread};
use super::tables::Keyed;
use crate::geometry::Pose;
use crate::rig::{Drive, LimitResponse, Motion, Spring};

pub(super) const RADIANS_IN_A_DEGREE: f32 = std::f32::consts::PI / 180.0;

pub(super) fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Frame {
    position: Option<Vector>,
    /// Degrees about X, then Y, then Z.
    rotation: Option<Vector>,
}

impl Frame {
    pub(super) fn apply(table: Option<Keyed<Self>>, pose: &mut Pose) {
        let Some(Keyed(table)) = table else { return };
        set(&mut pose.position, table.position.map(Vector::single));
        set(&mut pose.rotation, table.rotation.map(Vector::turn));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DriveTable {
    stiffness: Option<NotNegative>,
    damping: Option<NotNegative>,
    max_force: Option<Switch<NotNegative>>,
}

impl DriveTable {
    pub(super) fn apply(table: Option<Keyed<Self>>, drive: &mut Drive) {
        let Some(Keyed(table)) = table else { return };
        set(&mut drive.spring.stiffness, table.stiffness.map(f32::from));
        set(&mut drive.spring.damping, table.damping.map(f32::from));
        set(&mut drive.max_force, table.max_force.map(|force| force.0.map(f32::from)));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LimitTable {
    soft: Option<Switch<Keyed<SpringTable>>>,
    restitution: Option<Share>,
    bounce_threshold: Option<NotNegative>,
    active_ratio: Option<Share>,
}

impl LimitTable {
    /// `unit` takes the file's lengths or angles to the engine's.
    pub(super) fn apply(table: Option<Keyed<Self>>, limit: &mut LimitResponse, unit: f32) {
        let Some(Keyed(table)) = table else { return };
        let spring = |Keyed(soft): Keyed<SpringTable>| Spring::new(soft.stiffness.0, soft.damping.0);
        set(&mut limit.soft, table.soft.map(|soft| soft.0.map(spring)));
        set(&mut limit.restitution, table.restitution.map(f32::from));
        set(&mut limit.bounce_threshold, table.bounce_threshold.map(|speed| speed.0 * unit));
        set(&mut limit.active_ratio, table.active_ratio.map(f32::from));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SpringTable {
    stiffness: NotNegative,
    damping: NotNegative,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ToleranceTable {
    pub(super) linear: NotNegative,
    pub(super) angular: NotNegative,
}

/// `"locked"`, `"free"`, or how far an axis may go either way, in the file's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Freedom(pub(super) Motion);

impl Freedom {
    pub(super) fn motion(self, unit: f32) -> Motion {
        match self.0 {
            Motion::Limited(extent) => Motion::Limited(extent * unit),
            other => other,
        }
    }
}

impl<'de> Deserialize<'de> for Freedom {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Twist {
    AboutCentre(Freedom),
    Between(Span),
}

impl<'de> Deserialize<'de> for Twist {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            range @ Value::Array(_) => reread(range).map(Self::Between),
            other => reread(other).map(Self::AboutCentre),
        }
    }
}
