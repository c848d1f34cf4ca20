//! The keys that say where controlled characters go, and what their hands hold.

use serde::{Deserialize, Deserializer};
use toml::Value;

use super::conflicts::{Conflict, first_conflict};
use super::event::GroupRef;
use super::values::{Vector, reread};

/// The keys of a crowd or of an event.
#[derive(Clone, Copy)]
pub(crate) struct Steering<'a> {
    pub goal: Option<Vector>,
    pub route: Option<&'a [Vector]>,
    pub flee: Option<Vector>,
    pub chase: Option<&'a GroupRef>,
}

impl Steering<'_> {
    fn given(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("goal", self.goal.is_some()),
            ("route", self.route.is_some()),
            ("flee", self.flee.is_some()),
            ("chase", self.chase.is_some()),
        ];
        keys.into_iter().filter(|key| key.1).map(|key| key.0)
    }

    /// The one that is given.
    pub(crate) fn key(&self) -> Option<&'static str> {
        self.given().next()
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        let second =
            self.given().nth(1).map(|key| (key, "give only one of `goal`, `route`, `flee` and `chase`"));
        second.or(first_conflict([("route", self.route.is_some_and(<[Vector]>::is_empty), "has no points")]))
    }
}

/// A hand's bone, or `{ bone, point, to }`.
#[derive(Clone, Debug)]
pub(crate) struct Grip(pub GripKeys);

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GripKeys {
    pub bone: String,
    pub point: Option<Vector>,
    /// The other end of a rail.
    pub to: Option<Vector>,
}

impl<'de> Deserialize<'de> for Grip {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            table @ Value::Table(_) => reread(table).map(Self),
            other => reread(other).map(|bone| Self(GripKeys { bone, point: None, to: None })),
        }
    }
}
