//! `[[level]]` tables, and standing things on the level that they make.

use std::path::Path;

use glam::{DVec3, Vec3};
use serde::Deserialize;

use super::Scene;
use super::cast::{extension_of, resolve};
use super::document::Entry;
use super::joint_parts::set;
use super::numbers::{Each, Exactly, Finite, NotNegative, Positive, Vector};
use super::surface::table_with_surface;
use super::wording::first_fault;
use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::level::{Heightfield, Hills, Level, LevelPiece};
use crate::rig::Rig;
use crate::sim::Spawn;

/// Metres: the rise of a step in a house.
const USUAL_RISE: f32 = 0.18;
const USUAL_TERRAIN: Vec3 = Vec3::new(40.0, 3.0, 40.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LevelShape {
    #[default]
    Box,
    Wall,
    Ramp,
    Stairs,
    Hills,
}

table_with_surface! {
    LevelTable {
        file: Option<String>,
        shape: Option<LevelShape>,
        size: Option<Exactly<NotNegative, 3>>,
        steps: Option<u32>,
        hills: Option<Positive>,
        cells: Option<Each<u32, 2>>,
        seed: Option<u64>,
        position: Vector,
        rotation: Vector,
        scale: Option<Each<Finite, 3>>,
    }
}

impl LevelTable {
    fn is_picture(&self) -> bool {
        self.file.as_ref().is_some_and(|file| extension_of(Path::new(file)) == "png")
    }

    fn fault(&self) -> Option<(&'static str, &'static str)> {
        const ONLY_HILLS: &str = "would be ignored: only `shape = \"hills\"` uses it";
        let is = |shape: LevelShape| self.shape == Some(shape);
        first_fault([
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

    fn size_or(&self, usual: Vec3) -> Vec3 {
        self.size.map_or(usual, |size| size.0.map(f32::from).into())
    }

    fn piece(&self, scene: &Scene, entry: &Entry<'_>) -> Result<LevelPiece> {
        entry.refuse(self.fault())?;
        let mut piece = match &self.file {
            Some(file) => self.read(&resolve(file, scene.document.folder()), entry)?,
            None => self.generate(scene.file.seed).map_err(|error| entry.whole(error))?,
        };
        piece.position = self.position.0;
        piece.rotation = self.rotation.turn();
        set(&mut piece.scale, self.scale.map(|scale| scale.0.map(f32::from).into()));
        self.surface().apply(&mut piece.material, &mut piece.filter);
        piece.validate().map_err(|error| entry.whole(error))?;
        Ok(piece)
    }

    fn read(&self, path: &Path, entry: &Entry<'_>) -> Result<LevelPiece> {
        let in_file = |error: Error| entry.key("file", error);
        match extension_of(path).as_str() {
            "glb" | "gltf" => LevelPiece::load(path).map_err(in_file),
            "png" => LevelPiece::heightfield(
                &Heightfield::load(path).map_err(in_file)?,
                self.size_or(USUAL_TERRAIN),
            )
            .map_err(|error| entry.key("size", error)),
            _ => {
                Err(in_file(Error::input("is not a .glb or .gltf mesh, or a .png of heights").in_file(path)))
            }
        }
    }

    fn generate(&self, scene_seed: u64) -> Result<LevelPiece> {
        let flight = self.size_or(Vec3::new(2.0, 1.8, 3.0));
        match self.shape.unwrap_or_default() {
            LevelShape::Box => LevelPiece::cuboid(self.size_or(Vec3::ONE)),
            LevelShape::Wall => LevelPiece::wall(self.size_or(Vec3::new(4.0, 2.5, 0.2))),
            LevelShape::Ramp => LevelPiece::ramp(flight),
            LevelShape::Stairs => LevelPiece::stairs(
                flight,
                self.steps.unwrap_or((flight.y / USUAL_RISE).round().max(1.0) as u32),
            ),
            LevelShape::Hills => {
                let mut hills = Hills { seed: self.seed.unwrap_or(scene_seed), ..Hills::default() };
                set(&mut hills.count, self.hills.map(f32::from));
                set(&mut hills.cells, self.cells.map(|cells| cells.0));
                LevelPiece::heightfield(&Heightfield::hills(&hills)?, self.size_or(USUAL_TERRAIN))
            }
        }
    }
}

/// All the scene's pieces as one level, if it has any.
pub(super) fn level_of(scene: &Scene) -> Result<Option<Level>> {
    let piece =
        |(index, table): (usize, &LevelTable)| table.piece(scene, &scene.document.entry("level", index));
    let pieces = scene.file.level.iter().enumerate().map(piece).collect::<Result<Vec<LevelPiece>>>()?;
    let level = (!pieces.is_empty()).then(|| Level::new(pieces));
    level.transpose().map_err(|error| scene.document.locate("level", error))
}

/// The value of `on_level`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OnLevel {
    /// Surfaces above this height, such as a roof, do not count.
    below: Option<Finite>,
}

/// What a crowd with `on_level` stands on.
#[derive(Clone, Copy)]
pub(super) struct Floor<'a> {
    pub(super) level: &'a Level,
    pub(super) has_ground: bool,
    pub(super) keys: OnLevel,
}

impl Floor<'_> {
    fn height_under(&self, point: DVec3) -> Option<f64> {
        let of_level = match self.keys.below {
            Some(Finite(below)) => {
                let [lowest, highest] = self.level.bounds().map(|corner| corner.y);
                let start = f64::from(below).min(highest + 1.0);
                let hit = self.level.cast_ray(point.with_y(start), Vec3::NEG_Y, start - lowest + 1.0);
                hit.map(|hit| start - hit.distance)
            }
            None => self.level.height_at(point.x, point.z),
        };
        of_level.into_iter().chain(self.has_ground.then_some(0.0)).reduce(f64::max)
    }

    /// The height under a spawn's origin, which is what a walking character follows.
    pub(super) fn under_origin(&self, spawn: &Spawn) -> Result<f64> {
        self.height_under(spawn.position).ok_or_else(|| nothing_under(spawn))
    }

    /// How far a spawn must rise for all its bodies to be `clearance` above the surface, so that on a slope no limb
    /// starts inside it.
    pub(super) fn lift(&self, spawn: &Spawn, rig: &Rig, clearance: f64) -> Result<f64> {
        let turned = Pose::new(Vec3::ZERO, spawn.rotation);
        let soles = rig.bodies.iter().filter(|body| !body.colliders.is_empty()).flat_map(|body| {
            let [low, high] = body.bounds_at(turned * body.rest);
            [low, low.with_x(high.x), low.with_z(high.z), high, low.midpoint(high)].map(|at| at.with_y(low.y))
        });
        let lifts = soles.filter_map(|sole| {
            let point = spawn.position + (sole * spawn.scale).as_dvec3();
            Some(self.height_under(point)? + clearance - point.y)
        });
        lifts.reduce(f64::max).ok_or_else(|| nothing_under(spawn))
    }
}

fn nothing_under(spawn: &Spawn) -> Error {
    let DVec3 { x, z, .. } = spawn.position;
    Error::input(format!(
        "it has `on_level`, and there is no level or ground under the member at x = {x:.2}, z = {z:.2}"
    ))
}
