//! Turns `[[level]]` tables into a level.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::overrides::set;
use crate::error::{Error, Result};
use crate::io::{TriangleMesh, extension_of, resolve_path};
use crate::level::{Heightfield, Hills, Level, LevelPiece};
use crate::rig::properties::surface;
use crate::scene::parse::{Entry, Scene};
use crate::scene::schema::{LevelShape, LevelTable};

/// Metres: the rise of a step in a house.
const DEFAULT_RISE: f32 = 0.18;
const DEFAULT_TERRAIN: Vec3 = Vec3::new(40.0, 3.0, 40.0);

/// The meshes that have been read. Pieces of one file share its triangles and textures.
type Loaded = HashMap<PathBuf, LevelPiece>;

impl LevelTable {
    fn size_or(&self, default: Vec3) -> Vec3 {
        self.size.map_or(default, |size| size.0.map(f32::from).into())
    }

    fn piece(&self, scene: &Scene, entry: &Entry<'_>, loaded: &mut Loaded) -> Result<LevelPiece> {
        entry.refuse(self.conflict())?;
        let mut piece = match &self.file {
            Some(file) => self.read(&resolve_path(file, scene.document.folder()), entry, loaded)?,
            None => self.generate(scene.file.seed).map_err(|error| entry.whole(error))?,
        };
        piece.position = self.position.0;
        piece.rotation = self.rotation.as_rotation();
        set(&mut piece.scale, self.scale.map(|scale| scale.0.map(f32::from).into()));
        self.properties.apply(surface(&mut piece.material, &mut piece.filter));
        piece.validate().map_err(|error| entry.whole(error))?;
        Ok(piece)
    }

    fn read(&self, path: &Path, entry: &Entry<'_>, loaded: &mut Loaded) -> Result<LevelPiece> {
        let in_file = |error: Error| entry.key("file", error);
        match extension_of(path).as_str() {
            known if TriangleMesh::EXTENSIONS.contains(&known) => {
                let piece =
                    loaded.get(path).cloned().map_or_else(|| LevelPiece::load(path), Ok).map_err(in_file)?;
                Ok(loaded.entry(path.to_owned()).or_insert(piece).clone())
            }
            "png" => LevelPiece::heightfield(
                &Heightfield::load(path).map_err(in_file)?,
                self.size_or(DEFAULT_TERRAIN),
            )
            .map_err(|error| entry.key("size", error)),
            _ => Err(in_file(
                Error::input("is not a .glb, .gltf, .obj, .fbx or .stl mesh, or a .png of heights")
                    .in_file(path),
            )),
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
                self.steps.unwrap_or((flight.y / DEFAULT_RISE).round().max(1.0) as u32),
            ),
            LevelShape::Hills => {
                let mut hills = Hills { seed: self.seed.unwrap_or(scene_seed), ..Hills::default() };
                set(&mut hills.count, self.hills.map(f32::from));
                set(&mut hills.cells, self.cells.map(|cells| cells.0));
                LevelPiece::heightfield(&Heightfield::hills(&hills)?, self.size_or(DEFAULT_TERRAIN))
            }
        }
    }
}

/// All the scene's pieces as one level, if it has any.
pub(super) fn level_of(scene: &Scene) -> Result<Option<Level>> {
    let mut loaded = Loaded::new();
    let piece = |(index, table): (usize, &LevelTable)| {
        table.piece(scene, &scene.document.entry("level", index), &mut loaded)
    };
    let pieces = scene.file.level.iter().enumerate().map(piece).collect::<Result<Vec<LevelPiece>>>()?;
    let level = (!pieces.is_empty()).then(|| Level::new(pieces));
    level.transpose().map_err(|error| scene.document.locate("level", error))
}
