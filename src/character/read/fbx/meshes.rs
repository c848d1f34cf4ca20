//! Skinned meshes, and rigid ones that hang from a bone.

use std::collections::HashMap;
use std::path::Path;

use glam::Affine3A;

use super::faces::{add_faces, check_repeats};
use super::materials::Materials;
use super::{Tree, affine, id, parent};
use crate::character::prepare::level_of_detail;
use crate::character::read::fix_mirrored_winding;
use crate::character::{Character, Influence, Mesh, listed, unique_names};
use crate::error::{Error, Result};

/// A vertex keeps this many of its weights, the largest.
const MAX_INFLUENCES: usize = 16;

pub(super) fn read(tree: &Tree, folder: &Path, memory: usize, character: &mut Character) -> Result<()> {
    let rest = character.skeleton.rest_in_model_space();
    let shown: Vec<(&ufbx::Node, &ufbx::Mesh)> =
        tree.nodes.iter().filter_map(|&node| Some((node, node.mesh.as_deref()?))).collect();
    check_repeats(shown.iter().map(|(_, mesh)| *mesh), memory)?;
    let names =
        unique_names(shown.iter().map(|(node, _)| (Some(&*node.element.name), format!("mesh_{}", id(node)))));
    // For each node, the nearest node at or above it that is a bone in its own right.
    let mut holders: Vec<Option<usize>> = vec![None; tree.bone_of.len()];
    for node in &tree.nodes {
        let above = parent(node).and_then(|parent| holders[parent]);
        let is_joint = node.bone.is_some() || !tree.is_declared || above.is_some();
        holders[id(node)] = tree.bone_of[id(node)].filter(|_| is_joint).map(|_| id(node)).or(above);
    }
    let (mut materials, mut loose) = (Materials::new(folder), Vec::new());
    for ((node, source), name) in shown.into_iter().zip(names) {
        let skin = source.skin_deformers.first().filter(|skin| !skin.weights.is_empty());
        let mut upward = std::iter::successors(Some(node), |node| node.parent.as_deref());
        let group_detail = upward.find_map(|node| level_of_detail(&node.element.name));
        let mut mesh = Mesh { name, rigid: skin.is_none(), group_detail, ..Mesh::default() };
        let vertices = add_faces(&mut mesh, node, source, &mut materials);
        match (skin, holders[id(node)].and_then(|holder| Some((holder, tree.bone_of[holder]?)))) {
            (Some(skin), _) => add_weights(&mut mesh, skin, &vertices, tree, &mut character.warnings)?,
            (None, Some((holder, bone))) => {
                let place =
                    tree.placed[holder].inverse() * tree.placed[id(node)] * affine(&node.geometry_to_node);
                mesh.bindings = vec![(bone, if place.is_finite() { place } else { Affine3A::IDENTITY })];
                mesh.influences = vec![Influence { binding: 0, weight: 1.0 }; vertices.len()];
            }
            (None, None) => {
                loose.push(mesh.name);
                continue;
            }
        }
        if !mesh.triangles.is_empty() {
            fix_mirrored_winding(&mut mesh, &rest);
            character.meshes.push(mesh);
        }
    }
    character.warnings.append(&mut materials.warnings);
    character.left_out.append(&mut materials.left_out);
    if !loose.is_empty() {
        character.warnings.push(format!("meshes that no bone moves are left out: {}", listed(&loose)));
    }
    Ok(())
}

fn add_weights(
    mesh: &mut Mesh,
    skin: &ufbx::SkinDeformer,
    vertices: &[usize],
    tree: &Tree,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let mut binding_of: Vec<u32> = Vec::with_capacity(skin.clusters.len());
    let mut of_bone: HashMap<usize, usize> = HashMap::new();
    for cluster in &skin.clusters {
        let bone = cluster.bone_node.as_deref().and_then(|node| tree.bone_of[id(node)]);
        let bone = bone.ok_or_else(|| {
            Error::input("its skin is bound to no bone").at(format!("mesh `{}`", mesh.name))
        })?;
        binding_of.push(*of_bone.entry(bone).or_insert_with(|| {
            mesh.bindings.push((bone, affine(&cluster.geometry_to_bone)));
            mesh.bindings.len() - 1
        }) as u32);
    }
    let (each, mut weightless) = (skin.max_weights_per_vertex.clamp(1, MAX_INFLUENCES), 0);
    for &vertex in vertices {
        let weights = skin.vertices.get(vertex).and_then(|own| {
            skin.weights.get(own.weight_begin as usize..)?.get(..each.min(own.num_weights as usize))
        });
        let weights =
            weights.unwrap_or_default().iter().filter(|part| part.weight > 0.0 && part.weight < 1e30);
        let (total, start): (f64, usize) =
            (weights.clone().map(|part| part.weight).sum(), mesh.influences.len());
        let share = |part: &ufbx::SkinWeight| Influence {
            binding: binding_of[part.cluster_index as usize],
            weight: (part.weight / total) as f32,
        };
        mesh.influences.extend(weights.map(share));
        if mesh.influences.len() == start {
            mesh.influences.push(Influence { binding: 0, weight: 1.0 });
            weightless += 1;
        }
        mesh.influences.resize(start + each, Influence::default());
    }
    if weightless > 0 {
        let name = &mesh.name;
        warnings.push(format!(
            "mesh `{name}` has {weightless} vertices with no weight; each follows its first joint"
        ));
    }
    Ok(())
}
