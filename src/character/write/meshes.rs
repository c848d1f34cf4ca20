//! Meshes, with a primitive for each material.

use glam::{Affine3A, Vec3, Vec4};
use serde_json::{Value, json};

use super::materials::Materials;
use crate::character::read::fix_mirrored_winding;
use crate::character::{Influence, Mesh};
use crate::error::{Result, check_range};
use crate::io::gltf::{GltfWriter, Use};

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
pub(super) fn write(
    writer: &mut GltfWriter,
    mesh: &Mesh,
    rest: &[Affine3A],
    materials: &mut Materials,
) -> Result<usize> {
    let mut mesh = mesh.clone();
    if mesh.rigid {
        let into_bone = std::mem::take(&mut mesh.bindings[0].1);
        let for_normals = into_bone.matrix3.inverse().transpose();
        mesh.positions.iter_mut().for_each(|point| *point = into_bone.transform_point3(*point));
        mesh.normals.iter_mut().for_each(|normal| *normal = for_normals * *normal);
    }
    // Readers reverse mirrored triangles again.
    fix_mirrored_winding(&mut mesh, rest);
    let mut attributes = json!({"POSITION": writer.add_accessor(&mesh.positions, Use::Positions)?});
    let normals: Option<Vec<Vec3>> = mesh.normals.iter().map(|normal| normal.try_normalize()).collect();
    if let Some(normals) = normals.filter(|normals| !normals.is_empty()) {
        attributes["NORMAL"] = writer.add_accessor(&normals, Use::Attribute)?.into();
    }
    if !mesh.uvs.is_empty() {
        attributes["TEXCOORD_0"] = writer.add_accessor(&mesh.uvs, Use::Attribute)?.into();
    }
    if !mesh.colours.is_empty() {
        let colours: Vec<Vec4> =
            mesh.colours.iter().map(|colour| colour.clamp(Vec4::ZERO, Vec4::ONE)).collect();
        attributes["COLOR_0"] = writer.add_accessor(&colours, Use::Attribute)?.into();
    }
    if !mesh.rigid {
        add_weights(writer, &mesh, &mut attributes)?;
    }
    let mut primitives: Vec<Value> = Vec::new();
    for (material, run) in mesh.runs() {
        let indices = writer.add_accessor(&mesh.triangles[run], Use::Indices)?;
        let mut primitive = json!({"attributes": attributes, "indices": indices});
        if let Some(material) = material {
            primitive["material"] = materials.index(writer, material, !mesh.uvs.is_empty())?.into();
        }
        primitives.push(primitive);
    }
    Ok(writer.push("meshes", json!({"name": mesh.name, "primitives": primitives})))
}

/// glTF wants no joint twice on a vertex, and joint 0 where there is no weight.
fn add_weights(writer: &mut GltfWriter, mesh: &Mesh, attributes: &mut Value) -> Result<()> {
    check_range("the number of a skin's joints", mesh.bindings.len(), 1..=usize::from(u16::MAX))?;
    let merged = |vertex: usize| {
        let mut parts: Vec<Influence> = Vec::new();
        for &part in mesh.influences_on(vertex).iter().filter(|part| part.weight > 0.0) {
            match parts.iter_mut().find(|other| other.binding == part.binding) {
                Some(other) => other.weight += part.weight,
                None => parts.push(part),
            }
        }
        parts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        parts
    };
    let vertices: Vec<Vec<Influence>> = (0..mesh.positions.len()).map(merged).collect();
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
