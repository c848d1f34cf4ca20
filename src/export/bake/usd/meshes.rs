//! Meshes, with a subset for each material.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::materials::{Materials, uv_name};
use crate::character::Mesh;
use crate::error::Result;
use crate::io::usd::value::{boolean, extent, float2s, float3s, floats, int, ints, matrix, token};
use crate::io::usd::{Prim, Prims, Property, Value};

pub(super) fn add_triangles(
    prims: &mut Prims,
    parent: &Prim,
    name: &str,
    points: &[Vec3],
    triangles: &[[u32; 3]],
) -> Prim {
    let prim = prims.define(parent, "Mesh", name);
    prims.attribute(&prim, "uniform token subdivisionScheme", token("none"));
    prims.attribute(&prim, "float3[] extent", extent(points.iter().copied(), 0.0));
    prims.attribute(&prim, "point3f[] points", float3s(points.iter().copied()));
    prims.attribute(&prim, "int[] faceVertexCounts", ints(vec![3; triangles.len()]));
    prims.attribute(
        &prim,
        "int[] faceVertexIndices",
        ints(triangles.as_flattened().iter().map(|&corner| corner as usize)),
    );
    prim
}

pub(super) fn add_mesh(
    prims: &mut Prims,
    materials: &mut Materials,
    parent: &Prim,
    mesh: &Mesh,
) -> Result<Prim> {
    let prim = add_triangles(prims, parent, &mesh.name, &mesh.positions, &mesh.triangles);
    prims.apply_schemas(&prim, &["MaterialBindingAPI"]);
    add_primvars(prims, &prim, mesh, &mut materials.left_out);
    let runs = mesh.runs();
    if runs.iter().any(|run| run.0.is_none_or(|material| material.double_sided)) {
        prims.attribute(&prim, "uniform bool doubleSided", boolean(true));
    }
    let has_colours = mesh.colours.len() == mesh.positions.len();
    if let [(material, _)] = runs[..] {
        if let Some(material) = material {
            let own = materials.prim_of(prims, material, has_colours)?;
            prims.relate(&prim, "material:binding", &own);
        }
        return Ok(prim);
    }
    prims.attribute(&prim, "uniform token subsetFamily:materialBind:familyType", token("nonOverlapping"));
    let mut subsets: Vec<(&Arc<_>, Vec<usize>)> = Vec::new();
    for (material, faces) in runs.into_iter().filter_map(|(material, faces)| Some((material?, faces))) {
        match subsets.iter_mut().find(|subset| Arc::ptr_eq(subset.0, material)) {
            Some(subset) => subset.1.extend(faces),
            None => subsets.push((material, faces.collect())),
        }
    }
    for (material, faces) in subsets {
        let (subset, own) = (
            prims.define(&prim, "GeomSubset", &material.name),
            materials.prim_of(prims, material, has_colours)?,
        );
        prims.apply_schemas(&subset, &["MaterialBindingAPI"]);
        prims.attribute(&subset, "uniform token elementType", token("face"));
        prims.attribute(&subset, "uniform token familyName", token("materialBind"));
        prims.attribute(&subset, "int[] indices", ints(faces));
        prims.relate(&subset, "material:binding", &own);
    }
    Ok(prim)
}

/// Its influences index the skeleton's joints.
pub(super) fn add_skinned_mesh(
    prims: &mut Prims,
    materials: &mut Materials,
    parent: &Prim,
    mesh: &Mesh,
    skeleton: &Prim,
) -> Result<()> {
    let prim = add_mesh(prims, materials, parent, mesh)?;
    prims.apply_schemas(&prim, &["MaterialBindingAPI", "SkelBindingAPI"]);
    prims.relate(&prim, "skel:skeleton", skeleton);
    prims.attribute(&prim, "matrix4d primvars:skel:geomBindTransform", matrix(Affine3A::IDENTITY));
    let joints = ints(mesh.influences.iter().map(|part| part.binding as usize));
    let weights = floats(mesh.influences.iter().map(|part| part.weight));
    for (declaration, values) in
        [("int[] primvars:skel:jointIndices", joints), ("float[] primvars:skel:jointWeights", weights)]
    {
        add_per_vertex(prims, &prim, declaration, values)
            .metadata
            .push(("elementSize", int(mesh.influences_on(0).len())));
    }
    Ok(())
}

fn add_per_vertex<'a>(
    prims: &'a mut Prims,
    prim: &Prim,
    declaration: &str,
    values: Value,
) -> &'a mut Property {
    let property = prims.attribute(prim, declaration, values);
    property.metadata.push(("interpolation", token("vertex")));
    property
}

fn add_primvars(prims: &mut Prims, prim: &Prim, mesh: &Mesh, left_out: &mut Vec<String>) {
    let count = mesh.positions.len();
    if mesh.normals.len() == count && !mesh.normals.contains(&Vec3::ZERO) {
        add_per_vertex(prims, prim, "normal3f[] normals", float3s(mesh.normals.iter().copied()));
    }
    if mesh.colours.len() == count {
        add_per_vertex(
            prims,
            prim,
            "color3f[] primvars:displayColor",
            float3s(mesh.colours.iter().map(|own| own.truncate())),
        );
    }
    for (set, uvs) in (0..).map(|set| (set, mesh.uv_set(set, 0..count))).take_while(|set| !set.1.is_empty()) {
        // In USD, V points up.
        let values = float2s(uvs.iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)));
        add_per_vertex(prims, prim, &format!("texCoord2f[] primvars:{}", uv_name(set)), values);
    }
    // Renderers work tangents out from the texture coordinates.
    let others =
        mesh.attributes.iter().filter(|own| !own.name.starts_with("TEXCOORD_") && own.name != "TANGENT");
    left_out.extend(others.map(|own| format!("the attribute {} of mesh `{}`", own.name, mesh.name)));
    left_out.extend(
        (!mesh.morph_targets.is_empty()).then(|| format!("the morph targets of mesh `{}`", mesh.name)),
    );
}
