//! Levels: static triangles from glTF files, heightfields and primitives, in a bounding volume hierarchy.
//!
//! ```
//! use throng::glam::{DVec3, Vec3};
//! use throng::level::{Level, LevelPiece};
//!
//! let mut stairs = LevelPiece::stairs(Vec3::new(2.0, 1.0, 3.0), 5)?;
//! stairs.position = DVec3::new(10.0, 0.0, 0.0);
//! let level = Level::new(vec![stairs])?;
//! assert!((level.height_at(10.0, 0.0).unwrap() - 0.6).abs() < 1e-5);
//! # Ok::<(), throng::Error>(())
//! ```

mod bvh;
mod edges;
mod heightfield;
mod inside;
mod piece;
mod primitives;
mod ray;
mod read;
mod route;
mod triangles;

use std::sync::Arc;

pub(crate) use self::{bvh::LEAF, piece::Backing, route::WALKABLE, triangles::UNIT};

use glam::DVec3;

pub use heightfield::{Heightfield, Hills};
pub(crate) use inside::Interior;
pub use piece::LevelPiece;
pub use ray::LevelHit;

use crate::error::Result;
use bvh::Bvh;
use triangles::Triangle;

/// Pieces of static geometry, ready to collide with. Clones share its data.
#[derive(Clone)]
pub struct Level(Arc<Built>);

pub(crate) struct Built {
    pieces: Vec<LevelPiece>,
    /// The place in the scene, in whole metres, that the triangles' corners count from.
    pub(crate) origin: DVec3,
    /// In the order of the hierarchy's leaves.
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) bvh: Bvh,
}

impl Level {
    /// Places the pieces and builds the hierarchy. Triangles that have no area, or repeat another, are left out.
    /// A level may be up to 4 km across.
    pub fn new(pieces: Vec<LevelPiece>) -> Result<Self> {
        let (origin, mut triangles) = triangles::place(&pieces)?;
        edges::join(&mut triangles);
        let bvh = Bvh::sorting(&mut triangles);
        Ok(Self(Arc::new(Built { pieces, origin, triangles, bvh })))
    }

    pub(crate) fn built(&self) -> &Built {
        &self.0
    }

    /// What it was made of.
    pub fn pieces(&self) -> &[LevelPiece] {
        &self.0.pieces
    }

    /// The number of triangles that things collide with.
    pub fn triangle_count(&self) -> usize {
        self.0.triangles.len()
    }

    /// The lowest and highest corner of the box round it.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.0.bvh.bounds.map(|corner| self.0.origin + corner.as_dvec3() * UNIT)
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Level").field("pieces", &self.0.pieces).finish_non_exhaustive()
    }
}
