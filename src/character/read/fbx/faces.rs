//! An FBX mesh's polygons as triangles, with their attributes and blend shapes.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::materials::{Materials, texture_of};
use super::{affine, vector, vector4};
use crate::character::{Attribute, Mesh, MorphTarget, Surface};
use crate::error::{Error, Result};

/// A generous cost of one corner of a face, which may become a vertex of its own.
const BYTES_PER_CORNER: usize = 64;

pub(super) fn check_repeats<'a>(shown: impl Iterator<Item = &'a ufbx::Mesh>, memory: usize) -> Result<()> {
    if shown.map(|mesh| mesh.num_indices + mesh.num_vertices).sum::<usize>() > memory / BYTES_PER_CORNER {
        return Err(Error::input("repeats its meshes far more often than a file of this size can"));
    }
    Ok(())
}

/// Corners with equal attributes share a vertex. Returns each new vertex's index in the file.
pub(super) fn add_faces(
    mesh: &mut Mesh,
    node: &ufbx::Node,
    source: &ufbx::Mesh,
    materials: &mut Materials,
) -> Vec<usize> {
    let (mut known, mut vertices, mut corners) = (HashMap::new(), Vec::new(), Vec::new());
    let mut first_corners: Vec<usize> = Vec::new();
    for part in &source.material_parts {
        let material = node.materials.get(part.index as usize).map(|material| &**material);
        let into_texture =
            material.and_then(texture_of).map_or(Affine3A::IDENTITY, |own| affine(&own.uv_to_texture));
        let mut vertex_of = |corner: u32| {
            let corner = corner as usize;
            let normal =
                source.vertex_normal.exists.then(|| vector(source.vertex_normal[corner]).normalize_or_zero());
            let uv = source.vertex_uv.exists.then(|| uv_of(source.vertex_uv[corner], into_texture));
            let colour = source.vertex_color.exists.then(|| linear(vector4(source.vertex_color[corner])));
            let own = source.vertex_indices[corner] as usize;
            let bits = |numbers: Vec4| numbers.to_array().map(f32::to_bits);
            let shading =
                [normal.unwrap_or_default().extend(0.0), uv.unwrap_or_default().extend(0.0).extend(0.0)];
            let other_uvs: Vec<[u64; 2]> =
                other_uv_sets(source).map(|set| [set[corner].x, set[corner].y].map(f64::to_bits)).collect();
            *known.entry((own, shading.map(bits), colour.map(bits), other_uvs)).or_insert_with(|| {
                mesh.positions.push(vector(source.vertices[own]));
                mesh.normals.extend(normal);
                mesh.uvs.extend(uv);
                mesh.colours.extend(colour);
                first_corners.push(corner);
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
    mesh.attributes = other_attributes(source, &first_corners);
    add_blend_shapes(mesh, source, &vertices, &mut materials.left_out);
    vertices
}

/// Vertex colours are stored as sRGB.
fn linear(colour: Vec4) -> Vec4 {
    let colour = if colour.is_finite() { colour.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
    colour.powf(2.2).with_w(colour.w)
}

/// The other sets of texture coordinates and of colours, and the tangents. `corners` has one for each vertex.
fn other_attributes(source: &ufbx::Mesh, corners: &[usize]) -> Vec<Attribute> {
    let four = |name: String, value: &dyn Fn(usize) -> Vec4| {
        let values = corners.iter().flat_map(|&corner| value(corner).to_array()).collect();
        Attribute { name, width: 4, first_vertex: 0, values }
    };
    let uvs = other_uv_sets(source).zip(1..).map(|(set, number)| {
        Attribute::of_uvs(
            number,
            &corners.iter().map(|&corner| uv_of(set[corner], Affine3A::IDENTITY)).collect::<Vec<Vec2>>(),
        )
    });
    let colours = source.color_sets.iter().skip(1).filter(|set| set.vertex_color.exists).zip(1..);
    let colours = colours.map(|(set, number)| {
        four(format!("COLOR_{number}"), &|corner| linear(vector4(set.vertex_color[corner])))
    });
    let frame = [&source.vertex_normal, &source.vertex_tangent, &source.vertex_bitangent];
    let tangent = |corner: usize| {
        let [normal, tangent, bitangent] = frame.map(|axis| vector(axis[corner]));
        tangent.normalize_or(Vec3::X).extend(if normal.cross(tangent).dot(bitangent) < 0.0 {
            -1.0
        } else {
            1.0
        })
    };
    let tangents = frame.iter().all(|axis| axis.exists).then(|| four("TANGENT".into(), &tangent));
    uvs.chain(colours).chain(tangents).collect()
}

fn other_uv_sets(source: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::VertexVec2> {
    source.uv_sets.iter().skip(1).map(|set| &set.vertex_uv).filter(|set| set.exists)
}

/// In FBX, V points up.
fn uv_of(own: ufbx::Vec2, into_texture: Affine3A) -> Vec2 {
    let uv = into_texture.transform_point3(Vec3::new(own.x as f32, own.y as f32, 0.0));
    if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
}

/// `vertices` has each vertex's index in the file. A channel's in-between shapes are left out.
fn add_blend_shapes(mesh: &mut Mesh, source: &ufbx::Mesh, vertices: &[usize], left_out: &mut Vec<String>) {
    let mut names: Vec<String> = Vec::new();
    for channel in source.blend_deformers.iter().flat_map(|deformer| &deformer.channels) {
        let Some(shape) = channel.target_shape.as_deref() else { continue };
        let lists: [&[ufbx::Vec3]; 3] = [&shape.position_offsets, &shape.normal_offsets, &[]];
        let offsets = lists.map(|offsets| {
            let moved: HashMap<usize, Vec3> = shape
                .offset_vertices
                .iter()
                .zip(offsets)
                .map(|(&vertex, &by)| (vertex as usize, vector(by)))
                .collect();
            let own =
                (0..).zip(vertices).filter_map(|(vertex, in_file)| Some((vertex, *moved.get(in_file)?)));
            own.filter(|(_, offset)| offset.is_finite() && *offset != Vec3::ZERO).collect()
        });
        let weight = Some(channel.weight as f32).filter(|weight| weight.is_finite()).unwrap_or(0.0);
        mesh.morph_targets.push(MorphTarget { weight, offsets });
        names.push(channel.element.name.to_string());
        if channel.keyframes.len() > 1 {
            left_out.push(format!("the in-between shapes of `{}`", channel.element.name));
        }
    }
    if !names.is_empty() {
        mesh.extras.insert("targetNames".into(), names.into());
    }
}
