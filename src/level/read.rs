//! A level from a glTF file.

use std::path::Path;

use glam::{Affine3A, Vec3};

use super::LevelPiece;
use crate::error::{Error, Result};
use crate::io::gltf::{Gltf, NodeTree, place};

impl LevelPiece {
    /// Every mesh in the scene that a glTF file opens with, where its nodes put it. Both sides of each triangle
    /// are solid, so winding and mirrored nodes make no difference.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(&Gltf::open(path)?).map_err(|error| error.in_file(path))
    }
}

fn read(gltf: &Gltf) -> Result<LevelPiece> {
    let tree = NodeTree::new(&gltf.document)?;
    let mut placed: Vec<Affine3A> = tree.local.clone();
    let (mut vertices, mut triangles): (Vec<Vec3>, Vec<[u32; 3]>) = Default::default();
    for &index in &tree.order {
        if let Some(parent) = tree.parents[index] {
            placed[index] = placed[parent] * tree.local[index];
        }
        let node = &gltf.document.nodes[index];
        let Some(mesh) = node.mesh.filter(|_| tree.shown[index]) else { continue };
        let at_node = |error: Error| error.at(place("node", index, node.name.as_deref()));
        for primitive in gltf.primitives(mesh.value()).map_err(at_node)? {
            let first = vertices.len();
            vertices.extend(primitive.positions.iter().map(|&vertex| placed[index].transform_point3(vertex)));
            if !vertices[first..].iter().all(|vertex| vertex.is_finite()) {
                return Err(at_node(Error::input("its transform puts a vertex at infinity")));
            }
            triangles.extend(
                primitive.triangles.iter().map(|corners| corners.map(|corner| first as u32 + corner)),
            );
        }
    }
    LevelPiece::mesh(vertices, triangles)
}
