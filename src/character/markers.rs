//! The nodes of a file on which an artist may have authored physics. `src/rig/fit/authored` reads their meaning.

use glam::{Affine3A, Vec3};
use serde_json::Value;

use super::names::listed;
use super::{Character, Skeleton};
use crate::error::nearest_name;

/// The fraction of a rigid mesh's box that skin must fill, for the mesh to stand in for that skin.
const DOUBLES_SKIN: f32 = 0.25;

/// Any node of a file.
pub(crate) struct Node {
    pub(crate) name: String,
    /// In model space, at rest.
    pub(crate) transform: Affine3A,
    pub(crate) extras: Value,
    /// The vertices of its mesh in its own frame, if that has no skin.
    pub(crate) points: Vec<Vec3>,
    pub(crate) is_bone: bool,
}

/// A node's relation to its bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    Bone,
    /// `<bone> Phys`.
    Phys,
    /// `<bone> Phys ParentFrame`.
    ParentFrame,
    /// `<bone> Proxy`.
    Proxy,
    /// A mesh with just the bone's name, which may be a proxy or a part of the model.
    SameName,
}

/// A node that belongs to a bone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    pub(crate) name: String,
    pub(crate) bone: String,
    pub(crate) kind: MarkerKind,
    /// In the bone's frame.
    pub(crate) transform: Affine3A,
    pub(crate) extras: Value,
    /// A proxy mesh's vertices, in the node's frame.
    pub(crate) points: Vec<Vec3>,
}

/// Splits a marker's name into the bone's name and the kind. Words are separated by a space or an underscore.
pub(super) fn parse_name(name: &str) -> (&str, MarkerKind) {
    let endings: [(&[&str], MarkerKind); 4] = [
        (&["phys", "parentframe"], MarkerKind::ParentFrame),
        (&["physparentframe"], MarkerKind::ParentFrame),
        (&["phys"], MarkerKind::Phys),
        (&["proxy"], MarkerKind::Proxy),
    ];
    let before = |words: &[&str]| {
        words.iter().rev().try_fold(without_copy_number(name), |rest, word| {
            rest.rsplit_once([' ', '_'])
                .filter(|(_, last)| last.eq_ignore_ascii_case(word))
                .map(|split| split.0)
        })
    };
    let found = endings.into_iter().find_map(|(words, kind)| Some((before(words)?, kind)));
    found.unwrap_or((name, MarkerKind::SameName))
}

/// Blender calls a second `head` `head.001`.
fn without_copy_number(name: &str) -> &str {
    let is_number = |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, number)| is_number(number)).map_or(name, |split| split.0)
}

/// The bone that a node of this name would belong to.
pub(super) fn bone_of(skeleton: &Skeleton, name: &str) -> Option<usize> {
    let find = |name: &str| skeleton.bones.iter().position(|bone| bone.name == name);
    let (stem, _) = parse_name(name);
    find(stem).or_else(|| find(without_copy_number(stem)))
}

impl Character {
    /// Keeps the nodes that say something about a bone, and takes proxies out of the meshes that are drawn.
    pub(crate) fn set_markers(&mut self, nodes: Vec<Node>) {
        let mut markers = self.markers_of(nodes, &self.skeleton.rest_in_model_space());
        let keeps_same_named = self.same_named_are_proxies(&markers);
        let is_drawn =
            |marker: &Marker| self.meshes.iter().any(|mesh| mesh.rigid && mesh.name == marker.name);
        markers.retain(|marker| marker.kind != MarkerKind::SameName || keeps_same_named || !is_drawn(marker));
        let is_proxy =
            |name: &str| markers.iter().any(|marker| marker.name == name && !marker.points.is_empty());
        self.meshes.retain(|mesh| !(mesh.rigid && is_proxy(&mesh.name)));
        self.markers = markers;
    }

    /// `rest` has the bones in the nodes' space.
    pub(super) fn markers_of(&mut self, nodes: Vec<Node>, rest: &[Affine3A]) -> Vec<Marker> {
        let (mut markers, mut unmatched) = (Vec::new(), Vec::new());
        for Node { name, transform, extras, mut points, is_bone } in nodes {
            let (stem, kind) = parse_name(&name);
            let Some(bone) = bone_of(&self.skeleton, &name) else {
                if matches!(kind, MarkerKind::Phys | MarkerKind::ParentFrame) {
                    let near = nearest_name(stem, self.skeleton.bones.iter().map(|bone| bone.name.as_str()));
                    unmatched
                        .push(near.map_or(format!("`{name}`"), |near| format!("`{name}` (for `{near}`?)")));
                }
                continue;
            };
            let kind = if kind == MarkerKind::SameName && is_bone { MarkerKind::Bone } else { kind };
            if matches!(kind, MarkerKind::Bone | MarkerKind::ParentFrame) {
                points.clear();
            }
            let says_nothing = match kind {
                MarkerKind::Bone => extras.is_null(),
                MarkerKind::Proxy | MarkerKind::SameName => points.is_empty(),
                MarkerKind::Phys | MarkerKind::ParentFrame => false,
            };
            let transform = rest[bone].inverse() * transform;
            if !says_nothing && transform.is_finite() {
                let bone = self.skeleton.bones[bone].name.clone();
                markers.push(Marker { name, bone, kind, transform, extras, points });
            }
        }
        if !unmatched.is_empty() {
            self.warnings
                .push(format!("physics nodes that name no bone are left out: {}", listed(&unmatched)));
        }
        markers
    }

    /// Meshes named after bones may be proxies or a robot's limbs. They are proxies if most overlap skin.
    fn same_named_are_proxies(&self, markers: &[Marker]) -> bool {
        let same_named: Vec<&Marker> =
            markers.iter().filter(|marker| marker.kind == MarkerKind::SameName).collect();
        if same_named.is_empty() {
            return false;
        }
        let rest = self.skeleton.rest_in_model_space();
        let skinned = self.meshes.iter().filter(|mesh| !mesh.rigid);
        let skin: Vec<Vec3> = skinned.flat_map(|mesh| mesh.skin(&rest)).collect();
        let lies_over_skin = |marker: &Marker| {
            let Ok(bone) = self.skeleton.bone_index(&marker.bone) else { return false };
            let into_node = (rest[bone] * marker.transform).inverse();
            let [low, high] = bounds(marker.points.iter().copied());
            let slack = 0.25 * (high - low);
            let within = skin.iter().map(|&vertex| into_node.transform_point3(vertex));
            let [least, most] =
                bounds(within.filter(|at| at.cmpge(low - slack).all() && at.cmple(high + slack).all()));
            (most - least).max(Vec3::ZERO).element_product() > DOUBLES_SKIN * (high - low).element_product()
        };
        2 * same_named.iter().filter(|marker| lies_over_skin(marker)).count() > same_named.len()
    }
}

/// The lowest and highest corner of the box around some points.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}
