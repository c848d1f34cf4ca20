//! The keys of a collider, of a prop or of a crowd's body.

use glam::Vec3;
use serde::Deserialize;

use super::document::Entry;
use super::joint_parts::set;
use super::numbers::{Each, NotNegative, Positive, Vector};
use super::surface::{Surface, table_with_surface};
use super::tables::Keyed;
use super::wording::first_fault;
use crate::error::{Result, check_range};
use crate::geometry::{CollisionFilter, Pose, Shape};
use crate::rig::{Collider, MAX_PARTS};

/// Metres: the side, length or diameter of a shape that gives none.
const USUAL_SIZE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShapeName {
    Sphere,
    Capsule,
    Box,
    Cylinder,
    Hull,
}

/// Copies, each moved from the last in the frame of the prop or bone.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    count: usize,
    #[serde(default)]
    position: Vector,
    #[serde(default)]
    rotation: Vector,
}

table_with_surface! {
    #[derive(PartialEq)]
    ColliderTable {
        shape: Option<ShapeName>,
        radius: Option<Positive>,
        length: Option<NotNegative>,
        size: Option<Each<Positive, 3>>,
        points: Vec<Vector>,
        position: Vector,
        rotation: Vector,
        repeat: Option<Keyed<Repeat>>,
        pub(super) piece: Option<String>,
        pub(super) density: Option<Positive>,
    }
}

impl ColliderTable {
    /// As given, or else the shape that its other keys describe.
    fn shape_name(&self) -> ShapeName {
        self.shape.unwrap_or(match (self.points.is_empty(), self.length, self.radius) {
            (false, ..) => ShapeName::Hull,
            (_, Some(_), _) => ShapeName::Capsule,
            (_, _, Some(_)) => ShapeName::Sphere,
            _ => ShapeName::Box,
        })
    }

    fn fault(&self) -> Option<(&'static str, &'static str)> {
        use ShapeName::{Box, Capsule, Cylinder, Hull, Sphere};
        let is = |shapes: &[ShapeName]| shapes.contains(&self.shape_name());
        let stays =
            |Keyed(repeat): Keyed<Repeat>| [repeat.position, repeat.rotation] == [Vector::default(); 2];
        first_fault([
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

    fn shape(&self) -> Result<Shape> {
        let radius = self.radius.map_or(0.5 * USUAL_SIZE, f32::from);
        let half_length = 0.5 * self.length.map_or(USUAL_SIZE, f32::from);
        let size = self.size.map_or(Vec3::splat(USUAL_SIZE), |size| size.0.map(f32::from).into());
        Ok(match self.shape_name() {
            ShapeName::Sphere => Shape::Sphere { radius },
            ShapeName::Capsule => Shape::Capsule { half_length, radius },
            ShapeName::Box => Shape::Box { half_extents: 0.5 * size },
            ShapeName::Cylinder => Shape::Cylinder { half_length, radius },
            ShapeName::Hull => {
                Shape::hull(&self.points.iter().map(|point| point.single()).collect::<Vec<Vec3>>())?
            }
        })
    }

    /// The collider and its copies. Its own keys are laid over its owner's, and those over `filter`.
    pub(super) fn colliders(
        &self,
        filter: CollisionFilter,
        owner: Surface,
        entry: &Entry<'_>,
    ) -> Result<Vec<Collider>> {
        entry.refuse(self.fault())?;
        let shape = self.shape().map_err(|error| entry.key("points", error))?;
        let mut first = Collider {
            filter,
            ..Collider::new(shape, Pose::new(self.position.single(), self.rotation.turn()))
        };
        set(&mut first.density, self.density.map(f32::from));
        for surface in [owner, self.surface()] {
            surface.apply(&mut first.material, &mut first.filter);
        }
        first.validate().map_err(|error| entry.whole(error))?;
        let Some(Keyed(repeat)) = self.repeat else { return Ok(vec![first]) };
        check_range("it", repeat.count, 1..=MAX_PARTS).map_err(|error| entry.key("repeat.count", error))?;
        let step = Pose::new(repeat.position.single(), repeat.rotation.turn());
        let next = |last: &Collider| {
            let pose = step * last.pose;
            Some(Collider { pose: Pose::new(pose.position, pose.rotation.normalize()), ..last.clone() })
        };
        Ok(std::iter::successors(Some(first), next).take(repeat.count).collect())
    }
}
