//! What a robot looks like, as a rigid mesh on each link.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::geometry::{Assets, Geometry};
use super::{child, numbers, origin};
use crate::character::{Character, Influence, Material, Mesh, Surface, unique_names};
use crate::error::{Result, check_range};
use crate::geometry::Shape;
use crate::io::xml::Element;
use crate::rig::formats::mjcf::read_mesh;
use crate::rig::formats::warnings::Warnings;

const MAX_VERTICES: usize = 8_000_000;

/// A link whose visuals cannot be read shows what it collides with. A robot with no visuals gets no mesh.
pub(super) fn add(character: &mut Character, root: &Element, assets: &Assets<'_>) {
    if !root.children_named("link").any(|link| child(link, "visual").is_some()) {
        return;
    }
    let (mut warnings, mut vertices) = (Warnings::default(), 0);
    for link in root.children_named("link") {
        let Some(bone) =
            character.skeleton.bones.iter().position(|bone| link.get("name") == Some(&bone.name))
        else {
            continue;
        };
        let mut meshes_of = |kind: &str| -> Result<Vec<Mesh>> {
            let mut checked = |holder: &Element| {
                check_range("the number of vertices", vertices, 0..=MAX_VERTICES)?;
                mesh_of(holder, bone, root, assets).inspect(|mesh| vertices += mesh.positions.len())
            };
            link.children_named(kind).map(&mut checked).collect()
        };
        let shown = meshes_of("visual").or_else(|error| {
            warnings
                .add("these visuals cannot be read, so their links' colliders are drawn", error.to_string());
            meshes_of("collision")
        });
        character.meshes.extend(shown.into_iter().flatten().filter(|mesh| !mesh.triangles.is_empty()));
    }
    let links =
        character.meshes.iter().map(|mesh| character.skeleton.bones[mesh.bindings[0].0].name.as_str());
    let names = unique_names(links.map(|link| (Some(link), String::new())));
    character.meshes.iter_mut().zip(names).for_each(|(mesh, name)| mesh.name = name);
    character.warnings.extend(warnings.into_warnings());
}

fn mesh_of(holder: &Element, bone: usize, root: &Element, assets: &Assets<'_>) -> Result<Mesh> {
    let (mut mesh, pose) = (Mesh { rigid: true, ..Mesh::default() }, origin(holder)?);
    let mut place = Affine3A::from_rotation_translation(pose.rotation, pose.position);
    match Geometry::of(holder)? {
        Geometry::Mesh { element, scale } => {
            let read = read_mesh(&assets.find(element)?.1)?;
            mesh.positions = read.vertices.into_iter().map(|vertex| vertex * scale).collect();
            check_range(
                "its size",
                mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max),
                0.0..=1e4,
            )?;
            mesh.triangles = read.triangles;
            if scale.element_product() < 0.0 {
                mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
        }
        Geometry::Primitive(kind, size) => {
            let shape = match (kind, &size[..]) {
                ("cylinder", &[radius, half_length]) => Shape::Cylinder { half_length, radius },
                (_, &[radius, half_length]) => Shape::Capsule { half_length, radius },
                (_, &[x, y, z]) => Shape::Box { half_extents: Vec3::new(x, y, z) },
                _ => Shape::Sphere { radius: size[0] },
            };
            shape.validate().map_err(|error| holder.locate(error))?;
            place *=
                Affine3A::from_quat(Quat::from_rotation_y(if size.len() == 2 { -FRAC_PI_2 } else { 0.0 }));
            let own = shape.mesh();
            (mesh.positions, mesh.normals, mesh.triangles) = (own.positions, own.normals, own.triangles);
        }
    }
    mesh.bindings = vec![(bone, place)];
    mesh.influences = vec![Influence { binding: 0, weight: 1.0 }; mesh.positions.len()];
    let material = child(holder, "material").map(|own| material(own, root)).transpose()?.flatten();
    mesh.surfaces.extend(material.map(|own| Surface::new(0..mesh.triangles.len(), Arc::new(own))));
    Ok(mesh)
}

/// It may only name one of the robot's. Colours are in sRGB.
fn material(own: &Element, root: &Element) -> Result<Option<Material>> {
    let shared = root.children_named("material").filter(|other| other.get("name") == own.get("name"));
    let colour = [own].into_iter().chain(shared).find_map(|material| child(material, "color"));
    let colour = colour.map(|colour| numbers::<4>(colour, "rgba")).transpose()?.flatten();
    let linear = |rgba: [f32; 4]| Vec4::from(rgba).clamp(Vec4::ZERO, Vec4::ONE).powf(2.2).with_w(1.0);
    Ok(colour.map(|rgba| Material::plain(own.get("name").unwrap_or_default(), linear(rgba))))
}
