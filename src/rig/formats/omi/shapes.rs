//! Reads and writes shapes. A capsule's `height` is its whole length, as in Godot.

use glam::{Affine3A, Vec3};
use serde_json::{Value, json};

use super::{ALONG_Y, field};
use crate::character::Transform;
use crate::character::write::add_triangles;
use crate::error::{Error, Result, find_by_name};
use crate::geometry::{Pose, Shape};
use crate::io::gltf::{Gltf, GltfWriter};
use crate::rig::formats::warnings::Warnings;

const TYPES: [&str; 6] = ["sphere", "capsule", "cylinder", "box", "convex", "trimesh"];

/// The shape and its pose in model space, given its node's transform there.
pub(super) fn read(
    gltf: &Gltf,
    json: &Value,
    place: Affine3A,
    name: &str,
    warnings: &mut Warnings,
) -> Result<(Shape, Pose)> {
    let kind = TYPES[find_by_name("shape type", json["type"].as_str().unwrap_or_default(), TYPES)?];
    // The first drafts had the sizes beside the type.
    let sizes = if json[kind].is_object() { &json[kind] } else { json };
    let (pose, scale) = (Pose::from_affine(place), Transform::from_affine(place).scale.abs());
    let ends: [Option<f32>; 2] = [field(sizes, "radiusBottom")?, field(sizes, "radiusTop")?];
    let own: Option<f32> = field(sizes, "radius")?;
    let (radius, height) = (own.or(ends[0]).unwrap_or(0.5), field(sizes, "height")?);
    if ends[0] != ends[1] {
        warnings.add("tapered shapes get one radius", name);
    }
    let across = ends[1].map_or(radius, |top| top.midpoint(radius)) * scale.x.max(scale.z);
    let shape = match kind {
        "sphere" => return Ok((Shape::Sphere { radius: radius * scale.max_element() }, pose)),
        "box" => {
            let size = Vec3::from_array(field(sizes, "size")?.unwrap_or([1.0; 3]));
            return Ok((Shape::Box { half_extents: 0.5 * size * scale }, pose));
        }
        "cylinder" => Shape::Cylinder { half_length: 0.5 * height.unwrap_or(2.0) * scale.y, radius: across },
        // With a radius for each end, the height is between their centres.
        "capsule" if own.is_none() && ends != [None; 2] => {
            Shape::Capsule { half_length: 0.5 * height.unwrap_or(1.0) * scale.y, radius: across }
        }
        "capsule" => Shape::Capsule {
            half_length: (0.5 * height.unwrap_or(2.0) * scale.y - across).max(0.0),
            radius: across,
        },
        _ => {
            if kind == "trimesh" {
                warnings.add("triangle meshes become their hulls", name);
            }
            let mesh = field(sizes, "mesh")?.ok_or_else(|| Error::input("its shape has no `mesh`"))?;
            let points = gltf.primitives(mesh)?.into_iter().flat_map(|primitive| primitive.positions);
            let points = points.map(|point| pose.inverse().transform_point(place.transform_point3(point)));
            return Ok((Shape::hull(&points.collect::<Vec<Vec3>>())?, pose));
        }
    };
    Ok((shape, pose * ALONG_Y))
}

/// The shape, and the pose of its node in the shape's frame.
pub(super) fn write(writer: &mut GltfWriter, shape: &Shape) -> Result<(Value, Pose)> {
    let (kind, sizes, pose) = match shape {
        Shape::Sphere { radius } => ("sphere", json!({"radius": radius}), Pose::IDENTITY),
        Shape::Box { half_extents } => {
            ("box", json!({"size": (2.0 * half_extents).to_array()}), Pose::IDENTITY)
        }
        Shape::Capsule { half_length, radius } => {
            ("capsule", json!({"radius": radius, "height": 2.0 * (half_length + radius)}), ALONG_Y.inverse())
        }
        Shape::Cylinder { half_length, radius } => {
            ("cylinder", json!({"radius": radius, "height": 2.0 * half_length}), ALONG_Y.inverse())
        }
        Shape::Hull(hull) => (
            "convex",
            json!({"mesh": add_triangles(writer, "hull", hull.vertices(), hull.triangles())?}),
            Pose::IDENTITY,
        ),
    };
    Ok((json!({"type": kind, kind: sizes}), pose))
}
