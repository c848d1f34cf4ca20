//! Writes characters as glTF. Meshes are written once, and any number of skeletons can instance them.

mod clips;
mod materials;
mod meshes;

pub(crate) use clips::Animation;
use serde_json::{Value, json};

pub(crate) use self::materials::Materials;
pub(crate) use self::meshes::{add_mesh, add_triangles};
use super::{Character, Skeleton, Transform};
use crate::error::Result;
use crate::io::gltf::{GltfWriter, Use};

/// The meshes and skins of a character that have been written to a file.
pub(crate) struct WrittenMeshes {
    /// Each mesh's name and index, and what moves it.
    meshes: Vec<(String, usize, Mount)>,
    /// Each skin's bones, and the accessor of their inverse bind matrices.
    skins: Vec<(Vec<usize>, usize)>,
}

enum Mount {
    Bone(usize),
    Skin(usize),
}

/// Nodes that have their indices, and can still be changed. No other node may be added before [`Self::finish`].
pub(crate) struct Nodes {
    /// The index of the root node.
    pub(crate) top: usize,
    nodes: Vec<Value>,
}

impl WrittenMeshes {
    pub(crate) fn write(
        writer: &mut GltfWriter,
        materials: &mut Materials,
        character: &Character,
    ) -> Result<Self> {
        let rest = character.skeleton.rest_in_model_space();
        let mut written = Self { meshes: Vec::new(), skins: Vec::new() };
        let mut bindings = Vec::new();
        for mesh in character.meshes.iter().filter(|mesh| !mesh.triangles.is_empty()) {
            let mount = if mesh.rigid {
                Mount::Bone(mesh.bindings[0].0)
            } else if let Some(skin) = bindings.iter().position(|&other| other == &mesh.bindings) {
                Mount::Skin(skin)
            } else {
                let (bones, matrices): (Vec<usize>, Vec<glam::Mat4>) =
                    mesh.bindings.iter().map(|&(bone, matrix)| (bone, glam::Mat4::from(matrix))).unzip();
                written.skins.push((bones, writer.add_accessor(&matrices, Use::Data)?));
                bindings.push(&mesh.bindings);
                Mount::Skin(bindings.len() - 1)
            };
            written.meshes.push((mesh.name.clone(), add_mesh(writer, materials, mesh, &rest)?, mount));
        }
        // Without a skin, importers would not take the nodes for a skeleton.
        if written.skins.is_empty() && !rest.is_empty() {
            let inverse =
                |bone: &glam::Affine3A| Some(bone.inverse()).filter(|m| m.is_finite()).unwrap_or_default();
            let matrices: Vec<glam::Mat4> = rest.iter().map(|bone| inverse(bone).into()).collect();
            written.skins.push(((0..rest.len()).collect(), writer.add_accessor(&matrices, Use::Data)?));
        }
        Ok(written)
    }

    /// Adds a posed skeleton that instances the meshes, under a node with this name and transform.
    pub(crate) fn instantiate(
        &self,
        writer: &mut GltfWriter,
        (name, place): (&str, Transform),
        skeleton: &Skeleton,
        pose: &[Transform],
    ) -> Nodes {
        let mut nodes = Nodes { top: writer.count("nodes"), nodes: vec![node(name, place)] };
        for (bone, &transform) in skeleton.bones.iter().zip(pose) {
            nodes.add(
                bone.parent.map_or(nodes.top, |parent| nodes.of_bone(parent)),
                node(&bone.name, transform),
            );
        }
        let first_skin = writer.count("skins");
        for (bones, matrices) in &self.skins {
            let joints: Vec<usize> = bones.iter().map(|&bone| nodes.of_bone(bone)).collect();
            writer.push("skins", json!({"name": name, "joints": joints, "inverseBindMatrices": matrices}));
        }
        for (name, mesh, mount) in &self.meshes {
            match mount {
                Mount::Bone(bone) => nodes.add(nodes.of_bone(*bone), json!({"name": name, "mesh": mesh})),
                Mount::Skin(skin) => {
                    nodes.add(nodes.top, json!({"name": name, "mesh": mesh, "skin": first_skin + skin}))
                }
            };
        }
        nodes
    }
}

impl Nodes {
    pub(crate) fn of_bone(&self, bone: usize) -> usize {
        self.top + 1 + bone
    }

    pub(crate) fn get_mut(&mut self, node: usize) -> &mut Value {
        &mut self.nodes[node - self.top]
    }

    pub(crate) fn add(&mut self, parent: usize, node: Value) -> usize {
        let index = self.top + self.nodes.len();
        self.nodes.push(node);
        match &mut self.get_mut(parent)["children"] {
            Value::Array(children) => children.push(index.into()),
            none => *none = json!([index]),
        }
        index
    }

    /// Returns the index of the root node.
    pub(crate) fn finish(self, writer: &mut GltfWriter) -> usize {
        self.nodes.into_iter().for_each(|node| _ = writer.push("nodes", node));
        self.top
    }
}

pub(crate) fn node(name: &str, Transform { translation, rotation, scale }: Transform) -> Value {
    let (mut node, default) = (json!({"name": name}), Transform::IDENTITY);
    if translation != default.translation {
        node["translation"] = json!(translation.to_array());
    }
    if rotation != default.rotation {
        node["rotation"] = json!(rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0)));
    }
    if scale != default.scale {
        node["scale"] = json!(scale.to_array());
    }
    node
}
