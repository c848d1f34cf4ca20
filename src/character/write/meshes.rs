//! Meshes, with a primitive for each material.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};
use serde_json::{Value, json};

use super::materials::Materials;
use crate::character::read::fix_mirrored_winding;
use crate::character::{Attribute, Influence, Mesh, MorphTarget};
use crate::error::{Result, check_range};
use crate::io::gltf::{GltfWriter, Offsets, Use};

/// A mesh of bare triangles, of which there is at least one. Returns its index.
pub(crate) fn add_triangles(
    writer: &mut GltfWriter,
    name: &str,
    points: &[Vec3],
    triangles: &[[u32; 3]],
) -> Result<usize> {
    let (positions, indices) =
        (writer.add_accessor(points, Use::Positions)?, writer.add_accessor(triangles, Use::Indices)?);
    let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices});
    Ok(writer.push("meshes", json!({"name": name, "primitives": [primitive]})))
}

/// A rigid mesh is written in its bone's frame. `rest` is each bone in model space.
pub(crate) fn add_mesh(
    writer: &mut GltfWriter,
    materials: &mut Materials,
    mesh: &Mesh,
    rest: &[Affine3A],
) -> Result<usize> {
    let mut mesh = mesh.clone();
    if mesh.rigid {
        let into_bone = std::mem::take(&mut mesh.bindings[0].1);
        mesh.transform(into_bone);
    }
    // Readers reverse mirrored triangles again.
    fix_mirrored_winding(&mut mesh, rest);
    let mut primitives: Vec<Value> = Vec::new();
    for (material, run) in mesh.runs() {
        let vertices = mesh.vertices_of(run.clone());
        let attributes = add_attributes(writer, &mesh, vertices.clone())?;
        let triangles: Vec<[u32; 3]> = mesh.triangles[run]
            .iter()
            .map(|corners| corners.map(|corner| corner - vertices.start as u32))
            .collect();
        let mut primitive =
            json!({"attributes": attributes, "indices": writer.add_accessor(&triangles, Use::Indices)?});
        if let Some(material) = material {
            let uv_sets = (0..).take_while(|set| attributes.get(format!("TEXCOORD_{set}")).is_some()).count();
            primitive["material"] = materials.index(writer, material, uv_sets)?.into();
        }
        if !mesh.morph_targets.is_empty() {
            let targets =
                mesh.morph_targets.iter().map(|target| add_target(writer, target, &vertices, &attributes));
            primitive["targets"] = targets.collect::<Result<Value>>()?;
        }
        primitives.push(primitive);
    }
    let mut json = json!({"name": mesh.name, "primitives": primitives});
    if !mesh.morph_targets.is_empty() {
        json["weights"] = mesh.morph_targets.iter().map(|target| target.weight).collect();
    }
    if !mesh.extras.is_empty() {
        json["extras"] = mesh.extras.into();
    }
    Ok(writer.push("meshes", json))
}

fn add_attributes(writer: &mut GltfWriter, mesh: &Mesh, vertices: Range<usize>) -> Result<Value> {
    let mut attributes =
        json!({"POSITION": writer.add_accessor(&mesh.positions[vertices.clone()], Use::Positions)?});
    let normals: Option<Vec<Vec3>> = mesh
        .normals
        .get(vertices.clone())
        .and_then(|normals| normals.iter().map(|own| own.try_normalize()).collect());
    if let Some(normals) = normals {
        attributes["NORMAL"] = writer.add_accessor(&normals, Use::Attribute)?.into();
    }
    if let Some(uvs) = mesh.uvs.get(vertices.clone()) {
        attributes["TEXCOORD_0"] = writer.add_accessor(uvs, Use::Attribute)?.into();
    }
    if let Some(colours) = mesh.colours.get(vertices.clone()) {
        let colours: Vec<Vec4> = colours.iter().map(|colour| colour.clamp(Vec4::ZERO, Vec4::ONE)).collect();
        attributes["COLOR_0"] = writer.add_accessor(&colours, Use::Attribute)?.into();
    }
    for Attribute { name, width, values, .. } in mesh.attributes_of(vertices.clone()) {
        attributes[name] = writer.add_attribute(&values, width)?.into();
    }
    if !mesh.rigid {
        add_weights(writer, mesh, vertices, &mut attributes)?;
    }
    Ok(attributes)
}

/// glTF wants no joint twice on a vertex, and joint 0 where there is no weight.
fn add_weights(
    writer: &mut GltfWriter,
    mesh: &Mesh,
    vertices: Range<usize>,
    attributes: &mut Value,
) -> Result<()> {
    check_range("the number of a skin's joints", mesh.bindings.len(), 1..=usize::from(u16::MAX))?;
    let vertices: Vec<Vec<Influence>> = vertices.map(|vertex| mesh.merged_influences(vertex)).collect();
    for set in 0..vertices.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
        let four = |parts: &Vec<Influence>| {
            [0, 1, 2, 3].map(|at| parts.get(4 * set + at).copied().unwrap_or_default())
        };
        let joints: Vec<[u16; 4]> =
            vertices.iter().map(|parts| four(parts).map(|part| part.binding as u16)).collect();
        let weights: Vec<[f32; 4]> =
            vertices.iter().map(|parts| four(parts).map(|part| part.weight)).collect();
        attributes[format!("JOINTS_{set}")] = writer.add_accessor(&joints, Use::Joints)?.into();
        attributes[format!("WEIGHTS_{set}")] = writer.add_accessor(&weights, Use::Attribute)?.into();
    }
    Ok(())
}

/// It can change only the attributes that its primitive has.
fn add_target(
    writer: &mut GltfWriter,
    target: &MorphTarget,
    vertices: &Range<usize>,
    attributes: &Value,
) -> Result<Value> {
    let mut json = json!({});
    for (name, offsets) in ["POSITION", "NORMAL", "TANGENT"].into_iter().zip(&target.offsets) {
        if name == "POSITION" || !offsets.is_empty() && attributes.get(name).is_some() {
            let own = offsets.iter().filter(|(vertex, _)| vertices.contains(&(*vertex as usize)));
            let own: Offsets =
                own.map(|&(vertex, offset)| (vertex - vertices.start as u32, offset)).collect();
            json[name] = writer.add_sparse(vertices.len(), &own)?.into();
        }
    }
    Ok(json)
}
