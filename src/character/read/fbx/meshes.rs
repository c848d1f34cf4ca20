//! Skinned meshes, and rigid ones that hang from a bone.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::materials::{Materials, texture_of};
use super::{Tree, affine, id, parent, vector, vector4};
use crate::character::prepare::level_of_detail;
use crate::character::read::fix_mirrored_winding;
use crate::character::{Character, Influence, Mesh, Surface, listed, unique_names};
use crate::error::{Error, Result};

/// A vertex keeps this many of its weights, the largest.
const MAX_INFLUENCES: usize = 16;
/// A generous cost of one corner of a face, which may become a vertex of its own.
const BYTES_PER_CORNER: usize = 64;

pub(super) fn read(tree: &Tree, folder: &Path, memory: usize, character: &mut Character) -> Result<()> {
    let rest = character.skeleton.rest_in_model_space();
    let shown: Vec<(&ufbx::Node, &ufbx::Mesh)> =
        tree.nodes.iter().filter_map(|&node| Some((node, node.mesh.as_deref()?))).collect();
    if shown.iter().map(|(_, mesh)| mesh.num_indices + mesh.num_vertices).sum::<usize>()
        > memory / BYTES_PER_CORNER
    {
        return Err(Error::input("repeats its meshes far more often than a file of this size can"));
    }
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
    if !loose.is_empty() {
        character.warnings.push(format!("meshes that no bone moves are left out: {}", listed(&loose)));
    }
    Ok(())
}

/// Corners with equal attributes share a vertex. Returns each new vertex's index in the file.
fn add_faces(
    mesh: &mut Mesh,
    node: &ufbx::Node,
    source: &ufbx::Mesh,
    materials: &mut Materials,
) -> Vec<usize> {
    let (mut known, mut vertices, mut corners) = (HashMap::new(), Vec::new(), Vec::new());
    for part in &source.material_parts {
        let material = node.materials.get(part.index as usize).map(|material| &**material);
        let into_texture =
            material.and_then(texture_of).map_or(Affine3A::IDENTITY, |own| affine(&own.uv_to_texture));
        let mut vertex_of = |corner: u32| {
            let corner = corner as usize;
            let normal =
                source.vertex_normal.exists.then(|| vector(source.vertex_normal[corner]).normalize_or_zero());
            let uv = source.vertex_uv.exists.then(|| {
                let own = source.vertex_uv[corner];
                let uv = into_texture.transform_point3(Vec3::new(own.x as f32, own.y as f32, 0.0));
                if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
            });
            let colour = source.vertex_color.exists.then(|| linear(vector4(source.vertex_color[corner])));
            let own = source.vertex_indices[corner] as usize;
            let bits = |numbers: Vec4| numbers.to_array().map(f32::to_bits);
            let shading =
                [normal.unwrap_or_default().extend(0.0), uv.unwrap_or_default().extend(0.0).extend(0.0)];
            *known.entry((own, shading.map(bits), colour.map(bits))).or_insert_with(|| {
                mesh.positions.push(vector(source.vertices[own]));
                mesh.normals.extend(normal);
                mesh.uvs.extend(uv);
                mesh.colours.extend(colour);
                vertices.push(own);
                vertices.len() as u32 - 1
            })
        };
        let first = mesh.triangles.len();
        for face in part
            .face_indices
            .iter()
            .map(|&face| source.faces[face as usize])
            .filter(|face| face.num_indices > 2)
        {
            corners.resize(3 * face.num_indices as usize, 0);
            let count = ufbx::triangulate_face(&mut corners, source, face) as usize;
            mesh.triangles
                .extend(corners.as_chunks::<3>().0[..count].iter().map(|own| own.map(&mut vertex_of)));
        }
        mesh.surfaces.extend(
            material.map(|material| Surface::new(first..mesh.triangles.len(), materials.get(material))),
        );
    }
    vertices
}

/// Vertex colours are stored as sRGB.
fn linear(colour: Vec4) -> Vec4 {
    let colour = if colour.is_finite() { colour.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
    colour.powf(2.2).with_w(colour.w)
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
