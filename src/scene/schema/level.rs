//! `[[level]]`.

use std::path::Path;

use serde::Deserialize;

use super::conflicts::{Conflict, first_conflict};
use super::keys::{Key, surface_keys};
use super::overrides::{HasProperties, WithProperties};
use super::values::{Exactly, Finite, NotNegative, OneOrEach, Positive, Vector};
use crate::io::extension_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum LevelShape {
    #[default]
    Box,
    Wall,
    Ramp,
    Stairs,
    Hills,
}

/// One piece of the level.
pub(crate) type LevelTable = WithProperties<LevelKeys>;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LevelKeys {
    pub file: Option<String>,
    pub shape: Option<LevelShape>,
    pub size: Option<Exactly<NotNegative, 3>>,
    pub steps: Option<u32>,
    pub hills: Option<Positive>,
    pub cells: Option<OneOrEach<u32, 2>>,
    pub seed: Option<u64>,
    pub position: Vector,
    pub rotation: Vector,
    pub scale: Option<OneOrEach<Finite, 3>>,
}

impl HasProperties for LevelKeys {
    fn property_keys() -> Vec<Key> {
        surface_keys()
    }
}

impl LevelTable {
    fn is_picture(&self) -> bool {
        self.file.as_ref().is_some_and(|file| extension_of(Path::new(file)) == "png")
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        const ONLY_HILLS: &str = "would be ignored: only `shape = \"hills\"` uses it";
        let is = |shape: LevelShape| self.shape == Some(shape);
        first_conflict([
            ("shape", self.shape.is_some() && self.file.is_some(), "cannot be used with `file`; give one"),
            (
                "size",
                self.size.is_some() && self.file.is_some() && !self.is_picture(),
                "would be ignored: a mesh has its own size, which `scale` multiplies",
            ),
            (
                "steps",
                self.steps.is_some() && !is(LevelShape::Stairs),
                "would be ignored: only `shape = \"stairs\"` uses it",
            ),
            ("hills", self.hills.is_some() && !is(LevelShape::Hills), ONLY_HILLS),
            ("cells", self.cells.is_some() && !is(LevelShape::Hills), ONLY_HILLS),
            ("seed", self.seed.is_some() && !is(LevelShape::Hills), ONLY_HILLS),
            (
                "scale",
                self.scale.is_some_and(|scale| scale.0.iter().any(|factor| factor.0 == 0.0)),
                "has a 0, which would flatten the piece",
            ),
        ])
    }
}
