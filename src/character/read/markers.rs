//! A glTF file's nodes, as far as physics may be authored on them.

use glam::Affine3A;
use serde_json::Value;

use super::bones::Bones;
use super::vrm::Humanoid;
use crate::character::markers::{Marker, MarkerKind, Node, bone_of};
use crate::character::{Character, Skeleton};
use crate::error::{Error, Result};
use crate::io::gltf::{Gltf, NodeTree, place};

/// Meshes are only read where they are named after a bone of `skeleton`.
pub(super) fn read(gltf: &Gltf, tree: &NodeTree, bones: &Bones, skeleton: &Skeleton) -> Result<Vec<Node>> {
    let document = &gltf.document;
    let mut in_model: Vec<Affine3A> = tree.local.clone();
    let mut nodes: Vec<Node> = Vec::new();
    for &index in tree.order.iter().filter(|&&index| tree.shown[index]) {
        let node = &document.nodes[index];
        if let Some(parent) = tree.parents[index] {
            in_model[index] = in_model[parent] * tree.local[index];
        }
        let bone = bones.of_node[index].filter(|_| bones.declared);
        let own_name = bone.map(|bone| &bones.skeleton.bones[bone].name).or(node.name.as_ref());
        let Some(name) = own_name.cloned() else { continue };
        let mesh = node.mesh.filter(|_| node.skin.is_none() && bone_of(skeleton, &name).is_some());
        let primitives = mesh.map(|mesh| gltf.primitives(mesh.value())).transpose();
        let primitives = primitives.map_err(|error: Error| error.at(place("node", index, Some(&name))))?;
        let extras = node.extras.as_ref().and_then(|text| serde_json::from_str(text.get()).ok());
        nodes.push(Node {
            name,
            transform: in_model[index],
            extras: extras.unwrap_or(Value::Null),
            points: primitives.into_iter().flatten().flat_map(|primitive| primitive.positions).collect(),
            is_bone: bone.is_some(),
        });
    }
    Ok(nodes)
}

/// What a second file says about a character's bones.
pub(super) fn read_proxy_file(gltf: &Gltf, character: &mut Character) -> Result<Vec<Marker>> {
    let tree = NodeTree::new(&gltf.document)?;
    let bones = Bones::choose(&gltf.document, &tree, &Humanoid::read(&gltf.document)?, &mut Vec::new())?;
    let nodes = read(gltf, &tree, &bones, &character.skeleton)?;
    let saved = character.skeleton.to_model_space(&character.saved_pose());
    let markers = character.markers_of(nodes, &saved);
    if markers.iter().all(|marker| marker.kind == MarkerKind::Bone) {
        return Err(Error::input(
            "has no proxies: none of its unskinned meshes is named after a bone of the character",
        ));
    }
    Ok(markers)
}
