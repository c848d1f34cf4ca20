//! Characters and clips from FBX files, through ufbx, in metres with Y up.

mod clips;
mod faces;
mod materials;
mod meshes;

use std::path::Path;

use glam::{Affine3A, Quat, Vec4};
use serde_json::Value;

use super::Contents;
use crate::character::markers::{self, bone_of};
use crate::character::{Bone, Character, Mesh, Scenery, Skeleton, Transform, unique_names};
use crate::error::Result;
use crate::io::Inputs;
use crate::io::fbx::{affine, allocator, failure, open, vector};

/// The nodes of a file, and which of them are bones. Lists are indexed by a node's `typed_id`.
struct Tree<'a> {
    /// Parents first.
    nodes: Vec<&'a ufbx::Node>,
    /// In model space, at rest.
    placed: Vec<Affine3A>,
    /// Whether that differs from the pose that the node was saved in.
    is_rebound: Vec<bool>,
    bone_of: Vec<Option<usize>>,
    /// Whether the file has bones. Otherwise every node is taken for one.
    is_declared: bool,
}

pub(super) fn read(path: &Path) -> Result<Contents> {
    let (scene, memory) = open(path)?;
    let (tree, skeleton) = Tree::new(&scene);
    super::bones::check_count(skeleton.bones.len(), tree.is_declared)?;
    let mut character = Character { skeleton, ..Character::default() };
    let folder = path.parent().unwrap_or(Path::new(""));
    let textures = scene.textures.iter().flat_map(|texture| materials::file_of(texture, folder));
    textures.for_each(|path| Inputs::note(&path));
    meshes::read(&tree, folder, memory, &mut character)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    character.clips = clips::read(&scene, &tree, &stem, memory)?;
    if character.skeleton.bones.is_empty() || !tree.is_declared && !character.meshes.is_empty() {
        return Ok(Contents::Scenery(character));
    }
    let nodes = tree.nodes.iter().map(|node| tree.marker(node, &character.skeleton)).collect();
    character.set_markers(nodes);
    Ok(Contents::Character(character))
}

/// Every mesh, where its node puts it.
pub(super) fn read_scenery(path: &Path) -> Result<Scenery> {
    let (scene, memory) = open(path)?;
    let shown = || scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?)));
    faces::check_repeats(shown().map(|(_, mesh)| mesh), memory)?;
    let mut materials = materials::Materials::new(path.parent().unwrap_or(Path::new("")));
    let mut scenery = Scenery::default();
    for (node, source) in shown() {
        let mut mesh = Mesh { name: node.element.name.to_string(), ..Mesh::default() };
        faces::add_faces(&mut mesh, node, source, &mut materials);
        scenery.add(mesh, affine(&node.geometry_to_world));
    }
    Ok(Scenery { warnings: materials.warnings, left_out: materials.left_out, ..scenery })
}

impl<'a> Tree<'a> {
    fn new(scene: &'a ufbx::Scene) -> (Self, Skeleton) {
        let count = scene.nodes.len();
        let mut nodes: Vec<&ufbx::Node> = Vec::with_capacity(count);
        let mut waiting: Vec<&ufbx::Node> = vec![&scene.root_node];
        while let Some(node) = waiting.pop() {
            nodes.extend((!node.is_root).then_some(node));
            waiting.extend(node.children.iter().rev().map(|child| &**child));
        }
        // A file is saved in whatever pose was showing. If that is a frame of a take, the bind pose is the rest pose.
        let is_animated = clips::is_saved_in_a_take(scene);
        let mut bound: Vec<Option<Affine3A>> = vec![None; count];
        for cluster in &scene.skin_clusters {
            let pose =
                Some(affine(&cluster.bind_to_world)).filter(|pose| is_animated && pose.inverse().is_finite());
            cluster.bone_node.iter().for_each(|bone| bound[id(bone)] = bound[id(bone)].or(pose));
        }
        let mut is_bone: Vec<bool> = vec![false; count];
        scene
            .skin_clusters
            .iter()
            .flat_map(|cluster| &cluster.bone_node)
            .for_each(|bone| is_bone[id(bone)] = true);
        nodes.iter().for_each(|node| is_bone[id(node)] |= node.bone.is_some());
        let is_declared = is_bone.contains(&true);
        for node in nodes.iter().rev() {
            is_bone[id(node)] |= !is_declared;
            parent(node).into_iter().for_each(|parent| is_bone[parent] |= is_bone[id(node)]);
        }
        let named = nodes.iter().filter(|node| is_bone[id(node)]);
        let mut names =
            unique_names(named.map(|node| (Some(&*node.element.name), format!("node_{}", id(node)))))
                .into_iter();
        let (mut placed, mut is_rebound) = (vec![Affine3A::IDENTITY; count], vec![false; count]);
        let (mut bone_of, mut bones) = (vec![None; count], Vec::new());
        for node in &nodes {
            let (above, saved) =
                (parent(node).map_or(Affine3A::IDENTITY, |at| placed[at]), transform(&node.local_transform));
            let local = bound[id(node)].map(|pose| above.inverse() * pose).filter(|local| local.is_finite());
            let rebound =
                local.filter(|local| !local.abs_diff_eq(saved.to_affine(), 1e-4)).map(Transform::from_affine);
            let rest = rebound.unwrap_or(saved);
            (placed[id(node)], is_rebound[id(node)]) = (above * rest.to_affine(), rebound.is_some());
            if is_bone[id(node)] {
                bone_of[id(node)] = Some(bones.len());
                bones.push(Bone::new(
                    names.next().unwrap_or_default(),
                    parent(node).and_then(|at| bone_of[at]),
                    rest,
                ));
            }
        }
        (Self { nodes, placed, is_rebound, bone_of, is_declared }, Skeleton { bones })
    }

    /// A node's custom properties stand for glTF's extras.
    fn marker(&self, node: &ufbx::Node, skeleton: &Skeleton) -> markers::Node {
        let bone = self.bone_of[id(node)];
        let name =
            bone.map_or_else(|| node.element.name.to_string(), |bone| skeleton.bones[bone].name.clone());
        let value = |property: &ufbx::Prop| match property.type_ {
            ufbx::PropType::String => Value::from(&*property.value_str),
            ufbx::PropType::Vector | ufbx::PropType::Color => {
                vector4(property.value_vec4).to_array()[..3].into()
            }
            _ => property.value_vec4.x.into(),
        };
        let own =
            node.element.props.props.iter().filter(|own| own.flags.has_any(ufbx::PropFlags::USER_DEFINED));
        let extras: serde_json::Map<String, Value> =
            own.map(|own| (own.name.to_string(), value(own))).collect();
        let mesh = node
            .mesh
            .iter()
            .filter(|mesh| mesh.skin_deformers.is_empty() && bone_of(skeleton, &name).is_some());
        let into_node = affine(&node.geometry_to_node);
        let points =
            mesh.flat_map(|mesh| &mesh.vertices).map(|&point| into_node.transform_point3(vector(point)));
        markers::Node {
            points: points.collect(),
            name,
            transform: self.placed[id(node)],
            extras: if extras.is_empty() { Value::Null } else { extras.into() },
            is_bone: bone.is_some(),
        }
    }
}

fn id(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn parent(node: &ufbx::Node) -> Option<usize> {
    node.parent.as_deref().filter(|parent| !parent.is_root).map(id)
}

fn vector4(v: ufbx::Vec4) -> Vec4 {
    Vec4::new(v.x as f32, v.y as f32, v.z as f32, v.w as f32)
}

fn rotation(q: ufbx::Quat) -> Quat {
    Quat::from_vec4(Vec4::new(q.x as f32, q.y as f32, q.z as f32, q.w as f32).normalize_or(Vec4::NAN))
}

fn transform(own: &ufbx::Transform) -> Transform {
    Transform {
        translation: vector(own.translation),
        rotation: rotation(own.rotation),
        scale: vector(own.scale),
    }
}
