//! A level from a file of meshes.

use std::path::Path;
use std::sync::Arc;

use super::LevelPiece;
use crate::character::Scenery;
use crate::error::Result;
use crate::io::TriangleMesh;

impl LevelPiece {
    /// Every mesh of a glTF, OBJ, FBX or STL file, where its nodes put it. Both sides of each triangle are solid, so
    /// winding and mirrored nodes make no difference. Pictures and bakes use the materials of a glTF or FBX file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let TriangleMesh { vertices, triangles } = TriangleMesh::read(path.as_ref())?;
        let mut piece = Self::mesh(vertices, triangles).map_err(|error| error.in_file(&path))?;
        piece.scenery = Some(Arc::new(Scenery::load(path.as_ref())));
        Ok(piece)
    }
}
