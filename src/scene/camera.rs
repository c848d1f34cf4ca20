//! `[[camera]]`: where pictures and films are taken from.

use glam::DVec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Scene;
use super::numbers::{Finite, NotNegative, Positive, Vector};
use super::tables::tables;
use super::wording::first_fault;
use crate::error::{Error, Result};

/// How fast an orbit turns unless it is told.
const DEGREES_PER_SECOND: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Fixed,
    Orbit,
    Follow,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CameraTable {
    at: NotNegative,
    kind: Option<Kind>,
    position: Option<Vector>,
    target: Option<Vector>,
    degrees_per_second: Option<Finite>,
    ragdoll: Option<u64>,
    offset: Option<Vector>,
    field_of_view: Option<Positive>,
}

/// How a camera moves. What is not given is found by framing the crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    /// It turns about the vertical through its target, in rad/s; a fixed one at 0.
    Stand { position: Option<DVec3>, target: Option<DVec3>, spin: f32 },
    /// One ragdoll or the whole crowd, with the eye at an offset from it.
    Follow { ragdoll: Option<usize>, offset: Option<DVec3> },
}

/// One of a scene's cameras.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraPlan {
    /// The time at which it takes over.
    pub(crate) at: f32,
    pub(crate) motion: Motion,
    /// In radians.
    pub(crate) field_of_view: Option<f32>,
}

impl Default for CameraPlan {
    fn default() -> Self {
        Self { at: 0.0, motion: Motion::Follow { ragdoll: None, offset: None }, field_of_view: None }
    }
}

impl CameraTable {
    fn kind(&self) -> Kind {
        let stands = self.position.or(self.target).is_some();
        self.kind.unwrap_or(if stands { Kind::Fixed } else { Kind::Follow })
    }

    fn fault(&self, earlier: Option<&Self>) -> Option<(&'static str, &'static str)> {
        const FOLLOWS: &str = "would be ignored: a camera that follows is placed by its `offset`";
        const STANDS: &str = "would be ignored: the camera's `kind` is not \"follow\"";
        let follows = self.kind() == Kind::Follow;
        let lens = self.field_of_view.map(f32::from);
        first_fault([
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
                self.kind() != Kind::Orbit && self.degrees_per_second.is_some(),
                "would be ignored: the camera's `kind` is not \"orbit\"",
            ),
            (
                "field_of_view",
                lens.is_some_and(|lens| !(1.0..=160.0).contains(&lens)),
                "must be from 1 to 160 degrees",
            ),
        ])
    }

    fn plan(&self) -> CameraPlan {
        let [position, target, offset] =
            [self.position, self.target, self.offset].map(|place| Some(place?.0));
        let turning = self.degrees_per_second.map_or(DEGREES_PER_SECOND, f32::from).to_radians();
        let motion = match self.kind() {
            Kind::Fixed => Motion::Stand { position, target, spin: 0.0 },
            Kind::Orbit => Motion::Stand { position, target, spin: turning },
            Kind::Follow => Motion::Follow { ragdoll: self.ragdoll.map(|number| number as usize), offset },
        };
        CameraPlan {
            at: self.at.0,
            motion,
            field_of_view: self.field_of_view.map(|lens| lens.0.to_radians()),
        }
    }
}

/// Reads `[camera]` or `[[camera]]`, so that `--set camera.kind=orbit` works on a scene that has none.
pub(super) fn cameras<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Vec<CameraTable>, D::Error> {
    struct OneOrList;

    impl<'de> Visitor<'de> for OneOrList {
        type Value = Vec<CameraTable>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a table of keys, or a list of them")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Self::Value, A::Error> {
            CameraTable::deserialize(MapAccessDeserializer::new(map)).map(|only| vec![only])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> std::result::Result<Self::Value, A::Error> {
            tables(SeqAccessDeserializer::new(list))
        }
    }

    deserializer.deserialize_any(OneOrList)
}

impl Scene {
    pub(super) fn check_cameras(&self) -> Result<()> {
        let cameras = &self.file.camera;
        (0..cameras.len()).try_for_each(|index| match cameras[index].fault(cameras[..index].last()) {
            Some((key, cause)) => Err(self.at_camera(index, key, Error::input(cause))),
            None => Ok(()),
        })
    }

    /// In order of time, for a world of this many ragdolls.
    pub(crate) fn cameras(&self, ragdolls: usize) -> Result<Vec<CameraPlan>> {
        let plan = |(index, camera): (usize, &CameraTable)| match camera.ragdoll {
            Some(number) if number >= ragdolls as u64 => {
                let cause = format!("is {number}, and the scene has {ragdolls} ragdolls, numbered from 0");
                Err(self.at_camera(index, "ragdoll", Error::input(cause)))
            }
            _ => Ok(camera.plan()),
        };
        self.file.camera.iter().enumerate().map(plan).collect()
    }

    fn at_camera(&self, index: usize, key: &str, error: Error) -> Error {
        match self.document.table.get("camera").is_some_and(toml::Value::is_array) {
            true => self.document.entry("camera", index).key(key, error),
            false => self.document.locate(&format!("camera.{key}"), error),
        }
    }
}
