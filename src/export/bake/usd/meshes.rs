//! Meshes, with a subset for each material.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use openusd::gf;
use openusd::sdf::Value;

use super::layer::{Layer, Prim};
use super::materials::{Materials, uv_name};
use super::values::{extent, float3s, ints, token};
use crate::character::Mesh;
use crate::error::Result;

pub(super) fn add_triangles(
    layer: &mut Layer,
    parent: &Prim,
    name: &str,
    points: &[Vec3],
    triangles: &[[u32; 3]],
) -> Prim {
    let prim = layer.define(parent, "Mesh", name);
    layer.attribute(&prim, "uniform token subdivisionScheme", token("none"));
    layer.attribute(&prim, "float3[] extent", extent(points.iter().copied(), 0.0));
    layer.attribute(&prim, "point3f[] points", float3s(points.iter().copied()));
    layer.attribute(&prim, "int[] faceVertexCounts", Value::IntVec(vec![3; triangles.len()]));
    layer.attribute(
        &prim,
        "int[] faceVertexIndices",
        ints(triangles.as_flattened().iter().map(|&corner| corner as usize)),
    );
    prim
}

pub(super) fn add_mesh(
    layer: &mut Layer,
    materials: &mut Materials,
    parent: &Prim,
    mesh: &Mesh,
) -> Result<Prim> {
    let prim = add_triangles(layer, parent, &mesh.name, &mesh.positions, &mesh.triangles);
    layer.apply_schemas(&prim, &["MaterialBindingAPI"]);
    add_primvars(layer, &prim, mesh, &mut materials.left_out);
    let runs = mesh.runs();
    if runs.iter().any(|run| run.0.is_none_or(|material| material.double_sided)) {
        layer.attribute(&prim, "uniform bool doubleSided", Value::Bool(true));
    }
    let has_colours = mesh.colours.len() == mesh.positions.len();
    if let [(material, _)] = runs[..] {
        if let Some(material) = material {
            let own = materials.prim_of(layer, material, has_colours)?;
            layer.relate(&prim, "material:binding", &own);
        }
        return Ok(prim);
    }
    layer.attribute(&prim, "uniform token subsetFamily:materialBind:familyType", token("nonOverlapping"));
    let mut subsets: Vec<(&Arc<_>, Vec<usize>)> = Vec::new();
    for (material, faces) in runs.into_iter().filter_map(|(material, faces)| Some((material?, faces))) {
        match subsets.iter_mut().find(|subset| Arc::ptr_eq(subset.0, material)) {
            Some(subset) => subset.1.extend(faces),
            None => subsets.push((material, faces.collect())),
        }
    }
    for (material, faces) in subsets {
        let (subset, own) = (
            layer.define(&prim, "GeomSubset", &material.name),
            materials.prim_of(layer, material, has_colours)?,
        );
        layer.apply_schemas(&subset, &["MaterialBindingAPI"]);
        layer.attribute(&subset, "uniform token elementType", token("face"));
        layer.attribute(&subset, "uniform token familyName", token("materialBind"));
        layer.attribute(&subset, "int[] indices", ints(faces));
        layer.relate(&subset, "material:binding", &own);
    }
    Ok(prim)
}

/// Its influences index the skeleton's joints.
pub(super) fn add_skinned_mesh(
    layer: &mut Layer,
    materials: &mut Materials,
    parent: &Prim,
    mesh: &Mesh,
    skeleton: &Prim,
) -> Result<()> {
    let prim = add_mesh(layer, materials, parent, mesh)?;
    layer.apply_schemas(&prim, &["MaterialBindingAPI", "SkelBindingAPI"]);
    layer.relate(&prim, "skel:skeleton", skeleton);
    layer.attribute(
        &prim,
        "matrix4d primvars:skel:geomBindTransform",
        Value::Matrix4d(gf::Matrix4d::IDENTITY),
    );
    let joints = ints(mesh.influences.iter().map(|part| part.binding as usize));
    let weights = Value::FloatVec(mesh.influences.iter().map(|part| part.weight).collect());
    for (declaration, values) in
        [("int[] primvars:skel:jointIndices", joints), ("float[] primvars:skel:jointWeights", weights)]
    {
        let path = add_per_vertex(layer, &prim, declaration, values);
        layer.set_on(&path, "elementSize", Value::Int(mesh.influences_on(0).len() as i32));
    }
    Ok(())
}

fn add_per_vertex(layer: &mut Layer, prim: &Prim, declaration: &str, values: Value) -> openusd::sdf::Path {
    let path = layer.attribute(prim, declaration, values);
    layer.set_on(&path, "interpolation", token("vertex"));
    path
}

fn add_primvars(layer: &mut Layer, prim: &Prim, mesh: &Mesh, left_out: &mut Vec<String>) {
    let count = mesh.positions.len();
    if mesh.normals.len() == count && !mesh.normals.contains(&Vec3::ZERO) {
        add_per_vertex(layer, prim, "normal3f[] normals", float3s(mesh.normals.iter().copied()));
    }
    if mesh.colours.len() == count {
        add_per_vertex(
            layer,
            prim,
            "color3f[] primvars:displayColor",
            float3s(mesh.colours.iter().map(|own| own.truncate())),
        );
    }
    for (set, uvs) in (0..).map(|set| (set, mesh.uv_set(set, 0..count))).take_while(|set| !set.1.is_empty()) {
        // In USD, V points up.
        let values = Value::Vec2fVec(uvs.iter().map(|&Vec2 { x, y }| gf::vec2f(x, 1.0 - y)).collect());
        add_per_vertex(layer, prim, &format!("texCoord2f[] primvars:{}", uv_name(set)), values);
    }
    // Renderers work tangents out from the texture coordinates.
    let others =
        mesh.attributes.iter().filter(|own| !own.name.starts_with("TEXCOORD_") && own.name != "TANGENT");
    left_out.extend(others.map(|own| format!("the attribute {}", own.name)));
    left_out.extend((!mesh.morph_targets.is_empty()).then(|| "morph targets".into()));
}
