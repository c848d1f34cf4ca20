//! A level from a file of meshes.

use std::path::Path;

use super::LevelPiece;
use crate::error::Result;
use crate::io::TriangleMesh;

impl LevelPiece {
    /// Every mesh of a glTF, OBJ, FBX or STL file, where its nodes put it. Both sides of each triangle are solid, so
    /// winding and mirrored nodes make no difference.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let TriangleMesh { vertices, triangles } = TriangleMesh::read(path.as_ref())?;
        Self::mesh(vertices, triangles).map_err(|error| error.in_file(path))
    }
}
