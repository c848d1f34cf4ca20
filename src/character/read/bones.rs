//! Which nodes become bones.

use glam::Affine3A;

use super::target_path::property_named;
use super::vrm::Humanoid;
use crate::character::names::unique_names;
use crate::character::{Bone, Skeleton, Transform};
use crate::error::{Result, check_range};
use crate::io::gltf::{Document, NodeTree, item, json, place};

/// How far a matrix may be from a scale and a rotation, as a fraction of its size, before that is reported.
const SHEAR_TOLERANCE: f32 = 1e-3;
const MAX_BONES: usize = 16_384;

pub(super) struct Bones {
    pub(super) skeleton: Skeleton,
    /// For each node, its bone.
    pub(super) of_node: Vec<Option<usize>>,
    /// For each node, whether it is a joint or hangs from one.
    pub(super) carried: Vec<bool>,
    /// Whether a skin or a humanoid map names the joints. Otherwise every node is taken for one.
    pub(super) declared: bool,
}

impl Bones {
    pub(super) fn choose(
        document: &Document,
        tree: &NodeTree,
        humanoid: &Humanoid,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut joints = skin_joints(document, tree)?;
        humanoid.roles.iter().for_each(|&(node, _)| joints[node] = true);
        let declared = joints.contains(&true);
        if !declared {
            joints.clone_from(&tree.shown);
        }
        let carried = tree.with_descendants(joints.clone());

        // An animated node is a bone even if no skin uses it, as in a file of clips whose skin is only a token.
        let holders = tree.with_descendants(tree.with_ancestors(joints.clone()));
        let mut is_animated = vec![false; joints.len()];
        for channel in document.animations.iter().flat_map(|animation| &animation.channels) {
            if let Some(node) = channel.target.node.filter(|&node| node < joints.len()) {
                let is_object = document.nodes[node].mesh.is_some() || document.nodes[node].camera.is_some();
                let is_placed =
                    carried[node] && document.nodes[node].camera.is_none() || holders[node] && !is_object;
                is_animated[node] |=
                    !joints[node] && is_placed && property_named(&channel.target.path).is_some();
            }
        }
        // So are the ends of its limb, unless it is only an armature.
        let is_armature = tree.with_ancestors(joints.clone());
        let limbs = tree.with_descendants(
            (0..joints.len()).map(|node| is_animated[node] && !is_armature[node]).collect(),
        );
        for (node, own) in document.nodes.iter().enumerate() {
            joints[node] |= is_animated[node] || limbs[node] && own.mesh.is_none() && own.camera.is_none();
        }
        let is_bone = tree.with_ancestors(joints);

        // Named in the file's order, so that a name does not depend on the hierarchy.
        let nodes: Vec<usize> = (0..is_bone.len()).filter(|&node| is_bone[node]).collect();
        check_count(nodes.len(), declared)?;
        let names = unique_names(
            nodes.iter().map(|&node| (document.nodes[node].name.as_deref(), format!("node_{node}"))),
        );
        let mut of_node = vec![None; is_bone.len()];
        let mut bones = Vec::with_capacity(nodes.len());
        for &node in tree.order.iter().filter(|&&node| is_bone[node]) {
            let name = &names[nodes.partition_point(|&earlier| earlier < node)];
            let rest = rest_transform(&document.nodes[node], tree.local[node]);
            let size = rest.scale.abs().max_element();
            if !rest.to_affine().matrix3.abs_diff_eq(tree.local[node].matrix3, SHEAR_TOLERANCE * size) {
                warnings.push(format!("the matrix of bone `{name}` is sheared; the shear is left out"));
            }
            of_node[node] = Some(bones.len());
            bones.push(Bone::new(name, tree.parents[node].and_then(|parent| of_node[parent]), rest));
        }
        for (node, role) in &humanoid.roles {
            if let Some(bone) = of_node[*node] {
                bones[bone].humanoid = Some(role.clone());
            }
        }
        Ok(Self { skeleton: Skeleton { bones }, of_node, carried, declared })
    }
}

/// Where no bones are declared, every node is taken for one.
pub(super) fn check_count(bones: usize, are_declared: bool) -> Result<()> {
    check_range(
        if are_declared { "the number of bones" } else { "the number of nodes" },
        bones,
        0..=MAX_BONES,
    )
}

/// Marks the joints of the skins that the scene uses or, if it uses none, of all skins.
fn skin_joints(document: &Document, tree: &NodeTree) -> Result<Vec<bool>> {
    let mut used = vec![false; document.skins.len()];
    for (index, node) in document.nodes.iter().enumerate().filter(|&(index, _)| tree.shown[index]) {
        if let Some(skin) = node.skin {
            item(&used, "skin", skin.value())
                .map_err(|error| error.at(place("node", index, node.name.as_deref())))?;
            used[skin.value()] = true;
        }
    }
    let take_all = !used.contains(&true);
    let mut joints = vec![false; document.nodes.len()];
    for (index, skin) in document.skins.iter().enumerate().filter(|&(index, _)| take_all || used[index]) {
        for joint in &skin.joints {
            item(&joints, "node", joint.value())
                .map_err(|error| error.at(place("skin", index, skin.name.as_deref())))?;
            joints[joint.value()] = true;
        }
    }
    Ok(joints)
}

fn rest_transform(node: &json::Node, local: Affine3A) -> Transform {
    if node.matrix.is_none() {
        // Use the stated parts: a matrix loses which axes were mirrored, and clips may set the rotation alone.
        let (scale, rotation, translation) = NodeTree::trs(node);
        return Transform { translation, rotation, scale };
    }
    Transform::from_affine(local)
}
