//! `[[camera]]`: where pictures and films are taken from.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::conflicts::{Conflict, first_conflict};
use super::tables::tables;
use super::values::{Finite, NotNegative, Positive, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum CameraKind {
    Fixed,
    Orbit,
    Follow,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CameraTable {
    pub at: NotNegative,
    pub kind: Option<CameraKind>,
    pub position: Option<Vector>,
    pub target: Option<Vector>,
    pub degrees_per_second: Option<Finite>,
    pub ragdoll: Option<u64>,
    pub offset: Option<Vector>,
    pub field_of_view: Option<Positive>,
}

impl CameraTable {
    pub(crate) fn kind(&self) -> CameraKind {
        let stands = self.position.or(self.target).is_some();
        self.kind.unwrap_or(if stands { CameraKind::Fixed } else { CameraKind::Follow })
    }

    pub(crate) fn conflict(&self, earlier: Option<&Self>) -> Option<Conflict> {
        const FOLLOWS: &str = "would be ignored: a camera that follows is placed by its `offset`";
        const STANDS: &str = "would be ignored: the camera's `kind` is not \"follow\"";
        let follows = self.kind() == CameraKind::Follow;
        let lens = self.field_of_view.map(f32::from);
        first_conflict([
            (
                "at",
                earlier.is_some_and(|earlier| earlier.at.0 >= self.at.0),
                "must be later than the last camera's",
            ),
            ("position", follows && self.position.is_some(), FOLLOWS),
            ("target", follows && self.target.is_some(), FOLLOWS),
            (
                "target",
                self.target.is_some() && self.target == self.position,
                "is the camera's own `position`",
            ),
            ("ragdoll", !follows && self.ragdoll.is_some(), STANDS),
            ("offset", !follows && self.offset.is_some(), STANDS),
            ("offset", self.offset == Some(Vector::default()), "would put the camera at what it looks at"),
            (
                "degrees_per_second",
                self.kind() != CameraKind::Orbit && self.degrees_per_second.is_some(),
                "would be ignored: the camera's `kind` is not \"orbit\"",
            ),
            (
                "field_of_view",
                lens.is_some_and(|lens| !(1.0..=160.0).contains(&lens)),
                "must be from 1 to 160 degrees",
            ),
        ])
    }
}

/// Reads `[camera]` or `[[camera]]`, so that `--set camera.kind=orbit` works on a scene that has none.
pub(crate) fn cameras<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<CameraTable>, D::Error> {
    struct OneOrList;

    impl<'de> Visitor<'de> for OneOrList {
        type Value = Vec<CameraTable>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a table of keys, or a list of them")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
            CameraTable::deserialize(MapAccessDeserializer::new(map)).map(|only| vec![only])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            tables(SeqAccessDeserializer::new(list))
        }
    }

    deserializer.deserialize_any(OneOrList)
}
