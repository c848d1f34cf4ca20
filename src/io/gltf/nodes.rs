//! The node hierarchy, checked to be a forest with finite transforms.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::{Document, item, json, place};
use crate::error::{Error, Result};

/// Everything but `order` is indexed by node.
pub(crate) struct NodeTree {
    /// Every node, depth first, so that parents come before their children.
    pub(crate) order: Vec<usize>,
    pub(crate) parents: Vec<Option<usize>>,
    /// Each node's transform in its parent's frame.
    pub(crate) local: Vec<Affine3A>,
    /// Whether the node is in the scene that the file opens with. If it has no such scene, all are.
    pub(crate) shown: Vec<bool>,
}

impl NodeTree {
    /// Each node's transform in the scene.
    pub(crate) fn placed(&self) -> Vec<Affine3A> {
        let mut placed = self.local.clone();
        for &index in &self.order {
            if let Some(parent) = self.parents[index] {
                placed[index] = placed[parent] * self.local[index];
            }
        }
        placed
    }

    pub(crate) fn new(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        let at_node =
            |index: usize| move |error: Error| error.at(place("node", index, nodes[index].name.as_deref()));
        let children = |index: usize| nodes[index].children.iter().flatten().map(|child| child.value());
        let mut parents = vec![None; nodes.len()];
        for index in 0..nodes.len() {
            for child in children(index) {
                item(nodes, "node", child).map_err(at_node(index))?;
                if let Some(other) = parents[child].replace(index) {
                    let cause = format!("is a child of both node {other} and node {index}");
                    return Err(at_node(child)(Error::input(cause)));
                }
            }
        }

        let mut order = Vec::with_capacity(nodes.len());
        let mut reached = vec![false; nodes.len()];
        let mut waiting: Vec<usize> =
            (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
        while let Some(node) = waiting.pop() {
            order.push(node);
            reached[node] = true;
            waiting.extend(children(node).rev());
        }
        if let Some(stray) = reached.iter().position(|&reached| !reached) {
            // After this many steps up, the node is on the cycle.
            let looped = (0..nodes.len()).fold(stray, |node, _| parents[node].unwrap_or(node));
            return Err(at_node(looped)(Error::input("is its own ancestor: the nodes form a cycle")));
        }

        let local = (0..nodes.len()).map(|node| local_transform(&nodes[node]).map_err(at_node(node)));
        let mut tree =
            Self { local: local.collect::<Result<_>>()?, shown: scene_roots(document)?, order, parents };
        tree.shown = tree.with_descendants(tree.shown.clone());
        Ok(tree)
    }

    /// The marked nodes and all below them.
    pub(crate) fn with_descendants(&self, mut marked: Vec<bool>) -> Vec<bool> {
        for &node in &self.order {
            marked[node] |= self.parents[node].is_some_and(|parent| marked[parent]);
        }
        marked
    }

    /// The marked nodes and all above them.
    pub(crate) fn with_ancestors(&self, mut marked: Vec<bool>) -> Vec<bool> {
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.parents[node] {
                marked[parent] |= marked[node];
            }
        }
        marked
    }

    /// A node's scale, rotation and translation as it states them, whether or not it has a matrix instead.
    pub(crate) fn trs(node: &json::Node) -> (Vec3, Quat, Vec3) {
        let rotation =
            node.rotation.map_or(Vec4::W, |rotation| Vec4::from(rotation.0).normalize_or(Vec4::NAN));
        (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            Quat::from_vec4(rotation),
            node.translation.unwrap_or_default().into(),
        )
    }
}

fn scene_roots(document: &Document) -> Result<Vec<bool>> {
    let scene = match document.scene {
        Some(index) => Some(item(&document.scenes, "scene", index).map_err(|error| error.at("scene"))?),
        None => document.scenes.first(),
    };
    let roots = scene.map_or(&[][..], |scene| &scene.nodes);
    let mut marked = vec![roots.is_empty(); document.nodes.len()];
    for &root in roots {
        item(&marked, "node", root).map_err(|error| error.at("scene"))?;
        marked[root] = true;
    }
    Ok(marked)
}

fn local_transform(node: &json::Node) -> Result<Affine3A> {
    let (scale, rotation, translation) = NodeTree::trs(node);
    if !rotation.is_finite() {
        return Err(Error::input("its rotation is not a unit quaternion"));
    }
    let transform = match &node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(matrix)),
        None => Affine3A::from_scale_rotation_translation(scale, rotation, translation),
    };
    if transform.is_finite() { Ok(transform) } else { Err(Error::input("its transform is not finite")) }
}
