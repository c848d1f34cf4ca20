//! The keys of a collider.

use serde::Deserialize;

use super::conflicts::{Conflict, first_conflict};
use super::keys::{Key, keys_of};
use super::overrides::{HasProperties, WithProperties};
use super::tables::TableOnly;
use super::values::{NotNegative, OneOrEach, Positive, Vector};
use crate::geometry::{Pose, Shape};
use crate::rig::Collider;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum ShapeName {
    Sphere,
    Capsule,
    Box,
    Cylinder,
    Hull,
}

/// Copies, each moved from the last in the frame of the prop or bone.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    pub count: usize,
    #[serde(default)]
    pub position: Vector,
    #[serde(default)]
    pub rotation: Vector,
}

/// A collider of a prop or of a crowd's body.
pub(crate) type ColliderTable = WithProperties<ColliderKeys>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ColliderKeys {
    pub shape: Option<ShapeName>,
    pub radius: Option<Positive>,
    pub length: Option<NotNegative>,
    pub size: Option<OneOrEach<Positive, 3>>,
    pub points: Vec<Vector>,
    pub position: Vector,
    pub rotation: Vector,
    pub repeat: Option<TableOnly<Repeat>>,
    pub piece: Option<String>,
}

impl HasProperties for ColliderKeys {
    fn property_keys() -> Vec<Key> {
        keys_of(Collider::new(Shape::Sphere { radius: 1.0 }, Pose::IDENTITY).properties())
    }
}

impl ColliderTable {
    /// As given, or else the shape that its other keys describe.
    pub(crate) fn shape_name(&self) -> ShapeName {
        self.shape.unwrap_or(match (self.points.is_empty(), self.length, self.radius) {
            (false, ..) => ShapeName::Hull,
            (_, Some(_), _) => ShapeName::Capsule,
            (_, _, Some(_)) => ShapeName::Sphere,
            _ => ShapeName::Box,
        })
    }

    pub(crate) fn conflict(&self) -> Option<Conflict> {
        use ShapeName::{Box, Capsule, Cylinder, Hull, Sphere};
        let is = |shapes: &[ShapeName]| shapes.contains(&self.shape_name());
        let stays = |TableOnly(repeat): TableOnly<Repeat>| {
            [repeat.position, repeat.rotation] == [Vector::default(); 2]
        };
        first_conflict([
            (
                "radius",
                self.radius.is_some() && !is(&[Sphere, Capsule, Cylinder]),
                "would be ignored: only a sphere, capsule or cylinder has one",
            ),
            (
                "length",
                self.length.is_some() && !is(&[Capsule, Cylinder]),
                "would be ignored: only a capsule or cylinder has one",
            ),
            ("size", self.size.is_some() && !is(&[Box]), "would be ignored: only a box has one"),
            ("points", !self.points.is_empty() && !is(&[Hull]), "would be ignored: only a hull has them"),
            (
                "shape",
                self.points.is_empty() && is(&[Hull]),
                "needs `points`, a list of at least four [x, y, z]",
            ),
            (
                "repeat",
                self.repeat.is_some_and(stays),
                "needs a `position` or `rotation` to set its copies apart",
            ),
        ])
    }
}
