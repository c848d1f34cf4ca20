//! A level's meshes with their materials, from glTF or FBX.

use std::path::Path;

use super::primitives::MeshBuilder;
use crate::character::{Mesh, Scenery};
use crate::error::Result;
use crate::io::extension_of;
use crate::io::gltf::{Gltf, NodeTree};

impl Scenery {
    /// It has no meshes if the file says nothing of colour. Its look changes no physics, so a fault is a warning.
    pub(crate) fn load(path: &Path) -> Self {
        let read = match extension_of(path).as_str() {
            "obj" | "stl" => Ok(Self::default()),
            #[cfg(feature = "fbx")]
            "fbx" => super::fbx::read_scenery(path),
            _ => Gltf::open(path).and_then(|gltf| Self::of_gltf(&gltf)),
        };
        let mut scenery = read.unwrap_or_else(|error| Self {
            warnings: vec![format!("{error}; the level is drawn without its materials")],
            ..Self::default()
        });
        if !scenery.is_coloured() {
            scenery.meshes = Vec::new();
        }
        scenery.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        scenery
    }

    fn of_gltf(gltf: &Gltf) -> Result<Self> {
        let tree = NodeTree::new(&gltf.document)?;
        let (placed, mut builder, mut scenery) = (tree.placed(), MeshBuilder::new(gltf), Self::default());
        for &index in tree.order.iter().filter(|&&index| tree.shown[index]) {
            let node = &gltf.document.nodes[index];
            let Some(source) = node.mesh else { continue };
            let name = node.name.clone().unwrap_or_else(|| format!("mesh_{index}"));
            let mut mesh = Mesh { name, ..Mesh::default() };
            builder.fill(&mut mesh, node, gltf.primitives_with_shading(source.value())?);
            scenery.add(mesh, placed[index]);
        }
        [scenery.warnings, scenery.left_out] = builder.finish();
        Ok(scenery)
    }
}
