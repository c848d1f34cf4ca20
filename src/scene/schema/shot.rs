//! `[[shot]]`: one shot, or a seeded volley.

use serde::Deserialize;

use super::conflicts::{Conflict, first_conflict};
use super::values::{NotNegative, OneOrEach, Positive, Vector};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShotTable {
    pub at: NotNegative,
    pub origin: Vector,
    pub direction: Option<Vector>,
    pub target: Option<Vector>,
    pub range: Option<Positive>,
    pub radius: NotNegative,
    pub impulse: Option<NotNegative>,
    pub damage: Option<NotNegative>,
    pub shooter: Option<u32>,
    pub count: Option<u32>,
    pub duration: NotNegative,
    pub spread: NotNegative,
    pub scatter: OneOrEach<NotNegative, 3>,
}

impl ShotTable {
    pub(crate) fn count(&self) -> u32 {
        self.count.unwrap_or(1)
    }

    /// `can_hurt` is whether anything in the scene has health.
    pub(crate) fn conflict(&self, can_hurt: bool) -> Option<Conflict> {
        first_conflict([
            (
                "target",
                self.target.is_some() && self.direction.is_some(),
                "cannot be used with `direction`; give one",
            ),
            ("target", self.target == Some(self.origin), "is the same point as `origin`"),
            ("direction", self.direction == Some(Vector::default()), "has no length"),
            ("spread", self.spread.0 > 180.0, "is more than 180 degrees either way"),
            (
                "duration",
                self.duration.0 > 0.0 && self.count.is_none(),
                "would be ignored: it needs a `count` of shots",
            ),
            (
                "damage",
                self.damage.is_some_and(|damage| damage.0 > 0.0) && !can_hurt,
                "would be ignored: no crowd or prop has `health`",
            ),
        ])
    }
}
