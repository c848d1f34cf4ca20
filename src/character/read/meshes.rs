//! Skinned meshes, and rigid ones that hang from a joint.

use glam::{Affine3A, Mat4};

use super::bones::Bones;
use super::primitives::MeshBuilder;
use crate::character::markers::bone_of;
use crate::character::names::{listed, unique_names};
use crate::character::prepare::level_of_detail;
use crate::character::{Influence, Mesh};
use crate::error::{Error, Result};
use crate::io::gltf::json::accessor::Type;
use crate::io::gltf::{Gltf, NodeTree, Primitive, item, place};

/// Exporters that make the last weight `1 - sum` leave rounding errors this far below zero.
const WEIGHT_ROUNDING: f32 = 1e-3;

type Binding = (usize, Affine3A);

/// One mesh for each node that shows one, with all of its primitives. Also returns what a bake will lack.
pub(super) fn read(
    gltf: &Gltf,
    tree: &NodeTree,
    bones: &Bones,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Mesh>, Vec<String>)> {
    let document = &gltf.document;
    let shown: Vec<(usize, usize)> = (document.nodes.iter().enumerate())
        .filter_map(|(index, node)| Some((index, node.mesh?.value())).filter(|_| tree.shown[index]))
        .collect();
    let names = unique_names(shown.iter().map(|&(node, mesh)| {
        let own = document.nodes[node].name.as_deref().filter(|name| !name.is_empty());
        (own.or_else(|| document.meshes.get(mesh)?.name.as_deref()), format!("mesh_{node}"))
    }));
    let mounts = mounts(tree, bones);
    let mut details: Vec<Option<u32>> = vec![None; tree.order.len()];
    for &node in &tree.order {
        let own = document.nodes[node].name.as_deref().and_then(level_of_detail);
        details[node] = own.or(tree.parents[node].and_then(|parent| details[parent]));
    }
    let rest = bones.skeleton.rest_in_model_space();
    let (mut meshes, mut loose) = (Vec::new(), Vec::new());
    let mut builder = MeshBuilder::new(gltf);
    for ((index, mesh), name) in shown.into_iter().zip(names) {
        let node = &document.nodes[index];
        let at_node = |error: Error| error.at(place("node", index, node.name.as_deref()));
        let mount = mounts[index].filter(|_| bones.carried[index]);
        if node.skin.is_none() && mount.is_none() {
            loose.push(name);
            continue;
        }
        let primitives = gltf.primitives_with_shading(mesh).map_err(at_node)?;
        let has_weights = primitives.iter().any(|primitive| !primitive.weight_sets.is_empty());
        let mut mesh = Mesh { name, group_detail: details[index], ..Mesh::default() };
        match (node.skin.filter(|_| has_weights), mount) {
            (Some(skin), _) => {
                mesh.bindings = skin_bindings(gltf, skin.value(), bones).map_err(at_node)?;
                add_influences(gltf, &mut mesh, &primitives, warnings).map_err(at_node)?;
            }
            (None, Some(mount)) => {
                let vertices = primitives.iter().map(|primitive| primitive.positions.len()).sum();
                mesh.influences = vec![Influence { binding: 0, weight: 1.0 }; vertices];
                (mesh.bindings, mesh.rigid) = (vec![mount], true);
            }
            (None, None) => {
                loose.push(mesh.name);
                continue;
            }
        }
        builder.fill(&mut mesh, node, primitives);
        fix_mirrored_winding(&mut mesh, &rest);
        meshes.extend((!mesh.triangles.is_empty()).then_some(mesh));
    }
    // A mesh that is named after a bone is its proxy, so it needs no warning.
    loose.retain(|name| bone_of(&bones.skeleton, name).is_none());
    let [more, left_out] = builder.finish();
    warnings.extend(more);
    if !loose.is_empty() {
        warnings.push(format!("meshes that no bone moves are left out: {}", listed(&loose)));
    }
    Ok((meshes, left_out))
}

/// For each node, the nearest bone at or above it, and the node's transform in that bone's frame.
fn mounts(tree: &NodeTree, bones: &Bones) -> Vec<Option<Binding>> {
    let mut mounts: Vec<Option<Binding>> = vec![None; tree.order.len()];
    for &node in &tree.order {
        let above = tree.parents[node].and_then(|parent| mounts[parent]);
        mounts[node] = (bones.of_node[node].map(|bone| (bone, Affine3A::IDENTITY)))
            .or(above.map(|(bone, transform)| (bone, transform * tree.local[node])));
    }
    mounts
}

fn skin_bindings(gltf: &Gltf, index: usize, bones: &Bones) -> Result<Vec<Binding>> {
    let skin = item(&gltf.document.skins, "skin", index)?;
    let at_skin = |error: Error| error.at(place("skin", index, skin.name.as_deref()));
    gltf.reserve(16 * skin.joints.len() as u64).map_err(at_skin)?;
    let matrices: Vec<Affine3A> = match skin.inverse_bind_matrices {
        Some(accessor) => (gltf.floats(accessor.value(), Type::Mat4).map_err(at_skin)?.chunks_exact(16))
            .map(|columns| Affine3A::from_mat4(Mat4::from_cols_slice(columns)))
            .collect(),
        None => vec![Affine3A::IDENTITY; skin.joints.len()],
    };
    if skin.joints.is_empty() || matrices.len() < skin.joints.len() {
        let cause = format!("has {} joints and {} inverse bind matrices", skin.joints.len(), matrices.len());
        return Err(at_skin(Error::input(cause)));
    }
    Ok(skin.joints.iter().filter_map(|joint| bones.of_node[joint.value()]).zip(matrices).collect())
}

fn add_influences(
    gltf: &Gltf,
    mesh: &mut Mesh,
    primitives: &[Primitive],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let each = 4 * primitives.iter().map(|primitive| primitive.weight_sets.len()).max().unwrap_or(1);
    let mut weightless = 0;
    for primitive in primitives {
        gltf.reserve(primitive.positions.len() as u64 * each as u64)?;
        for vertex in 0..primitive.positions.len() {
            let start = mesh.influences.len();
            for (joints, weights) in &primitive.weight_sets {
                for slot in 4 * vertex..4 * vertex + 4 {
                    let influence = checked_influence(joints[slot], weights[slot], &mesh.bindings);
                    mesh.influences.push(influence.map_err(|error| error.at(format!("vertex {vertex}")))?);
                }
            }
            mesh.influences.resize(start + each, Influence::default());
            let parts = &mut mesh.influences[start..];
            let total: f64 = parts.iter().map(|part| f64::from(part.weight)).sum();
            if total > 0.0 {
                parts.iter_mut().for_each(|part| part.weight = (f64::from(part.weight) / total) as f32);
            } else {
                parts[0].weight = 1.0;
                weightless += 1;
            }
        }
    }
    if weightless > 0 {
        let name = &mesh.name;
        warnings.push(format!(
            "mesh `{name}` has {weightless} vertices with no weight; each follows its first joint"
        ));
    }
    Ok(())
}

fn checked_influence(joint: u32, weight: f32, bindings: &[Binding]) -> Result<Influence> {
    if weight < -WEIGHT_ROUNDING {
        return Err(Error::input(format!("has the negative weight {weight}")));
    }
    if weight <= 0.0 {
        // Exporters leave any number as the joint of an unused slot.
        return Ok(Influence {
            binding: if (joint as usize) < bindings.len() { joint } else { 0 },
            weight: 0.0,
        });
    }
    item(bindings, "joint", joint as usize).map(|_| Influence { binding: joint, weight })
}

/// A mirroring transform reverses the winding of triangles, and this restores it.
pub(in crate::character) fn fix_mirrored_winding(mesh: &mut Mesh, rest: &[Affine3A]) {
    let handedness: Vec<f32> = mesh
        .bindings
        .iter()
        .map(|&(bone, to_bone)| (rest[bone] * to_bone).matrix3.determinant().signum())
        .collect();
    if handedness.iter().all(|&sign| sign > 0.0) {
        return;
    }
    let vote = |part: &Influence| part.weight * handedness[part.binding as usize];
    let votes: Vec<f32> =
        (0..mesh.positions.len()).map(|vertex| mesh.influences_on(vertex).iter().map(vote).sum()).collect();
    for corners in &mut mesh.triangles {
        if corners.iter().map(|&corner| votes[corner as usize]).sum::<f32>() < 0.0 {
            corners.swap(1, 2);
        }
    }
}
