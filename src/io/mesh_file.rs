//! The bare triangles of a file.

use std::path::Path;

use glam::{Affine3A, Vec3};

use super::gltf::{Gltf, NodeTree, place};
use super::{extension_of, obj, read_bytes, stl};
use crate::error::{Error, Result, check_range};

/// Of vertices, and of triangles.
pub(super) const MAX_ELEMENTS: usize = 24_000_000;

#[derive(Clone, Default)]
pub(crate) struct TriangleMesh {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl TriangleMesh {
    pub(crate) const EXTENSIONS: [&str; 5] = ["glb", "gltf", "obj", "stl", "fbx"];

    /// All of a file's meshes, where its nodes put them. One with another extension is read as glTF.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mesh = match extension_of(path).as_str() {
            "obj" => obj::parse(&String::from_utf8_lossy(&read_bytes(path)?)),
            "stl" => stl::parse(&read_bytes(path)?),
            #[cfg(feature = "fbx")]
            "fbx" => super::fbx::triangles(path),
            #[cfg(not(feature = "fbx"))]
            "fbx" => Err(Error::input("is FBX, and this build of throng lacks the `fbx` feature")),
            _ => Self::of_gltf(&Gltf::open(path)?),
        };
        mesh.map_err(|error| error.in_file(path))
    }

    fn of_gltf(gltf: &Gltf) -> Result<Self> {
        let tree = NodeTree::new(&gltf.document)?;
        let (placed, mut whole) = (tree.placed(), Self::default());
        for &index in &tree.order {
            let node = &gltf.document.nodes[index];
            let Some(mesh) = node.mesh.filter(|_| tree.shown[index]) else { continue };
            let at_node = |error: Error| error.at(place("node", index, node.name.as_deref()));
            for primitive in gltf.primitives(mesh.value()).map_err(at_node)? {
                whole.append(placed[index], &primitive.positions, &primitive.triangles).map_err(at_node)?;
            }
        }
        Ok(whole)
    }

    pub(crate) fn append(
        &mut self,
        place: Affine3A,
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
    ) -> Result<()> {
        let first = self.vertices.len();
        check_range("the number of vertices", first + vertices.len(), 0..=MAX_ELEMENTS)?;
        check_range("the number of triangles", self.triangles.len() + triangles.len(), 0..=MAX_ELEMENTS)?;
        self.vertices.extend(vertices.iter().map(|&vertex| place.transform_point3(vertex)));
        if !self.vertices[first..].iter().all(|vertex| vertex.is_finite()) {
            return Err(Error::input("its transform puts a vertex at infinity"));
        }
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first as u32 + corner)));
        Ok(())
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|corners| corners.map(|corner| self.vertices[corner as usize]))
    }
}
